"""Database errors that are the user's to mend, told apart from our own bugs."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy.exc import DBAPIError

READ_ONLY = "is read-only, so nothing can be saved in it. Allow writing to it, or save a copy somewhere else."
DAMAGED = "is damaged or isn't a Haversack library. It has been left as it is. Restore a backup."
NEWER = "was made by a newer Haversack, and has been left as it is. Update Haversack."
EMPTY = "is empty."
BUSY = "is being kept busy by another program. Try again in a moment, or close that program."
_FULL = "can't be written: the disk is full or failing. Free some space, or save a copy somewhere else."
_CAUSES = {
    sqlite3.SQLITE_BUSY: BUSY,
    sqlite3.SQLITE_READONLY: READ_ONLY,
    sqlite3.SQLITE_PERM: READ_ONLY,
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_IOERR: _FULL,
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_NOTADB: DAMAGED,
    sqlite3.SQLITE_CANTOPEN: "can't be opened. Check that it is a file, in a folder that you may write to.",
}


class Trouble(Exception):
    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"The library {path} {cause}")
        self.cause = cause

    @property
    def is_in_contents(self) -> bool:
        """Whether the fault is in what the file holds, and not in its disk, permissions or locks."""
        return self.cause in (DAMAGED, NEWER, EMPTY)


class Conflict(Exception):
    """A write would break a link between rows, or repeat a name."""


def error_code(error: BaseException) -> int:
    cause = error.orig if isinstance(error, DBAPIError) else error
    return int(getattr(cause, "sqlite_errorcode", 0)) & 0xFF


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (DBAPIError, sqlite3.Error) as error:
        code = error_code(error)
        if code == sqlite3.SQLITE_CONSTRAINT:
            raise Conflict from error
        if code in _CAUSES or "Could not decode to UTF-8" in str(error):
            raise Trouble(path, _CAUSES.get(code, DAMAGED)) from error
        raise
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)
        raise Trouble(path, _FULL if full else f"can't be used: {error.strerror} ({error.filename}).") from error
