"""judged.init: a small working suite to start from."""

import json
import os
from pathlib import Path

from judged.records.errors import InputError
from judged.suites.schema import json_schema

STARTER = Path(__file__).parent / "starter"


def init(folder: str | os.PathLike[str] = ".") -> list[Path]:
    """Write a suite, an example agent and the editor's schema, overwriting nothing. Returns their paths."""
    texts = {name: (STARTER / name).read_text("utf-8") for name in ("suite.yaml", "example_agent.py")}
    texts["suite.schema.json"] = json.dumps(json_schema(), indent=2, ensure_ascii=False) + "\n"
    files = {Path(folder, name): text for name, text in texts.items()}
    if taken := [path for path in files if os.path.lexists(path)]:
        raise InputError(f"{taken[0]} already exists: name a new folder, as in 'judged init evals'")
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
        for path, text in files.items():
            path.write_text(text, "utf-8")
    except OSError as error:
        raise InputError(f"{error.filename} cannot be written: {error.strerror}") from error
    return list(files)
