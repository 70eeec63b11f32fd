"""Modifiers, and the one place where they change an item's figures.

A modifier is data: a name, and changes to figures. Applying them in order keeps each step, so the shop, the
inventory, a fight and a sheet all show the same figure with the same working.
"""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Generic, NamedTuple

from msgspec.structs import replace

from haversack.rules.gear.item import I, ItemT
from haversack.rules.values.amounts import ZERO, money
from haversack.rules.values.working import Amount, Better, Figure, Step, in_unit, total


class Add(NamedTuple):
    figure: str  # a field of the item
    amount: Amount


class Become(NamedTuple):
    figure: str
    value: Amount | str


class Modifier(NamedTuple):
    name: str
    changes: tuple[Add | Become, ...]


class Figures(NamedTuple, Generic[I]):
    item: I  # with the figures in force
    listed: I  # as the catalog had it
    steps: Mapping[str, tuple[Step, ...]]  # what each modifier did, by figure

    @property
    def cost(self) -> Figure:
        return self._working("Cost", "cost", self.listed.cost, "price", money)

    @property
    def weight(self) -> Figure:
        return self._working("Weight", "weight", self.listed.weight, "weight", in_unit(self.item.unit))

    def _working(
        self, label: str, figure: str, listed: Fraction | None, noun: str, show: Callable[[Amount], str]
    ) -> Figure:
        name = self.listed.name if listed is not None else f"{self.listed.name} (no {noun} given)"
        return total(label, (Step(name, listed or ZERO), *self.steps.get(figure, ())), show, Better.LOWER)


def modified(item: ItemT, modifiers: Iterable[Modifier]) -> Figures[ItemT]:
    values: dict[str, Amount | str] = {}
    steps: dict[str, tuple[Step, ...]] = {}
    for modifier in modifiers:
        for change in modifier.changes:
            before = values.get(change.figure, getattr(item, change.figure)) or ZERO
            if isinstance(change, Add):
                assert not isinstance(before, str), "only a number can be added to"
                after: Amount | str = before + change.amount
            else:
                after = change.value
            values[change.figure] = after
            difference = None if isinstance(before, str) or isinstance(after, str) else after - before
            steps[change.figure] = (*steps.get(change.figure, ()), Step(modifier.name, difference))
    return Figures(replace(item, **values) if values else item, item, steps)
