"""The kinds of record that a campaign keeps besides its characters."""

from typing import Generic, NamedTuple

from typing_extensions import TypeVar

from haversack.rules.fighting.fight import Roll
from haversack.rules.values.fields import Value

V = TypeVar("V", bound=Value, covariant=True, default=Value)


class RecordKind(NamedTuple, Generic[V]):
    name: str  # in rows and in files
    type: type[V]


ROLLS = RecordKind("roll", Roll)
