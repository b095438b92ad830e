"""Importing the user's own Python files."""

import importlib
import sys
import traceback
from pathlib import Path
from types import ModuleType

from judged.records.errors import InputError
from judged.text.fingerprint import fingerprint

_imported: dict[str, Path] = {}
"""Modules that users' files imported from beside themselves."""


def load_module(name: str, folder: Path) -> tuple[ModuleType, str]:
    """A `.py` file or a dotted module, and a fingerprint of it with the neighbours that it imports."""
    path = (folder / name).resolve() if name.endswith(".py") else None
    if path and not path.is_file():
        raise InputError(f"there is no file {folder / name}")
    beside = path.parent if path else folder.resolve()
    _enter(beside)
    before = set(sys.modules)
    try:
        module = _execute(path) if path else importlib.import_module(name)
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"{name} cannot be imported: {describe(error)}") from error
    for new in set(sys.modules) - before:
        file = Path(vars(sys.modules[new]).get("__file__") or "/")
        if file.is_relative_to(beside) and not {"site-packages", "judged"} & set(
            file.relative_to(beside).parts
        ):
            _imported[new] = file
    files = {*_imported.values(), Path(module.__file__ or "/")}
    return module, fingerprint([file.read_bytes() for file in sorted(files) if file.is_file()])


def describe(error: BaseException) -> str:
    """The exception, and the line that raised it."""
    text = (
        f"sys.exit({error.code!r})" if isinstance(error, SystemExit) else f"{type(error).__name__}: {error}"
    )
    frames = [f for f in traceback.extract_tb(error.__traceback__) if not f.filename.startswith("<frozen")]
    own = [frame for frame in frames if not Path(frame.filename).is_relative_to(Path(__file__).parents[1])]
    theirs = [frame for frame in own if "site-packages" not in frame.filename] or own
    where = f" ({Path(theirs[-1].filename).name}:{theirs[-1].lineno})" if theirs else ""
    return text.removesuffix(": ")[:1000] + where


def _enter(folder: Path) -> None:
    """Put the folder first on the path, and forget the `tools.py` or `prompts.py` of another suite."""
    for name, file in list(_imported.items()):
        if not file.is_relative_to(folder):
            sys.modules.pop(name, None)
            del _imported[name]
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
