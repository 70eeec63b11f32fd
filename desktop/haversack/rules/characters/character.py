"""A character, and what every game's characters own."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Annotated, Any, Generic, TypeVar

from haversack.rules.gear.item import HIGHEST_TECH_LEVEL, Item, adjusted
from haversack.rules.values.amounts import LARGEST, exact_sum
from haversack.rules.values.errors import Refused
from haversack.rules.values.fields import Choice, Flag, Number, Text, Value, Whole

I = TypeVar("I", bound=Item)  # noqa: E741
USES = {"wielded": "Wielded", "worn": "Worn", "carried": "Carried", "stored": "Stored"}
MOST_QUANTITY = 1_000_000
MOST_GEAR = 5_000
MOST_DEPTH = 10


class Gear(Value, Generic[I], frozen=True, kw_only=True):
    """A stack of owned items, with its own copy of their figures."""

    id: int = 0
    item: I
    quantity: Annotated[int, Whole("Quantity", 1, MOST_QUANTITY)] = 1
    use: Annotated[str, Choice("Use", USES)] = "carried"
    inside: int | None = None  # the container, or the gun that a bayonet is fixed to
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

    @property
    def label(self) -> str:
        return self.name if self.quantity == 1 else f"{self.quantity:,} × {self.name}"

    @property
    def rounds(self) -> int:
        return max(0, self.item.shots - self.spent)

    @property
    def unit_cost(self) -> Fraction:
        return adjusted(self.item, self.tech_level, self.lighten)[0]

    @property
    def cost(self) -> Fraction:
        return self.unit_cost if self.quantity == 1 else self.unit_cost * self.quantity

    @property
    def weight(self) -> Fraction:
        each = adjusted(self.item, self.tech_level, self.lighten)[1]
        if self.ammunition:
            each += self.rounds * (self.ammunition.weight or 0)
        return each if self.quantity == 1 else each * self.quantity


class Entry(Value, frozen=True, kw_only=True):
    amount: Annotated[Fraction, Number("Amount", -LARGEST, LARGEST, "$")]
    what: Annotated[str, Text("What for", 1000)]
    date: Annotated[str, Text("Date", 40)] = ""


class Place(Value, frozen=True, kw_only=True):
    gear: int
    use: Annotated[str, Choice("Use", USES)] = "carried"
    inside: int | None = None


class Loadout(Value, Generic[I], frozen=True, kw_only=True):
    """Where each thing goes. The active loadout has no places: the gear itself says where it is."""

    name: Annotated[str, Text("Loadout name", required=True)]
    places: tuple[Place, ...] = ()
    wanted: tuple[Gear[I], ...] = ()  # not bought yet


class Character(Value, Generic[I], frozen=True, kw_only=True):
    name: Annotated[str, Text("Name", required=True)]
    player: Annotated[str, Text("Player")] = ""
    notes: Annotated[str, Text("Notes", 200_000, lines=True)] = ""
    portrait: bytes | None = None
    gear: tuple[Gear[I], ...] = ()
    ledger: tuple[Entry, ...] = ()
    loadouts: tuple[Loadout[I], ...] = (Loadout(name="Everyday"),)
    active_loadout: str = "Everyday"

    @property
    def money(self) -> Fraction:
        return exact_sum(entry.amount for entry in self.ledger)

    def owned(self, gear_id: int) -> Gear[I]:
        for gear in self.gear:
            if gear.id == gear_id:
                return gear
        raise Refused(f"{self.name} no longer has that item.")

    def still_owned(self, gear: Gear[I]) -> Gear[I]:
        """A stack as it is now. Its id may have passed to something else since it was seen."""
        now = self.owned(gear.id)
        if now.item.name != gear.item.name:
            raise Refused(f"{self.name} no longer has {gear.name}.")
        return now

    def contents(self, gear_id: int | None) -> list[Gear[I]]:
        return [gear for gear in self.gear if gear.inside == gear_id]

    def in_use(self, use: str, *kinds: str) -> list[Gear[I]]:
        return [gear for gear in self.gear if gear.use == use and (not kinds or gear.item.kind in kinds)]

    def tree(self, root: int | None = None) -> Iterator[tuple[int, Gear[I]]]:
        """Each stack with its depth, contents after their container."""
        children: dict[int | None, list[Gear[I]]] = {}
        for gear in self.gear:
            children.setdefault(gear.inside, []).append(gear)
        waiting = [(0, gear) for gear in reversed(children.get(root, ()))]
        while waiting:
            depth, gear = waiting.pop()
            yield depth, gear
            waiting += [(depth + 1, child) for child in reversed(children.get(gear.id, ()))]

    def carried(self) -> list[Gear[I]]:
        """Everything on the person. What is inside stored gear is stored too."""
        found, stored = [], False
        for depth, gear in self.tree():
            stored = stored if depth else gear.use == "stored"
            if not stored:
                found.append(gear)
        return found


class Settings(Value, frozen=True, kw_only=True):
    """A campaign's house rules. A game adds its own in a subclass."""

    tech_level: Annotated[int, Whole("Tech level", 0, HIGHEST_TECH_LEVEL, help="Nothing above it is on sale.")] = 8
    sell_rate: Annotated[int, Whole("Usual selling rate", 0, 1000, "%", source="default")] = 50


C = TypeVar("C", bound=Character[Any])
