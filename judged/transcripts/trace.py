"""Tool calls from the JSONL trace that an agent writes, a line to a turn."""

import json
from pathlib import Path

from judged.records.errors import TargetError
from judged.records.replies import ToolCall
from judged.transcripts.replies import as_data, tool_calls


class Trace:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._seen = b""

    def new_calls(self) -> tuple[ToolCall, ...]:
        """Those since the last look, whether the agent appends to the file or writes it anew."""
        content = self.path.read_bytes() if self.path.exists() else b""
        new, self._seen = content.removeprefix(self._seen), content
        try:
            turns = [as_data(json.loads(line)) for line in new.splitlines() if line.strip()]
            return tool_calls(step for turn in turns for step in turn.get("steps") or ())
        except (ValueError, AttributeError, TypeError) as error:
            raise TargetError(f"the trace is not one JSON object with `steps` to a line: {error}") from None
