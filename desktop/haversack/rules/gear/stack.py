"""A stack: some number of one item, as bought and as worn down. Where it is belongs to the inventory."""

from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Generic

from msgspec import Raw

from haversack.rules.gear.item import I
from haversack.rules.gear.modifiers import Add, Figures, Modifier, modified
from haversack.rules.gear.tech import lightening_modifier, tech_level_modifier
from haversack.rules.values import codec
from haversack.rules.values.amounts import ZERO, number
from haversack.rules.values.fields import Flag, Text, Value, Whole
from haversack.rules.values.ids import NO_ID, Id
from haversack.rules.values.names import match
from haversack.rules.values.working import Step

MOST_QUANTITY = 1_000_000


class Stack(Value, Generic[I], frozen=True, kw_only=True, dict=True):
    id: Id = NO_ID
    item: I  # its own copy, so a change in the catalog doesn't alter what is owned
    quantity: Annotated[int, Whole("Quantity", 1, MOST_QUANTITY)] = 1
    tech_level: int | None = None
    lighten: int = 0
    brand: Annotated[str, Text("Brand")] = ""
    material: Annotated[str, Text("Material")] = ""
    spent: Annotated[int, Whole("Shots fired", 0, 10_000)] = 0
    ammunition: I | None = None  # what was loaded, so that its weight stays on the character
    wear: Annotated[int, Whole("DP lost", 0, 1000)] = 0
    broken: Annotated[bool, Flag("Broken")] = False

    @property
    def name(self) -> str:
        return f"{self.item.name} “{self.brand}”" if self.brand else self.item.name

    @cached_property
    def label(self) -> str:
        return self.name if self.quantity == 1 else f"{number(self.quantity)} × {self.name}"

    @property
    def options(self) -> list[str]:
        """How it differs from the catalog's, in words."""
        words = [self.material] if self.material else []
        if self.tech_level not in (None, self.item.tech_level):
            words.append(f"tech level {self.tech_level}")
        if self.lighten:
            words.append(f"lightened {self.lighten} {self.item.unit}")
        return words

    @property
    def described(self) -> str:
        return f"{self.label} ({', '.join(self.options)})" if self.options else self.label

    @property
    def rounds(self) -> int:
        return max(0, self.item.shots - self.spent)

    def figures(self, *more: Modifier) -> Figures[I]:
        """The figures of one of them, under the stack's own modifiers and then `more`, such as house rules."""
        own = []
        if self.tech_level is not None and self.tech_level != self.item.tech_level:
            own.append(tech_level_modifier(self.item, self.tech_level))
        if self.lighten:
            own.append(lightening_modifier(self.item, self.lighten))
        if self.ammunition and self.ammunition.weight and self.rounds:
            load = Add("weight", self.rounds * self.ammunition.weight)
            own.append(Modifier(f"Loaded with {number(self.rounds)} × {self.ammunition.name}", (load,)))
        return modified(self.item, (*own, *more))

    @cached_property
    def unit_cost(self) -> Fraction:
        return self.figures().item.cost or ZERO

    @cached_property
    def cost(self) -> Fraction:
        return self.unit_cost * self.quantity

    @cached_property
    def weight(self) -> Fraction:
        return (self.figures().item.weight or ZERO) * self.quantity

    @cached_property
    def cost_step(self) -> Step:
        """Its line in the working of a total. A stack never changes, so a large inventory works out each only once."""
        return Step(self.label, self.cost)

    @cached_property
    def weight_step(self) -> Step:
        return Step(self.label, self.weight)

    @cached_property
    def encoded(self) -> Raw:
        """Its JSON, so that saving an inventory encodes only the stacks that are new."""
        return Raw(codec.encode(self))

    @property
    def shots_cost(self) -> Fraction:
        """What the shots in new guns cost."""
        return self.quantity * self.rounds * (self.item.shot_cost or ZERO)

    @property
    def soundness(self) -> Fraction:
        """The share of it that damage has left."""
        most = self.item.durability
        return Fraction(max(0, most - self.wear), most) if most else Fraction(1)

    @property
    def is_container(self) -> bool:
        return self.item.kind == "container"

    def can_hold(self, other: "Stack") -> bool:
        """As a container does, or as a rifle takes its bayonet."""
        return self.is_container or bool(other.item.fixes_to and match(self.item.name, other.item.fixes_to))


def how_many(stacks: Iterable[Stack]) -> int:
    return sum(stack.quantity for stack in stacks)
