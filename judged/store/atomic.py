"""Writing a file whole or not at all."""

import secrets
from collections.abc import Iterable
from pathlib import Path


def write_whole(path: Path, parts: Iterable[bytes]) -> None:
    """A reader never finds half a file, and an earlier one stays if the writing fails."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    file = draft.open("xb")
    try:
        with file:
            file.writelines(parts)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
