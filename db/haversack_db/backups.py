"""Copies of a library, kept in a folder beside it."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from haversack_db import snapshots, stamps
from haversack_db.disk import replacing, sync_folder
from haversack_db.trouble import DAMAGED, Trouble, explained

KEPT = 10  # of each reason, so that daily backups never push out the one from before an upgrade
DAILY, MANUAL, UPGRADE, RESTORE, RESCUE = "daily", "manual", "before-upgrade", "before-restore", "rescued"
_TIME = "%Y%m%d-%H%M%S-%f"


class Backup(NamedTuple):
    made: datetime
    reason: str
    path: Path


def folder(library: Path) -> Path:
    return library.with_name(f"{library.name}.backups")


def aside_name(library: Path) -> Path:
    """A new name under which to keep a file that is in the way."""
    return library.with_name(f"{library.name}.set-aside-{datetime.now().strftime(_TIME)}")


def save(
    source: sqlite3.Connection,
    target: Path,
    like: os.stat_result,
    put: Callable[[Path, Path], object] = Path.replace,
) -> None:
    """Write a database as one file, whole or not at all, and as private as the file it is `like`."""
    with explained(target), replacing(target, like, put) as partial, closing(sqlite3.connect(partial)) as new:
        # No journal, log or flush: a copy that fails is thrown away, and `replacing` flushes one that doesn't.
        new.executescript("PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        snapshots.copy_pages(source, new)
        new.executescript("PRAGMA journal_mode = DELETE")
        stamps.advance(new, partial.stat())


def listing(library: Path) -> list[Backup]:
    """Newest first."""
    found = []
    for path in folder(library).glob("*_*.sqlite"):
        stamp, _, reason = path.stem.partition("_")
        try:
            found.append(Backup(datetime.strptime(stamp, _TIME), reason, path))
        except ValueError:
            continue  # not one of ours
    return sorted(found, reverse=True)


def keep(
    source: sqlite3.Connection, library: Path, reason: str, like: os.stat_result, spare: Path | None = None
) -> Path:
    """Add a database to the library's backups, and drop the oldest of its kind other than `spare`."""
    target = folder(library) / f"{datetime.now().strftime(_TIME)}_{reason}.sqlite"
    with explained(library):
        if not target.parent.is_dir():
            target.parent.mkdir(exist_ok=True)
            sync_folder(library.parent)
        save(source, target, like)
        for old in [backup for backup in listing(library) if backup.reason == reason][KEPT:]:
            if old.path not in (target, spare):
                old.path.unlink(missing_ok=True)
    return target


def make(library: Path, reason: str, spare: Path | None = None) -> Path:
    """Back up the file at this path. A damaged one is refused, or it would push out a good backup."""
    with explained(library), closing(snapshots.of_file(library)) as snapshot:
        if snapshot.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise Trouble(library, DAMAGED)
        return keep(snapshot, library, reason, library.stat(), spare)


def due(library: Path) -> bool:
    since = datetime.now() - timedelta(hours=20)
    return not any(backup.reason == DAILY and backup.made > since for backup in listing(library))
