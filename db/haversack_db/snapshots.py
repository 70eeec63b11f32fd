"""Copies of a library in memory. Making one needs no room on the disk and no right to write."""

import os
import re
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path, PurePath
from typing import NamedTuple

from haversack_db.trouble import BUSY, Trouble, error_code

SIDE_FILES = ("-wal", "-shm", "-journal")
PATIENCE = 3  # seconds to wait for a lock, while the window stands still
_SETTLING = 2 * 10**9  # nanoseconds


class _State(NamedTuple):
    inode: int
    size: int
    modified: int


class Version(NamedTuple):
    """Differs whenever a library may have been written to."""

    file: _State | None
    log: _State | None
    settled: bool  # a commit shows only after its flush, and file times are coarse, so a fresh one is read twice


def beside(library: Path, ending: str) -> Path:
    """One of SQLite's side files. They are beside the real file, and not beside a link to it."""
    return Path(f"{library.resolve()}{ending}")


def _state(path: Path) -> _State | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return _State(status.st_ino, status.st_size, status.st_mtime_ns)


def version(library: Path) -> Version:
    states = _state(library), _state(beside(library, "-wal"))
    return Version(*states, all(abs(time.time_ns() - each.modified) > _SETTLING for each in states if each))


def _escaped(path: str) -> str:
    """By hand, since urllib is barred so that nothing can use the network."""
    return re.sub(rb"[^\w.~/:-]", lambda byte: b"%%%02X" % byte[0][0], os.fsencode(path)).decode()


def address_of(library: PurePath) -> str:
    """SQLite refuses the usual URI of a Windows share or long path, since it has a host. This one has none."""
    if str(library).startswith("\\\\"):
        return f"file:{_escaped(str(library))}"
    return f"file://{_escaped(('/' if library.drive else '') + library.as_posix())}"


def connect(library: Path, options: str) -> sqlite3.Connection:
    return sqlite3.connect(f"{address_of(library.resolve())}?{options}", uri=True, timeout=PATIENCE)


def flush_fully(database: sqlite3.Connection) -> None:
    """Have each commit reach the disk itself. On macOS that takes `fullfsync`, which other systems ignore."""
    database.executescript("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")


def copy_pages(
    source: sqlite3.Connection, target: sqlite3.Connection, once_locked: Callable[[], None] | None = None
) -> None:
    """Copy a whole database in one transaction. `once_locked` runs when no one else can write to the target."""

    def after_step(status: int, remaining: int, total: int) -> None:
        nonlocal once_locked
        if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            # The connection has waited its time already, and Python would try again for ever.
            error = sqlite3.OperationalError("database is locked")
            error.sqlite_errorcode = sqlite3.SQLITE_BUSY
            raise error
        if status == sqlite3.SQLITE_OK and once_locked:
            once_locked()
            once_locked = None

    source.backup(target, pages=1 if once_locked else -1, progress=after_step)


def of(source: sqlite3.Connection) -> sqlite3.Connection:
    snapshot = sqlite3.connect(":memory:")
    try:
        copy_pages(source, snapshot)
    except BaseException:
        snapshot.close()
        raise
    return snapshot


def if_whole(source: sqlite3.Connection) -> sqlite3.Connection | None:
    """A snapshot of a connection whose file can't be trusted, if it passes SQLite's full check."""
    try:
        snapshot = of(source)
    except sqlite3.Error:
        return None
    with suppress(sqlite3.Error):
        sound = snapshot.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",)
        if sound and not snapshot.execute("PRAGMA foreign_key_check").fetchall():
            return snapshot
    snapshot.close()
    return None


def _read(library: Path, options: str) -> sqlite3.Connection:
    with closing(connect(library, options)) as source:
        return of(source)


def _read_with_log(library: Path) -> sqlite3.Connection:
    try:
        return _read(library, "mode=ro")
    except sqlite3.Error as error:
        if error_code(error) not in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL):
            raise
        return _read(library, "mode=ro&readonly_shm=1")  # no room for the log's index, so it is built in memory


def of_file(library: Path) -> sqlite3.Connection:
    """A consistent snapshot of the file and its log, even while others write."""
    deadline = time.monotonic() + PATIENCE
    while True:
        before = version(library)
        if before.log and before.log.size:
            return _read_with_log(library)
        # The file is whole, and `immutable` reads it without making side files. It takes no lock, so look again.
        try:
            snapshot = _read(library, "mode=ro&immutable=1")
        except sqlite3.Error:
            if _state(library) == before.file:
                raise
        else:
            if _state(library) == before.file:
                return snapshot
            snapshot.close()
        if time.monotonic() > deadline:
            raise Trouble(library, BUSY)
