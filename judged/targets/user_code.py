"""Importing the user's own Python files."""

import importlib.util
import os
import sys
import sysconfig
import traceback
from contextlib import suppress
from pathlib import Path
from types import ModuleType

from judged.config.secrets import mask, notice_environment_keys
from judged.records.errors import InputError
from judged.text.fingerprint import fingerprint

_NOT_THE_USERS = tuple(
    {
        f"{Path(__file__).parents[1]}{os.sep}",
        *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    }
)
_before: set[str] = set()
"""The modules that were there before the last file was loaded."""
_imported: dict[str, Path] = {}
"""The user's own modules that it brought in."""


class WorkingDirectory:
    """A target may change directory. It gets its own back for its turns, and the run keeps the user's."""

    def __init__(self) -> None:
        self._users = self._own = Path.cwd()
        self._sessions = 0

    def enter(self) -> None:
        if not self._sessions:
            os.chdir(self._own)
        self._sessions += 1

    def leave(self) -> None:
        self._sessions -= 1
        if not self._sessions:
            with suppress(FileNotFoundError):  # a temporary folder that is gone by now
                self._own = Path.cwd()
            os.chdir(self._users)


def load_module(name: str, folder: Path) -> tuple[ModuleType, str]:
    """A `.py` file or a dotted module, and a fingerprint of it with the user's modules that it imports."""
    path = (folder / name).resolve() if name.endswith(".py") else None
    if path and not path.is_file():
        raise InputError(f"there is no file {folder / name}")
    _enter(path.parent if path else folder.resolve())
    try:
        module = _execute(path) if path else importlib.import_module(name)
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        notice_environment_keys()
        hint = ": name it like package.module:name" if path and "relative import" in str(error) else ""
        raise InputError(f"{name} cannot be imported: {describe(error)}{hint}") from error
    finally:
        note_imports()
    files = {*_imported.values(), Path(module.__file__ or "/")}
    return module, fingerprint([file.read_bytes() for file in sorted(files) if file.is_file()])


def note_imports() -> None:
    for name in set(sys.modules) - _before if _before else ():
        file = getattr(sys.modules[name], "__dict__", {}).get("__file__")
        if isinstance(file, str) and file.endswith(".py") and _is_users(file):
            _imported[name] = Path(file)


def describe(error: BaseException) -> str:
    """The exception, and the line of the user's code that raised it."""
    if isinstance(error, SystemExit):
        text = f"sys.exit({error.code!r})"
    else:
        text = traceback.format_exception_only(error)[-1 if isinstance(error, SyntaxError) else 0].strip()
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    places += [(error.filename or "", error.lineno)] if isinstance(error, SyntaxError) else []
    own = [f" ({Path(file).name}:{line})" for file, line in places if _is_users(file)]
    return mask(text)[:1000] + "".join(own[-1:])


def _is_users(file: str) -> bool:
    return not file.startswith((*_NOT_THE_USERS, "<")) and "site-packages" not in file


def _enter(folder: Path) -> None:
    """Forget the modules of the last load, so that neither an edit nor another variant goes unseen."""
    for name, file in _imported.items():
        # Byte code is trusted by size and second, which an edit of one word may leave as they were.
        if sys.modules.pop(name, None):
            with suppress(OSError):
                Path(importlib.util.cache_from_source(str(file))).unlink()
    _imported.clear()
    _before.clear()
    _before.update(sys.modules)
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    sys.path[:] = [str(folder), *(entry for entry in sys.path if entry != str(folder))]
    importlib.invalidate_caches()


def _execute(path: Path) -> ModuleType:
    # Run afresh each time, so that an edit shows in a notebook, under a name that shadows no other module.
    module = ModuleType(f"{path.stem}_{fingerprint(path)[:8]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module
