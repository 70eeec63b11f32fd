"""Putting a backup's contents in a library's place. A failure at any point leaves the library as it was."""

import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path

from haversack_db import backups, snapshots, stamps
from haversack_db.library_file import may_write
from haversack_db.trouble import READ_ONLY, Trouble, explained


def is_missing(library: Path) -> bool:
    with explained(library):
        return not library.exists()


def write_over(contents: sqlite3.Connection, library: Path, backup: Path) -> None:
    """Restore a sound library through SQLite, so that other open windows see one clean change."""

    def keep_the_old() -> None:
        # Under the write lock, so that no one's change falls between this backup and the restore.
        backups.make(library, backups.RESTORE, spare=backup)
        with closing(snapshots.connect(library, "mode=ro")) as old:
            stamps.advance(contents, library.stat(), after=stamps.read(old))

    with explained(library):
        if not may_write(library):
            raise Trouble(library, READ_ONLY)
        with closing(snapshots.connect(library, "mode=rw")) as live:
            snapshots.flush_fully(live)
            snapshots.copy_pages(contents, live, once_locked=keep_the_old)


def replace_file(contents: sqlite3.Connection, library: Path, backup: Path) -> Path | None:
    """Restore an unusable or missing library as a new file. Returns the name under which the old one is kept."""
    real = library.resolve()
    aside = backups.aside_name(real)

    def swap(replacement: Path, target: Path) -> None:
        with ExitStack() as undo:
            for ending in ("", *snapshots.SIDE_FILES):
                if (part := snapshots.beside(target, ending)).exists():
                    undo.callback(part.rename(snapshots.beside(aside, ending)).rename, part)
            replacement.replace(target)
            undo.pop_all()

    with explained(library):
        real.parent.mkdir(parents=True, exist_ok=True)
        backups.save(contents, real, (real if real.exists() else backup).stat(), swap)
        return aside if aside.exists() else None
