"""The stamp that each write leaves in a library's header: which file was written, and how many writes there have been.

Another process's checkpoint and a `cp` both change the file in place. Only the checkpoint brings a later stamp of the
same file. The stamp is SQLite's `user_version`, so it is written with the transaction and needs no table.
"""

import os
import sqlite3
from typing import NamedTuple

_FILES, _SERIALS = 2**13, 2**18  # together they fill a signed 32-bit number


class Stamp(NamedTuple):
    file: int
    serial: int

    def is_between(self, first: "Stamp", last: "Stamp") -> bool:
        """Whether this write came from `first` to `last`, on a count that wraps round."""
        return (self.serial - first.serial) % _SERIALS <= (last.serial - first.serial) % _SERIALS < _SERIALS // 2


def file_number(status: os.stat_result) -> int:
    """A file's number in stamps. It is never 0, which is that of a library not yet stamped."""
    return status.st_ino % (_FILES - 1) + 1


def read(database: sqlite3.Connection) -> Stamp:
    (number,) = database.execute("PRAGMA user_version").fetchone()
    return Stamp(*divmod(number, _SERIALS))


def advance(database: sqlite3.Connection, file: os.stat_result, after: Stamp | None = None) -> None:
    """Stamp a write to `file`, as the one `after` another, or else after the database's last."""
    serial = ((after or read(database)).serial + 1) % _SERIALS
    database.execute(f"PRAGMA user_version = {file_number(file) * _SERIALS + serial}")
