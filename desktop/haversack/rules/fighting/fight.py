"""A fight in progress. A game supplies what happens in a turn."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Annotated, Generic, NamedTuple, Self

from msgspec.structs import replace
from typing_extensions import TypeVar

from haversack.rules.chance.throws import Thrower
from haversack.rules.characters.character import Character
from haversack.rules.characters.settings import S
from haversack.rules.fighting.attack import A
from haversack.rules.values.blocks import Bars
from haversack.rules.values.errors import Refused
from haversack.rules.values.fields import Text, Value, Whole
from haversack.rules.values.ids import Id

MOST_FIGHTERS = 100
MoveKey = tuple[str | Id, ...]


_C = TypeVar("_C", bound=Character, covariant=True, default=Character)


class Fighter(Value, Generic[_C], frozen=True, kw_only=True):
    """A game adds what it tracks in a subclass."""

    id: Id
    character: _C
    saved_as: str | None = None  # a library character, whom results are written back to

    @property
    def name(self) -> str:
        return self.character.name


F = TypeVar("F", bound=Fighter, default=Fighter)


class Fight(Value, Generic[F], frozen=True, kw_only=True):
    name: Annotated[str, Text("Fight name", required=True)]
    turn: Annotated[int, Whole("Turn", 0, 10**9)] = 0  # 0 until the fight starts
    fighters: tuple[F, ...] = ()

    def fighter(self, fighter_id: Id) -> F:
        for fighter in self.fighters:
            if fighter.id == fighter_id:
                return fighter
        raise Refused("That fighter has left the fight.")

    def with_fighter(self, changed: F) -> Self:
        return replace(self, fighters=tuple(changed if each.id == changed.id else each for each in self.fighters))

    def change(self, fighter_id: Id, **changes: object) -> Self:
        return self.with_fighter(replace(self.fighter(fighter_id), **changes))


class Move(NamedTuple, Generic[F]):
    """Something other than an attack that a fighter can do."""

    key: MoveKey  # finds it again in the fight as it is later; two moves may read alike
    label: str
    do: Callable[[Fight[F], Thrower], Fight[F]]


class FightColumn(NamedTuple):
    title: str
    letters: int = 0  # its width; 0 shares out what is left


class FightRules(ABC, Generic[F, S, A]):
    fighter_type: type[F]
    columns: tuple[FightColumn, ...]
    turn_name = "Turn"
    next_label = "Next turn"
    declares = False  # attacks are declared now, and rolled when the turn ends
    tracked: frozenset[str] = frozenset()  # attack options that the fight knows by itself

    @abstractmethod
    def row(self, fight: Fight[F], fighter: F, settings: S) -> Sequence[str]: ...

    @abstractmethod
    def next_turn(self, fight: Fight[F], settings: S, dice: Thrower) -> Fight[F]:
        """Start the fight or its next turn, with the fighters in the order they act."""

    @abstractmethod
    def prepared(self, fight: Fight[F], attacker: F, defender: F, attack: A, settings: S) -> A:
        """The attack with what the fight knows filled in, or a refusal if it can't be made now."""

    @abstractmethod
    def attack(self, fight: Fight[F], attacker: F, defender: F, attack: A, settings: S, dice: Thrower) -> Fight[F]: ...

    @abstractmethod
    def moves(self, fight: Fight[F], fighter: F, settings: S) -> list[Move[F]]: ...

    def without_loose_ends(self, fight: Fight[F]) -> Fight[F]:
        """Call off whatever was under way with gear or fighters that have gone since."""
        return fight

    def move(self, fight: Fight[F], fighter_id: Id, key: MoveKey, settings: S) -> Move[F]:
        for move in self.moves(fight, fight.fighter(fighter_id), settings):
            if move.key == key:
                return move
        raise Refused("That can no longer be done.")

    def forecast(self, fight: Fight[F], settings: S) -> list[Bars]:
        """Where attacks are declared: the exact odds of how the turn will leave each target."""
        return []

    @abstractmethod
    def is_down(self, fighter: F) -> bool: ...

    @abstractmethod
    def up_next(self, fight: Fight[F], settings: S) -> F | None: ...
