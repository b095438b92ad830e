"""Tool calls from the JSONL trace that an agent writes, a line to a turn."""

import json
from pathlib import Path

from judged.records.errors import TargetError
from judged.transcripts.data import as_data
from judged.transcripts.events import Event, Said, Unread
from judged.transcripts.messages import events_in


class Trace:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._seen = b""

    def new_events(self) -> list[Event]:
        """Those since the last look, whether the agent appends to the file or writes it anew."""
        content = self.path.read_bytes() if self.path.exists() else b""
        new, self._seen = content.removeprefix(self._seen), content
        events = (event for line in new.splitlines() if line.strip() for event in _events(line))
        return [event for event in events if not isinstance(event, Said)]


def _events(line: bytes) -> list[Event]:
    try:
        return events_in(as_data(json.loads(line)), "trace")
    except (ValueError, RecursionError, TargetError):
        return [Unread("a line of the trace, which is not JSON", line.decode(errors="replace"))]
