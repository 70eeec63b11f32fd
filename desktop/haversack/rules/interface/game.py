"""The interface that a game implements. Shared code knows games only through it."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec.structs import replace

from haversack.rules.chance.throws import Thrower
from haversack.rules.characters.character import C, Gear, I, Settings
from haversack.rules.fighting.fight import Fight, FightRules, Roll
from haversack.rules.gear import inventory
from haversack.rules.gear.item import check_options, level_on_sale, tech_levels
from haversack.rules.gear.loadouts import Kit
from haversack.rules.values.blocks import Block, Cell, Column, Load, Odds
from haversack.rules.values.errors import Refused
from haversack.rules.values.fields import Value, checked
from haversack.rules.values.names import fold
from haversack.rules.values.working import Figure

BARE_HANDS = 0


class Attack(Value, frozen=True, kw_only=True):
    """The circumstances of an attack. A game's fields become calculator controls and options of `odds`."""

    weapon: int | None = None  # a gear id or BARE_HANDS; None is whatever is wielded


S = TypeVar("S", bound=Settings)
A = TypeVar("A", bound=Attack)


class Kind(NamedTuple):
    label: str
    use: str = "carried"  # how it is used, when it is
    role: str = ""  # "weapon", "armor" or "shield"
    essentials: tuple[str, ...] = ()  # figures that an import warns of, if it must assume them
    words: tuple[str, ...] = ()  # in a name or category, they give away an imported item with combat figures


def _filled(generic: Any, argument: type) -> Any:
    return generic[argument]


