"""An inventory: stacks, and for each loadout one map of where they are.

It knows nothing of its owner, so anything that holds gear can have one.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Generic, Literal, Self

from msgspec.structs import replace

from haversack.rules.gear.item import I
from haversack.rules.gear.stack import Stack
from haversack.rules.values.amounts import exact_sum
from haversack.rules.values.errors import Refused
from haversack.rules.values.fields import Choice, Text, Value
from haversack.rules.values.ids import Id, new_id

Use = Literal["wielded", "worn", "carried", "stored"]
USES: dict[Use, str] = {"wielded": "Wielded", "worn": "Worn", "carried": "Carried", "stored": "Stored"}
MOST_STACKS = 5_000
MOST_DEPTH = 10
MOST_LOADOUTS = 1_000


class Place(Value, frozen=True, kw_only=True):
    use: Annotated[Use, Choice("Use", USES)] = "carried"  # always carried, while it is inside something
    inside: Id | None = None  # the container, or the gun that a bayonet is fixed to


CARRIED, STORED = Place(), Place(use="stored")


class Loadout(Value, Generic[I], frozen=True, kw_only=True):
    id: Id
    name: Annotated[str, Text("Loadout name", required=True)]
    places: dict[Id, Place] = {}  # noqa: RUF012 (msgspec copies it)
    wanted: tuple[Stack[I], ...] = ()  # not bought yet; these have places too

    def place(self, stack_id: Id) -> Place:
        """What the map doesn't mention is stored."""
        return self.places.get(stack_id, STORED)

    def moved(self, places: Mapping[Id, Place]) -> Self:
        """With these stacks in new places."""
        changed = self.places | dict(places)
        for stack_id, place in places.items():
            if place == STORED:
                del changed[stack_id]
        return replace(self, places=changed)

    def held_by(self, holder_id: Id) -> list[Id]:
        """What is directly inside it, owned or wanted."""
        return [stack_id for stack_id, place in self.places.items() if place.inside == holder_id]


class Inventory(Value, Generic[I], frozen=True, kw_only=True, dict=True):
    """Every question about places is answered for the active loadout."""

    stacks: tuple[Stack[I], ...] = ()
    loadouts: tuple[Loadout[I], ...]
    active_id: Id

    @cached_property
    def by_id(self) -> Mapping[Id, Stack[I]]:
        return {stack.id: stack for stack in self.stacks}

    @cached_property
    def active(self) -> Loadout[I]:
        return self.loadout(self.active_id)

    def stack(self, stack_id: Id) -> Stack[I]:
        if stack_id not in self.by_id:
            raise Refused("That item is no longer there.")
        return self.by_id[stack_id]

    def loadout(self, loadout_id: Id) -> Loadout[I]:
        for loadout in self.loadouts:
            if loadout.id == loadout_id:
                return loadout
        raise Refused("That loadout is no longer there.")

    def with_loadout(self, changed: Loadout) -> Self:
        return replace(self, loadouts=tuple(changed if each.id == changed.id else each for each in self.loadouts))

    def place(self, stack: Stack) -> Place:
        return self.active.place(stack.id)

    def holder(self, stack: Stack) -> Stack[I] | None:
        inside = self.place(stack).inside
        return None if inside is None else self.stack(inside)

    @cached_property
    def _children(self) -> Mapping[Id | None, Sequence[Stack[I]]]:
        children: dict[Id | None, list[Stack[I]]] = {}
        places = self.active.places
        for stack in self.stacks:
            children.setdefault(places.get(stack.id, STORED).inside, []).append(stack)
        return children

    @cached_property
    def _by_use(self) -> Mapping[Use, Sequence[Stack[I]]]:
        found: dict[Use, list[Stack[I]]] = {use: [] for use in USES}
        places = self.active.places
        for stack in self.contents(None):
            found[places.get(stack.id, STORED).use].append(stack)
        return found

    def contents(self, holder_id: Id | None) -> Sequence[Stack[I]]:
        """What is directly inside a stack, or with None, inside nothing."""
        return self._children.get(holder_id, ())

    def in_use(self, use: Use, *kinds: str) -> list[Stack[I]]:
        """Stacks of these kinds, or of any, that have this use and are inside nothing."""
        return [stack for stack in self._by_use[use] if not kinds or stack.item.kind in kinds]

    def tree(self, root: Id | None = None, depth: int = 0) -> Iterator[tuple[int, Stack[I]]]:
        """Each stack with its depth, contents after their container."""
        children = self._children
        for stack in children.get(root, ()):
            yield depth, stack
            if stack.id in children:
                yield from self.tree(stack.id, depth + 1)

    @cached_property
    def carried(self) -> Sequence[Stack[I]]:
        """Everything on the person. What is inside stored gear is stored too."""
        found, stored, places = [], False, self.active.places
        for depth, stack in self.tree():
            if not depth:
                stored = stack.id not in places
            if not stored:
                found.append(stack)
        return found

    def contents_weight(self, holder: Stack) -> Fraction:
        return exact_sum(stack.weight for _, stack in self.tree(holder.id))


def new_inventory(stacks: Iterable[Stack[I]] = (), places: Mapping[Id, Place] | None = None) -> Inventory[I]:
    """With one loadout."""
    loadout: Loadout[I] = Loadout(id=new_id(), name="Everyday")
    return Inventory(stacks=tuple(stacks), loadouts=(loadout.moved(places or {}),), active_id=loadout.id)
