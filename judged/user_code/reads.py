"""The files that a Python target reads, as an audit hook sees them, so that a run is not resumed on others.

What the target itself writes is no input: logs, caches, databases and temporary files are its `own`.
"""

import atexit
import hashlib
import json
import os
import re
import sys
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any, Literal
from urllib.parse import unquote

from judged.config.secrets import mask
from judged.user_code.modules import is_users

LOG = "reads.jsonl"

Kind = Literal["read", "listed", "own"]
Entry = tuple[Kind, str, str]
"""A path, with a digest of the file that was read or the names in the folder that was listed."""

_HASHED_BYTES = 50_000_000
_KEY_LINE = re.compile(rb"(?im)^[^=\n]*(?:key|token|secret|password)(?:_\w+)? *=.*\n?")
_WRITES = {"os.rename": 2, "os.remove": 1, "shutil.rmtree": 1, "tempfile.mkdtemp": 1}
"""By audit event, how many of its first arguments are paths."""
_EVENTS = {"open", "os.listdir", "os.scandir", "sqlite3.connect", *_WRITES}
_watching: list["Reads"] = []
_in_hook = threading.local()


class Reads:
    """One for all variants of a command, since the later ones reuse what an earlier one has loaded."""

    def __init__(self, base: Path) -> None:
        self._base = _absolute(base)
        self.entries: dict[Entry, None] = {}
        self._seen: set[tuple[object, ...]] = set()
        self._databases: dict[Path, object] = {}
        self._folders: list[Path] = []
        self._runner: int | None = None
        self._exiting = False

    @contextmanager
    def watching(self) -> Iterator[None]:
        """The user's code never runs on this thread, so what is opened here is judged's."""
        _install()
        self._runner = threading.get_ident()
        _watching.append(self)
        try:
            yield
        finally:
            _watching.remove(self)
            self.look_at_databases()

    def keep_in(self, folder: Path, new: bool) -> None:
        """From now on each entry is stored before the target goes on, so that a kill loses none."""
        self._folders.append(folder.absolute())
        if new:
            (folder / LOG).unlink(missing_ok=True)
        store_reads(folder, list(self.entries))

    def watch_exit(self) -> None:
        """A cache may be saved only by an exit handler of the target's, and those run after this one."""

        def watch() -> None:
            self._runner, self._exiting = None, True
            _watching.append(self)

        if self.entries:
            atexit.register(watch)

    def look_at_databases(self) -> None:
        """Opening a database does not show whether it is written. One that changes in the run is."""
        for path, before in list(self._databases.items()):
            if _database_stamp(path) != before:
                self._add("own", path)

    def changed_since(self, folder: Path) -> list[str]:
        """What is no longer as the run in this folder read it."""
        stored: list[Entry] = []
        for line in (folder / LOG).read_bytes().splitlines() if (folder / LOG).exists() else ():
            with suppress(ValueError):  # torn by a kill
                stored.append(json.loads(line))
        own = {self._base / name for kind, name, _ in [*stored, *self.entries] if kind == "own"}
        own.add(_absolute(folder))
        read = [(self._base / name, digest) for kind, name, digest in stored if kind == "read"]
        changed = [
            path for path, digest in read if own.isdisjoint(_and_parents(path)) and _digest(path) != digest
        ]
        # A new file in a folder that it listed counts if it is of a kind that it read there.
        kinds = {(path.parent, path.suffix) for path, _ in read if path not in own}
        for _, name, names in (entry for entry in stored if entry[0] == "listed"):
            listed = self._base / name
            new = [listed / each for each in sorted(set(_names(listed)) - set(names.split("/")))]
            changed += [p for p in new if (listed, p.suffix) in kinds and own.isdisjoint(_and_parents(p))]
        return list(dict.fromkeys(map(self._name, changed)))

    def notice(self, event: str, arguments: tuple[Any, ...]) -> None:
        # With a folder's descriptor, as when a tree is removed, the name does not say where the file is.
        if threading.get_ident() == self._runner or (event == "os.remove" and arguments[1] != -1):
            return
        for given in arguments[: _WRITES.get(event, 1)]:
            if isinstance(given, int):
                continue
            name = os.fsdecode(given or ".")
            if event == "sqlite3.connect" and name.startswith("file:"):
                name = unquote(name.removeprefix("file:").removeprefix("//").partition("?")[0])
            path = _absolute(name)
            # A temporary file without a name is made by opening its folder.
            if not self._is_input(path) or (event == "open" and path.is_dir()):
                continue
            flags = arguments[2] if event == "open" else 0
            if event in _WRITES or flags & (os.O_WRONLY | os.O_CREAT | os.O_TRUNC):
                self._add("own", path)
            elif self._exiting:
                continue
            elif event in ("open", "sqlite3.connect"):
                self._read(path, database=event != "open" or bool(flags & os.O_RDWR))
            # Python itself lists folders in search of modules.
            elif sys._getframe(2).f_globals.get("__package__") not in ("importlib", "importlib.metadata"):
                self._once("listed", path)

    def _read(self, path: Path, database: bool) -> None:
        if database:
            self._databases.setdefault(path, _database_stamp(path))
        self._once("read", Path(source_from_cache(path)) if path.parent.name == "__pycache__" else path)

    def _once(self, kind: Kind, path: Path) -> None:
        """Again if the file has changed, since the run then holds answers from both versions."""
        key = kind, path, kind == "read" and _stamp(path)
        if key not in self._seen and ("own", self._name(path), "") not in self.entries:
            self._add(kind, path, _digest(path) if kind == "read" else "/".join(_names(path)))
            self._seen.add(key)

    def _is_input(self, path: Path) -> bool:
        """Not a library or a device, nor hidden at home, where tools keep their logins and caches."""
        if path.is_relative_to(self._base):
            return is_users(str(path))
        elsewhere = ("/proc/", "/sys/", "/dev/", f"{Path.home()}{os.sep}.")
        return is_users(str(path)) and not str(path).startswith(elsewhere)

    def _name(self, path: Path) -> str:
        """Relative beside the suite, so that a run can be resumed in another checkout."""
        return str(path.relative_to(self._base) if path.is_relative_to(self._base) else path)

    def _add(self, kind: Kind, path: Path, content: str = "") -> None:
        if (entry := (kind, self._name(path), content)) not in self.entries:
            self.entries[entry] = None
            for folder in self._folders if kind == "own" else self._folders[-1:]:
                store_reads(folder, [entry])