class Game(ABC, Generic[C, I, S, A]):
    id: str
    title: str
    credit: str
    unit: str  # of weight
    bulk_unit: str  # of what containers hold
    kinds: Mapping[str, Kind]
    kind_signs: Mapping[str, str]  # fields that give an imported item's kind away, the surest first
    character_type: type[C]
    item_type: type[I]
    settings_type: type[S]
    attack_type: type[A]
    fights: FightRules[Any, S, A]
    shot_range: tuple[Fraction, str] | None = None  # an ordinary one and its unit, in games where range matters
    party_columns: tuple[Column, ...]
    own_item_keys: tuple[str, ...] = ("cost", "weight")  # figures that a typed character file may give

    @cached_property
    def gear_type(self) -> Any:
        return _filled(Gear, self.item_type)

    @cached_property
    def record_types(self) -> Mapping[str, Any]:
        """What a campaign keeps besides characters. A game may add kinds of its own."""
        return {"kit": _filled(Kit, self.item_type), "fight": _filled(Fight, self.fights.fighter_type), "roll": Roll}

    @abstractmethod
    def new_character(self, name: str, settings: S) -> C: ...

    @abstractmethod
    def checked_character(self, character: C, settings: S) -> C:
        """Refuse what can't exist among the game's own fields, and tidy their spelling."""

    @abstractmethod
    def load(self, character: C, settings: S) -> Load: ...

    @abstractmethod
    def describe(self, item: I, settings: S) -> str:
        """An item's game figures in a line."""

    @abstractmethod
    def protection(self, character: C) -> str: ...

    @abstractmethod
    def sheet(self, character: C, settings: S) -> list[Block]: ...

    @abstractmethod
    def party_row(self, character: C, settings: S) -> tuple[tuple[int, ...], Sequence[Cell]]:
        """A line of the referee's sheet, after the key that puts it in order of acting."""

    @abstractmethod
    def reference(self, settings: S) -> list[Block]: ...

    @abstractmethod
    def options(self, attacker: C, defender: C, attack: A, settings: S) -> set[str]:
        """The attack's fields that matter with this weapon and target."""

    @abstractmethod
    def odds(self, attacker: C, defender: C, attack: A, settings: S) -> Odds: ...

    @abstractmethod
    def strike(self, attacker: C, defender: C, attack: A, settings: S, dice: Thrower) -> tuple[C, C]:
        """Throw the dice for an attack, and give back both sides as it leaves them."""

    def usual_attack(self, attacker: C, weapon: int | None = None, distance: Fraction | None = None) -> A:
        """A fair, ordinary attack: where the calculator starts, and what comparisons use."""
        return self.attack_type(weapon=weapon)

    def face_off(self, one: C, other: C, settings: S) -> list[Figure]:
        """How a whole fight between two would go, in games that can tell."""
        return []

    def clash(self, one: I, other: I) -> bool:
        """Whether putting on one armor means taking off the other."""
        return True

    def in_play(self, item: I, settings: S) -> I:
        return item

    def checked_item(self, item: I) -> I:
        item = checked(item)
        if item.notes:
            item = replace(item, notes="\n".join(item.notes.strip().splitlines()))
        if item.kind not in self.kinds:
            raise Refused(f"Item kind: choose from {', '.join(self.kinds)}.")
        if item.tech_rule != "none" and item.tech_level is None:
            raise Refused("Tech level: a tech-level rule needs the level that the cost and weight are for.")
        if item.least_weight is not None and item.least_weight > (item.weight or 0):
            raise Refused("Least weight: it can't be more than the weight.")
        return item

    def guess_kind(self, given: Mapping[str, Any]) -> str:
        """The kind of an imported item, from the fields that its row fills."""
        signs = {**self.kind_signs, "capacity": "container"}
        guess = next((kind for field, kind in signs.items() if field in given), "gear")
        words = set(re.findall(r"\w+", fold(f"{given.get('name', '')} {given.get('category', '')}")))
        named = (kind for kind, each in self.kinds.items() if self.kinds[guess].role and words & set(each.words))
        return next(named, guess)

    def guess_figures(self, kind: str, given: Mapping[str, Any]) -> dict[str, Any]:
        """For an imported item: better guesses than the usual values, at figures that its row may lack."""
        return {}

    def contents_bulk(self, character: C, holder: Gear[I]) -> Fraction:
        return inventory.contents_weight(character, holder.id)

    def bulk_figures(self, character: C) -> Mapping[int, Fraction]:
        """What each stack adds in `bulk_unit`, where that isn't its weight."""
        return {}

    def wears(self, item: I) -> bool:
        """Whether damage wears it down."""
        return False

    def condition(self, gear: Gear[I]) -> list[str]:
        words = [f"{gear.rounds}/{gear.item.shots} shots"] if gear.item.shots else []
        return [*words, "broken"] if gear.broken else words

    def weapons(self, character: C) -> list[tuple[int, str]]:
        """What the calculator offers to attack with, wielded weapons first."""
        found = [gear for gear in character.carried() if self.role(gear.item) == "weapon"]
        wielded = [(gear.id, gear.name) for gear in found if gear.use == "wielded"]
        others = [(gear.id, f"{gear.name} (not in hand)") for gear in found if gear.use != "wielded"]
        return [*wielded, (BARE_HANDS, "Bare hands"), *others]

    def role(self, item: I) -> str:
        return self.kinds[item.kind].role

    def category(self, item: I) -> str:
        return item.category or self.kinds[item.kind].label

    def new_gear(self, item: I, settings: S, level: int | None = None, lighten: int = 0, **more: Any) -> Gear[I]:
        """An item as it leaves the shop."""
        level = level_on_sale(item, level, settings.tech_level)
        check_options(item, level, lighten, self.unit)
        more.setdefault("spent", item.shots if item.calibre else 0)
        level = level if tech_levels(item, settings.tech_level) else None
        return checked(Gear(item=replace(item, hidden=False), tech_level=level, lighten=lighten, **more))

    def natural_use(self, character: C, gear: Gear[I], settings: S) -> str:
        """Wielded or worn, if that breaks no rule that carrying it wouldn't."""
        use = self.kinds[gear.item.kind].use
        if use == "carried" or gear.quantity > 1:
            return "carried"
        if self.role(gear.item) == "weapon" and any(self.role(g.item) == "weapon" for g in character.in_use(use)):
            return "carried"

        def problems(use: str) -> int:
            return len(self.load(inventory.add(character, replace(gear, use=use)), settings).problems)

        return "carried" if (found := problems(use)) and found > problems("carried") else use


AnyGame = Game[Any, Any, Any, Any]
