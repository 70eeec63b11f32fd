"""The items on sale in a campaign: a game's built-in ones under the referee's changes."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any, Generic, NamedTuple

from msgspec.structs import replace

from haversack.rules.characters.character import Character, Gear, I
from haversack.rules.values.fields import fields_of
from haversack.rules.values.names import fold, unknown

_NOT_FIGURES = ("hidden", "source", "sources", "category", "aliases")


class Catalog(Generic[I]):
    def __init__(self, built_in: Iterable[I], changes: Mapping[str, I], in_play: Callable[[I], I]) -> None:
        """`changes` is keyed by folded name. `in_play` applies the campaign's switches to an item."""
        self.built_in = {fold(item.name): item for item in built_in}
        self.changes = changes
        self.entries = {**self.built_in, **changes}
        self._in_play = in_play

    @cached_property
    def on_sale(self) -> list[I]:
        return [self._in_play(item) for item in self.entries.values() if not item.hidden]

    @cached_property
    def _aliases(self) -> dict[str, I]:
        return {
            fold(name): item
            for item in self.entries.values()
            for alias in item.aliases
            for name in (alias, f"{item.name} ({alias})")
        }

    def get(self, name: str) -> I | None:
        item = self.entries.get(fold(name)) or self._aliases.get(fold(name))
        return None if item is None else self._in_play(item)

    def find(self, name: str, mend: str = "") -> I:
        item = self.get(name)
        if item is None:
            names = [name for each in self.entries.values() for name in (each.name, *each.aliases)]
            raise unknown("item", name, names, mend)
        return item

    def status(self, name: str) -> str:
        key = fold(name)
        if self.entries[key].hidden:
            return "Hidden"
        return "Built in" if key not in self.changes else "Changed" if key in self.built_in else "Your own"


class Difference(NamedTuple):
    label: str
    old: str
    new: str


def differences(old: I, new: I) -> list[Difference]:
    return [
        Difference(field.label, field.show(getattr(old, name)), field.show(getattr(new, name)))
        for name, field in fields_of(type(old)).items()
        if name not in _NOT_FIGURES and getattr(old, name) != getattr(new, name)
    ]


def revised(old: I, new: I) -> I:
    """The new item, with each figure that differs marked as the referee's own."""
    if new.source == "custom":
        return replace(new, sources=())
    changed = (name for name in fields_of(type(old)) if getattr(old, name) != getattr(new, name))
    own = {name: "custom" for name in changed if name not in (*_NOT_FIGURES, "name", "notes")}
    return replace(new, sources=tuple((dict(new.sources) | own).items()))


def outdated(character: Character[Any], catalog: Catalog[I]) -> list[tuple[Gear[I], I]]:
    """Owned gear whose figures are no longer the catalog's, each with the catalog's item."""
    current = ((gear, catalog.get(gear.item.name)) for gear in character.gear)
    return [(gear, item) for gear, item in current if item and item != gear.item and differences(gear.item, item)]
