"""Faults of the library file, as refusals that the window and the commands can show."""

from collections.abc import Iterator
from contextlib import contextmanager

from haversack.rules.values.errors import Refused
from haversack_db.trouble import Trouble


class LibraryTrouble(Refused):
    """The file itself is the matter, so a backup may help."""


@contextmanager
def storage_errors() -> Iterator[None]:
    try:
        yield
    except Trouble as trouble:
        raise LibraryTrouble(str(trouble)) from trouble
