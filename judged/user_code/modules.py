"""Importing the user's own Python files."""

import importlib
import inspect
import os
import sys
import sysconfig
import traceback
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, ClassVar

from judged.config.secrets import mask, notice_environment_keys
from judged.records.errors import InputError, suggest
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


class _FromSource(SourceFileLoader):
    """Byte code is trusted by size and second, which an edit of one word may leave as they were."""

    forgotten: ClassVar[set[str]] = set()
    """The modules that it finds and loads: those that may have been edited since they were imported."""

    @classmethod
    def find_spec(cls, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in cls.forgotten else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = cls(name, spec.loader.path)
        return spec

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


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


def load_object(spec: str, folder: Path) -> tuple[Any, str]:
    """What `MODULE:NAME` names, and its module's fingerprint."""
    file, _, name = spec.rpartition(":")
    module, source = load_module(file, folder)
    if not hasattr(module, name):
        names = [key for key, value in vars(module).items() if callable(value)]
        raise InputError(f"{file} has no '{name}': {suggest(name, names)}")
    return getattr(module, name), source


def source_of(code: Any) -> str:
    try:
        return inspect.getsource(code)
    except (OSError, TypeError):
        return ""


def note_imports() -> None:
    for name in set(sys.modules) - _before if _before else ():
        file = getattr(sys.modules[name], "__dict__", {}).get("__file__")
        if isinstance(file, str) and file.endswith(".py") and is_users(file):
            _imported[name] = Path(file)


def describe(error: BaseException) -> str:
    """The exception, and the line of the user's code that raised it."""
    if isinstance(error, SystemExit):
        text = f"sys.exit({error.code!r})"
    else:
        text = traceback.format_exception_only(error)[-1 if isinstance(error, SyntaxError) else 0].strip()
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    places += [(error.filename or "", error.lineno)] if isinstance(error, SyntaxError) else []
    own = [f" ({Path(file).name}:{line})" for file, line in places if is_users(file)]
    return mask(text)[:1000] + "".join(own[-1:])


def is_users(file: str) -> bool:
    return not file.startswith((*_NOT_THE_USERS, "<")) and "site-packages" not in file


def _enter(folder: Path) -> None:
    """Forget the modules of the last load, so that neither an edit nor another variant goes unseen."""
    for name in _imported:
        sys.modules.pop(name, None)
        _FromSource.forgotten.add(name)
    if _imported and _FromSource not in sys.meta_path:
        sys.meta_path.insert(0, _FromSource)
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
