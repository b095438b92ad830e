"""The programs that tests need and that Python's package index does not have."""

import os
import shlex
import shutil
from pathlib import Path

import pytest

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "judged-ci"

_PREFIX = shlex.quote(str(CACHE / "conda"))
_CONDA = f"micromamba create -y -p {_PREFIX} -c conda-forge 'llama.cpp=*=cpu*' actionlint"
_INSTALL = {
    "chromium": "sudo apt-get install chromium",
    "firefox-esr": "sudo apt-get install firefox-esr",
    "pdftotext": "sudo apt-get install poppler-utils",
    "llama-server": _CONDA,
    "actionlint": _CONDA,
}


def program(name, *other_names):
    """Its path. Without it the test fails, and says how to install it."""
    path = os.pathsep.join([*os.get_exec_path(), str(CACHE / "conda/bin")])
    for each in (name, *other_names):
        if found := shutil.which(each, path=path):
            return found
    pytest.fail(f"{name} is missing. Install it with: {_INSTALL[name]}", pytrace=False)
