"""Writing a file whole or not at all, and with no key in it."""

import secrets
from collections.abc import Iterable
from pathlib import Path

from judged.config.secrets import mask, mask_json, notice_environment_keys


def write_whole(path: Path, parts: Iterable[bytes]) -> None:
    """A reader never finds half a file, and an earlier one stays if the writing fails.

    Each part is UTF-8 text that ends between two values.
    """
    notice_environment_keys()
    hide = mask_json if path.suffix in (".json", ".jsonl") else mask
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    file = draft.open("xb")
    try:
        with file:
            file.writelines(hide(part.decode()).encode() for part in parts)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
