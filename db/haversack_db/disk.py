"""Writing a file whole or not at all, so that it outlasts a power cut. Backups and exports both rely on it."""

import os
import secrets
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


def _sync(descriptor: int) -> None:
    """Flush a file or folder to the disk. On macOS, fsync alone stops at the drive's cache."""
    if sys.platform == "darwin":
        import fcntl

        with suppress(OSError):  # not every file system has it
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def sync_folder(folder: Path) -> None:
    """Make a rename in this folder outlast a power cut, where the system can: Windows and some shares can't."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _sync(descriptor)
        finally:
            os.close(descriptor)


def _take_permissions(path: Path, models: list[os.stat_result]) -> None:
    """Let others do only what all the models allow. The owner can always read and write."""
    mode = 0o777
    for model in models:
        mode &= stat.S_IMODE(model.st_mode)
    if sys.platform != "win32" and path.stat().st_gid != models[0].st_gid:
        try:
            os.chown(path, -1, models[0].st_gid)
        except OSError:
            mode &= ~stat.S_IRWXG  # those rights were meant for another group
    with suppress(OSError):  # FAT has no permissions
        path.chmod(mode | 0o600)


@contextmanager
def replacing(
    target: Path, source: os.stat_result | None = None, put: Callable[[Path, Path], object] = Path.replace
) -> Iterator[Path]:
    """Give an empty file to fill, then flush it and `put` it at `target`, so that it appears whole or not at all.

    It is as private as the file it replaces, and as the `source` that it is a copy of.
    """
    models = [source] if source else []
    if target.exists():
        models.append(target.stat())
    partial = target.with_name(f".{secrets.token_hex(8)}.partial")
    partial.touch(0o600 if models else 0o666, exist_ok=False)
    try:
        yield partial
        if models:
            _take_permissions(partial, models)
        with partial.open("r+b") as file:
            _sync(file.fileno())
        put(partial, target)
        sync_folder(target.parent)
    finally:
        partial.unlink(missing_ok=True)
