"""A character as separate facts, each of which can change by itself.

A key is a field and, where it has parts, which one: ("skills", "Blades"), ("gear", "17"). Its value is JSON text.
"""

import hashlib
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from haversack.rules.characters.character import Character
from haversack.rules.characters.ledger import Ledger, LedgerLine
from haversack.rules.characters.points import PointLine
from haversack.rules.gear.inventory import CARRIED, MOST_DEPTH, STORED, Inventory, Loadout, Place, new_inventory
from haversack.rules.gear.nesting import crowded
from haversack.rules.gear.stack import Stack
from haversack.rules.interface.game import Game
from haversack.rules.values import codec
from haversack.rules.values.ids import Id
from haversack.rules.values.names import unused

Key = tuple[str, ...]
Facts = dict[Key, str]
GEAR, LEDGER, POINTS, LOADOUT, PLACE, WANTED, ACTIVE = (
    "gear",
    "ledger",
    "points",
    "loadout",
    "place",
    "wanted",
    "active",
)
_APART = (GEAR, LEDGER, POINTS, LOADOUT, PLACE, WANTED, ACTIVE)


def fingerprint(value: object) -> str:
    return hashlib.sha256(codec.encode(value).encode()).hexdigest()[:16]


def digest(facts: Facts) -> str:
    """Whatever their order."""
    return fingerprint(sorted(facts.items()))


def _own_facts(character: Character) -> Iterator[tuple[Key, object]]:
    bare = replace(character, id="", inventory=new_inventory(), ledger=Ledger(), points=())
    for name, value in codec.as_data(bare).items():
        if isinstance(getattr(character, name), dict):
            yield from (((name, part), each) for part, each in value.items())
        elif name not in ("inventory", LEDGER):
            yield (name,), value


def facts_of(character: Character) -> Facts:
    inventory, found = character.inventory, dict(_own_facts(character))
    for kind, things in ((GEAR, inventory.stacks), (LEDGER, character.ledger.lines), (POINTS, character.points)):
        found |= {(kind, str(each.id)): each for each in things}
    for loadout in inventory.loadouts:
        found[LOADOUT, str(loadout.id)] = loadout.name
        found |= {(PLACE, str(loadout.id), str(key)): place for key, place in loadout.places.items()}
        found |= {(WANTED, str(loadout.id), str(each.id)): each for each in loadout.wanted}
    found[ACTIVE,] = inventory.active_id
    return {key: codec.encode(value) for key, value in found.items()}


def _can_stay(stack: Stack, stacks: Mapping[Id, Stack], places: Mapping[Id, Place], owned: Mapping[Id, Stack]) -> bool:
    outer = inside = places[stack.id].inside
    if inside is None:
        return True
    for _ in range(MOST_DEPTH):
        outer = None if outer is None else places.get(outer, STORED).inside
    is_there = inside in (owned if stack.id in owned else stacks)
    return outer is None and is_there and stacks[inside].can_hold(stack)


def _loadout(game: Game, facts: Facts, key: str, name: str, owned: Mapping[Id, Stack]) -> Loadout:
    """What the other side has sold leaves it, and whatever was inside that comes loose."""
    listed = (codec.decode(text, game.stack_type) for each, text in facts.items() if each[:2] == (WANTED, key))
    wanted = {stack.id: stack for stack in listed if stack.id not in owned}
    stacks = {**owned, **wanted}
    places = {int(each[2]): codec.decode(text, Place) for each, text in facts.items() if each[:2] == (PLACE, key)}
    places = {stack_id: place for stack_id, place in places.items() if stack_id in stacks}
    places |= {each: CARRIED for each in places if not _can_stay(stacks[each], stacks, places, owned)}
    places |= dict.fromkeys(crowded(stacks, places), CARRIED)
    return Loadout(id=int(key), name=name, places=places, wanted=tuple(wanted.values()))


def _inventory(game: Game, facts: Facts) -> Inventory:
    owned = {int(key[1]): codec.decode(text, game.stack_type) for key, text in facts.items() if key[0] == GEAR}
    loadouts: list[Loadout] = []
    for key, text in facts.items():
        if key[0] == LOADOUT:
            name = unused(codec.parse(text), (each.name for each in loadouts))
            loadouts.append(_loadout(game, facts, key[1], name, owned))
    loadouts = loadouts or list(new_inventory().loadouts)
    active = next((each for each in loadouts if str(each.id) == facts.get((ACTIVE,))), loadouts[0])
    return Inventory(stacks=tuple(owned.values()), loadouts=tuple(loadouts), active_id=active.id)


def character_from(game: Game, facts: Facts, character_id: str) -> Character:
    own: dict[str, codec.Json] = {}
    for (name, *part), text in facts.items():
        if name not in _APART and part:
            own.setdefault(name, {})[part[0]] = codec.parse(text)
        elif name not in _APART:
            own[name] = codec.parse(text)
    return replace(
        codec.convert(own, game.character_type),
        id=character_id,
        inventory=_inventory(game, facts),
        ledger=Ledger(lines=tuple(codec.decode(text, LedgerLine) for key, text in facts.items() if key[0] == LEDGER)),
        points=tuple(codec.decode(text, PointLine) for key, text in facts.items() if key[0] == POINTS),
    )
