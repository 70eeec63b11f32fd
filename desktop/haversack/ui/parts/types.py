"""The types that the parts share."""

from typing import Any, Protocol, Self, TypeAlias

from typing_extensions import TypeVar

# What a table, a combo box or a job holds.
T = TypeVar("T")

# A value on its way through a Form. Its type is known only to its Field.
FieldValue: TypeAlias = Any


class Sortable(Protocol):
    def __lt__(self, other: Self, /) -> bool: ...
