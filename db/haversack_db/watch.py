"""Noticing that an open library's file has been deleted, moved or copied over.

SQLite doesn't notice. It goes on writing to a file that has no name, and folds its log into whatever has been copied
in. The file is read only through SQLite here, because closing it in any other way would drop the process's locks.
"""

import sqlite3
from contextlib import ExitStack, closing, suppress
from enum import Enum
from pathlib import Path

from haversack_db import backups, snapshots, stamps
from haversack_db.disk import sync_folder


class Loss(Enum):
    GONE = "has been deleted or moved while it was open."
    REPLACED = "has been replaced by another file while it was open."
    OVERWRITTEN = "has been overwritten by another file while it was open."
    LOG_GONE = "has lost its -wal file while it was open."

    def explanation(self, rescued: bool) -> str:
        """The cause and the mend."""
        if not rescued:
            return (
                f"{self.value} What it held is gone from the disk, and wasn't all in memory. "
                "In File ▸ Backups, restore a backup or use another library."
            )
        mend = "Nothing more can be saved in it. In File ▸ Backups, save a copy of what is open, and carry on in that."
        if self is Loss.OVERWRITTEN:
            return f"{self.value} {mend} Look the copy over: whatever wasn't in memory is gone from the disk."
        return f"{self.value} {mend}"


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    return status.st_dev, status.st_ino


class Watch:
    def __init__(self, path: Path, database: sqlite3.Connection) -> None:
        self._path, self._database = path.absolute(), database
        self._log, self._index = snapshots.beside(path, "-wal"), snapshots.beside(path, "-shm")
        self._file_number = stamps.file_number(path.stat())
        self._loss: Loss | None = None
        with ExitStack() as stack:
            # Reads the file alone, without its log.
            self._bare = stack.enter_context(closing(snapshots.connect(path, "mode=ro&immutable=1")))
            self._bare.execute("PRAGMA writable_schema = ON")  # or a file that is growing would count as damaged
            self._on_disk = self._stamp_on_disk()
            self._at_opening = stamps.read(database)
            # The last connection to close folds the log into the file, unless it is read-only, as this one is.
            self._guard = stack.enter_context(closing(snapshots.connect(path, "mode=ro")))
            stamps.read(self._guard)
            self._identities = {each: _identity(each) for each in (self._path, self._log, self._index)}
            self._connections = stack.pop_all()

    def _stamp_on_disk(self) -> stamps.Stamp:
        self._bare.execute("PRAGMA shrink_memory")  # forget the header as it was last read
        return stamps.read(self._bare)

    def _is_ours(self, path: Path) -> bool:
        return _identity(path) == self._identities[path]

    def _is_overwritten(self) -> bool:
        """Whether the file has changed in a way that no checkpoint of this log explains."""
        try:
            stamp = self._stamp_on_disk()
            if stamp == self._on_disk:
                return False
            latest = stamps.read(self._database)
        except sqlite3.DatabaseError as error:
            if isinstance(error, sqlite3.OperationalError):
                raise  # a lock or the disk, which says nothing about the contents
            return True
        written_here = stamp.file == self._file_number or stamp == self._at_opening
        if written_here and stamp.is_between(self._on_disk, latest):
            self._on_disk = stamp
            return False
        return True

    def loss(self) -> Loss | None:
        """How the file has been lost, if it has. A loss is for good, even if the file is put back."""
        if self._loss is None:
            if not self._is_ours(self._path):
                self._loss = Loss.REPLACED if self._path.exists() else Loss.GONE
            elif self._is_overwritten():
                self._loss = Loss.OVERWRITTEN
            elif not self._is_ours(self._log):
                self._loss = Loss.LOG_GONE
        return self._loss

    def complete_old_file(self) -> None:
        """Fold the log into the file it belongs to, so that a moved library has its last changes.

        Not if anyone has changed that file or has it open, or has written to this log for another file.
        """
        with suppress(sqlite3.Error):
            latest = stamps.read(self._database)
            if self._is_overwritten() or (latest.file != self._file_number and latest != self._at_opening):
                return
            self._guard.close()
            self._database.executescript(
                "PRAGMA busy_timeout = 0; PRAGMA locking_mode = EXCLUSIVE; BEGIN IMMEDIATE; COMMIT;"
                "PRAGMA wal_checkpoint(TRUNCATE)"
            )

    def close_and_remove_log(self) -> None:
        """Close, after the library's own connection, and take the log away from the file that is now at the path."""
        self.close()
        with suppress(OSError):  # Windows refuses while another process has them open, and that one will do this
            if self._log.exists() and self._is_ours(self._log):
                if self._log.stat().st_size:
                    self._log.rename(backups.aside_name(self._log))
                else:
                    self._log.unlink()
            if self._is_ours(self._index):
                self._index.unlink(missing_ok=True)
        sync_folder(self._log.parent)

    def close(self) -> None:
        self._connections.close()
