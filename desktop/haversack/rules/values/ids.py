"""Ids for stacks, loadouts, ledger lines and fighters.

They are random, so one is never used again, and two copies of a character can grow apart without a clash.
"""

import secrets
from collections.abc import Collection

from haversack.rules.values.errors import Refused

Id = int
NO_ID = 0  # of something that has no owner yet, such as an item on the shop's counter
LARGEST_ID = 2**53 - 1  # every JSON reader keeps whole numbers up to this exactly
_SMALLEST_NEW = 10**15  # far above the ids that people type


def new_id() -> Id:
    return _SMALLEST_NEW + secrets.randbelow(LARGEST_ID - _SMALLEST_NEW)


def id_from(hexadecimal: str) -> Id:
    """The same digits always give the same id."""
    return _SMALLEST_NEW + int(hexadecimal, 16) % (LARGEST_ID - _SMALLEST_NEW)


def check_ids(ids: Collection[Id], kind: str) -> None:
    if len(set(ids)) < len(ids) or min(ids, default=1) < 1 or max(ids, default=1) > LARGEST_ID:
        raise Refused(f'Each "id" must be from 1 to {LARGEST_ID}, and belong to one {kind} only.')
