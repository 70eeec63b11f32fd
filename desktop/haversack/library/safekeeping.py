"""Backing up and restoring, whether or not the library will open."""

from pathlib import Path

from haversack.library.errors import storage_errors
from haversack.rules.values.errors import Refused
from haversack_db import backups
from haversack_db.backups import Backup
from haversack_db.library_file import LibraryFile
from haversack_db.trouble import Trouble

REASONS = {
    backups.DAILY: "Daily",
    backups.MANUAL: "Made by you",
    backups.UPGRADE: "Before an upgrade",
    backups.RESTORE: "Before a restore",
}


def listing(library: Path) -> list[Backup]:
    return backups.listing(library)


def back_up(library: Path) -> None:
    with storage_errors():
        backups.make(library, backups.MANUAL)


def back_up_if_due(library: Path) -> None:
    with storage_errors():
        if backups.due(library):
            backups.make(library, backups.DAILY)


def save_copy(library: Path, target: Path) -> None:
    if target.exists() and target.samefile(library):
        raise Refused("That is the library itself. Choose another name for the copy.")
    with storage_errors():
        backups.copy(library, target)


def restore(library: Path, backup: Path) -> str:
    """Nothing is thrown away: the answer says where the library as it was has gone."""
    with storage_errors():
        LibraryFile(backup, read_only=True).close()
        try:
            LibraryFile(library, read_only=True).close()
        except Trouble:
            aside = backups.set_aside(library)
            backups.copy(backup, library)
            return f"The file that wouldn't open is kept as {aside.name}."
        # Making this backup may rotate out the very one being restored, so that is read from a copy.
        held = library.with_name(f"{library.name}.restoring")
        backups.copy(backup, held)
        try:
            backups.make(library, backups.RESTORE)
            backups.write_over(held, library)
        finally:
            held.unlink()
    return "The library as it was is kept among the backups."
