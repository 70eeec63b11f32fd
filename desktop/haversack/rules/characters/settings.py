"""A campaign's settings."""

from typing import Annotated

from typing_extensions import TypeVar

from haversack.rules.gear.item import HIGHEST_TECH_LEVEL
from haversack.rules.values.fields import Value, Whole


class Settings(Value, frozen=True, kw_only=True, omit_defaults=False):
    """A campaign's house rules. A game adds its own in a subclass.

    They are stored in full, so correcting a default changes no campaign that is under way.
    """

    tech_level: Annotated[int, Whole("Tech level", 0, HIGHEST_TECH_LEVEL, help="Nothing above it is on sale.")] = 8
    sell_rate: Annotated[int, Whole("Usual selling rate", 0, 1000, "%", source="default")] = 50


S = TypeVar("S", bound=Settings, default=Settings)
