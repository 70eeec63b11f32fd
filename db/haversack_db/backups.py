"""Copies of a library, kept in a folder beside it."""

import sqlite3
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from haversack_db.trouble import explained

KEPT = 10  # of each reason, so that daily backups never push out the one from before an upgrade
DAILY, MANUAL, UPGRADE, RESTORE = "daily", "manual", "before-upgrade", "before-restore"
_STAMP = "%Y%m%d-%H%M%S-%f"


class Backup(NamedTuple):
    made: datetime
    reason: str
    path: Path


def folder(library: Path) -> Path:
    return library.with_name(f"{library.name}.backups")


def read_only_uri(path: Path) -> str:
    """Without a log beside it the file is whole, and SQLite needn't make any files of its own to read it."""
    logged = path.with_name(f"{path.name}-wal").exists()
    return f"{path.resolve().as_uri()}?mode=ro{'' if logged else '&immutable=1'}"


def copy(source: Path, target: Path) -> None:
    """A consistent copy, even while others write. It appears whole or not at all."""
    partial = target.with_name(f".{uuid4().hex}.partial")
    with explained(target):
        try:
            with (
                closing(sqlite3.connect(read_only_uri(source), uri=True, timeout=30)) as old,
                closing(sqlite3.connect(partial)) as new,
            ):
                old.backup(new)
                new.execute("PRAGMA journal_mode = DELETE")
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


def listing(library: Path) -> list[Backup]:
    """Newest first."""
    found = []
    for path in folder(library).glob("*_*.sqlite"):
        stamp, _, reason = path.stem.partition("_")
        try:
            found.append(Backup(datetime.strptime(stamp, _STAMP), reason, path))
        except ValueError:
            continue  # not one of ours
    return sorted(found, reverse=True)


def make(library: Path, reason: str) -> Path:
    target = folder(library) / f"{datetime.now().strftime(_STAMP)}_{reason}.sqlite"
    with explained(library):
        target.parent.mkdir(exist_ok=True)
        copy(library, target)
        for old in [backup for backup in listing(library) if backup.reason == reason][KEPT:]:
            old.path.unlink(missing_ok=True)
    return target


def due(library: Path) -> bool:
    since = datetime.now() - timedelta(hours=20)
    return not any(backup.reason == DAILY and backup.made > since for backup in listing(library))


def write_over(backup: Path, library: Path) -> None:
    """Through SQLite, so that other open windows see one clean change."""
    with (
        explained(library),
        closing(sqlite3.connect(read_only_uri(backup), uri=True)) as old,
        closing(sqlite3.connect(library, timeout=30)) as live,
    ):
        old.backup(live)


def set_aside(library: Path) -> Path:
    """Keep an unusable library, with its log, under another name."""
    aside = library.with_name(f"{library.name}.set-aside-{datetime.now().strftime(_STAMP)}")
    with explained(library):
        for ending in ("", "-wal", "-shm"):
            if (part := library.with_name(library.name + ending)).exists():
                part.rename(aside.with_name(aside.name + ending))
    return aside