def store_reads(folder: Path, entries: Collection[Entry]) -> None:
    if entries:
        # A full disk also refuses the verdict that would rest on these.
        with suppress(OSError), (folder / LOG).open("a", encoding="utf-8") as log:
            log.write("".join(f"\n{json.dumps(list(map(mask, entry)))}" for entry in entries))


@cache
def _install() -> None:
    """Python cannot remove a hook, so one serves every run."""
    sys.addaudithook(_hook)


def _hook(event: str, arguments: tuple[Any, ...]) -> None:
    if event in _EVENTS and _watching and not getattr(_in_hook, "now", False):
        _in_hook.now = True
        try:
            for reads in tuple(_watching):
                # A path that makes no sense is for the target's own call to refuse.
                with suppress(OSError, ValueError, TypeError):
                    reads.notice(event, arguments)
        finally:
            _in_hook.now = False


def _absolute(path: Path | str) -> Path:
    """Links stay, since one may be pointed at another version of a file."""
    return Path(os.path.normpath(Path(path).absolute()))


def _digest(path: Path) -> str:
    """Empty for what is no readable file, since the target may have done without it."""
    with suppress(OSError):
        if path.is_file():
            if path.stat().st_size > _HASHED_BYTES:
                return str(_stamp(path))
            content = path.read_bytes()
            # A renewed key changes no answer, and is the usual cure for an outage.
            settings = _KEY_LINE.sub(b"", content) if ".env" in (path.suffix, path.name[:4]) else content
            return hashlib.sha256(settings).hexdigest()[:32]
    return ""


def _stamp(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        status = path.stat()
        return (status.st_size, status.st_mtime_ns) if status.st_size else None
    return None


def _database_stamp(path: Path) -> object:
    return _stamp(path), _stamp(Path(f"{path}-wal"))


def _names(folder: Path) -> list[str]:
    return sorted(path.name for path in folder.glob("[!.]*"))


def _and_parents(path: Path) -> list[Path]:
    return [path, *path.parents]
