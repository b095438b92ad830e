"""Where runs and the cache are kept."""

import os
from pathlib import Path


def home() -> Path:
    return Path(os.environ.get("JUDGED_HOME") or ".judged")


def make_home() -> Path:
    folder = home()
    folder.mkdir(parents=True, exist_ok=True)
    # Runs hold users' questions and answers, which should not be committed by accident.
    ignore = folder / ".gitignore"
    if not ignore.exists():
        ignore.write_text("*\n")
    return folder
