"""Write golden/suite.schema.json again, after a change to the suite's keys or the gates."""

import json
from pathlib import Path

from judged.suites.schema import json_schema

path = Path(__file__).parents[1] / "golden/suite.schema.json"
path.write_text(json.dumps(json_schema(), indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
