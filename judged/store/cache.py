"""Valid judge replies, kept between runs and shared safely by processes."""

import sqlite3
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from filelock import FileLock

from judged.config.secrets import mask
from judged.records.errors import Halt
from judged.store.home import home, make_home


class Cache:
    """Text by key. The file is opened on first use; a disabled cache finds and keeps nothing."""

    def __init__(self, enabled: bool = True) -> None:
        self._enabled = enabled
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.Lock()

    def get(self, key: str) -> str | None:
        if not self._enabled:
            return None
        with self._open() as database:
            row = database.execute("SELECT value FROM replies WHERE key = ?", (key,)).fetchone()
        return str(row[0]) if row else None

    def put(self, values: Mapping[str, str]) -> None:
        if self._enabled:
            rows = [(key, mask(value)) for key, value in values.items()]
            with self._open() as database, database:
                database.executemany("INSERT OR REPLACE INTO replies VALUES (?, ?)", rows)

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
                self._connection = None

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                self._connection = self._connection or _connect()
                yield self._connection
            except (sqlite3.Error, OSError) as error:
                raise Halt(
                    f"the cache {home() / 'cache.sqlite'} cannot be used ({error}): "
                    "free some disk space, delete that file or pass --no-cache"
                ) from error


def _connect() -> sqlite3.Connection:
    folder = make_home()
    # SQLite does not wait for other processes while it switches a new file to WAL.
    with FileLock(folder / "cache.lock"):
        database = sqlite3.connect(folder / "cache.sqlite", timeout=60, check_same_thread=False)
        database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, value TEXT NOT NULL)"
        )
    return database
