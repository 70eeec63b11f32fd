"""Refusing a character that can't exist, before it is stored or used."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from haversack.rules.characters.character import MOST_DEPTH, MOST_GEAR, C, Gear, Place, Settings
from haversack.rules.fighting.fight import MOST_FIGHTERS, Fight
from haversack.rules.gear.inventory import can_hold
from haversack.rules.gear.item import check_options
from haversack.rules.gear.loadouts import Kit
from haversack.rules.interface.game import AnyGame
from haversack.rules.values.errors import Refused, about
from haversack.rules.values.fields import Value, checked
from haversack.rules.values.names import one_of, quote, spelled

MOST_LOADOUTS = 100
MOST_ENTRIES = 100_000


def checked_gear(game: AnyGame, gear: Gear[Any]) -> Gear[Any]:
    item = game.checked_item(gear.item)
    check_options(item, gear.tech_level, gear.lighten, game.unit)
    if gear.spent > item.shots:
        raise Refused(f"Shots fired: {item.name} holds only {item.shots}.")
    return checked(replace(gear, item=item, ammunition=gear.ammunition and game.checked_item(gear.ammunition)))


def check_nesting(stacks: Sequence[Gear[Any]]) -> None:
    by_id = {gear.id: gear for gear in stacks}
    if len(stacks) > MOST_GEAR:
        raise Refused(f"A character can own at most {MOST_GEAR:,} different things.")
    if len(by_id) < len(stacks) or any(gear_id < 1 for gear_id in by_id):
        raise Refused('Each "id" must be 1 or more, and belong to one item only.')
    for gear in stacks:
        inner = gear
        for _ in range(MOST_DEPTH + 1):
            if inner.inside is None:
                break
            holder = by_id.get(inner.inside)
            if holder is None or not can_hold(holder, inner):
                raise Refused(f"{inner.name} can't be inside {holder.name if holder else 'nothing'}: not a container.")
            inner = holder
        else:
            raise Refused(f"Containers can be nested at most {MOST_DEPTH} deep.")


def checked_character(game: AnyGame, character: C, settings: Settings) -> C:
    """Everything about a character that came from outside."""
    character = game.checked_character(checked(character), settings)
    if len(character.loadouts) > MOST_LOADOUTS or len(character.ledger) > MOST_ENTRIES:
        raise Refused(f"The limits are {MOST_LOADOUTS} loadouts and {MOST_ENTRIES:,} ledger entries.")
    check_nesting(character.gear)
    for gear in map(character.owned, {each.inside for each in character.gear if each.inside is not None}):
        if gear.quantity > 1:
            raise Refused(f"{gear.name} has contents, so its quantity must be 1.")
        if gear.item.kind != "container" and sum(each.quantity for each in character.contents(gear.id)) > 1:
            raise Refused(f"{gear.name} takes only one bayonet.")
    owned = {gear.id: gear for gear in character.gear}
    loadouts = []
    for loadout in character.loadouts:
        with about(f"loadout {quote(loadout.name)}"):
            places = {place.gear: checked(place) for place in loadout.places}
            if not places.keys() <= owned.keys():
                raise Refused('A place names an "id" that no gear has.')
            if loadout.name != character.active_loadout:
                placed = [replace(g, inside=places.get(g.id, Place(gear=0)).inside) for g in character.gear]
            else:
                placed = list(character.gear)
            check_nesting([*placed, *loadout.wanted])
            loadouts.append(checked(replace(loadout, places=tuple(places.values()))))
    names = spelled("loadout", (loadout.name for loadout in loadouts), ())
    return replace(
        character,
        loadouts=tuple(loadouts),
        active_loadout=one_of("loadout", character.active_loadout, names),
        ledger=tuple(map(checked, character.ledger)),
    )


def check_record(game: AnyGame, record: Value, settings: Settings) -> Value:
    """A kit, fight or other record that came from outside."""
    if isinstance(record, Kit):
        check_nesting(record.gear)
        record = replace(record, gear=tuple(checked_gear(game, gear) for gear in record.gear))
    elif isinstance(record, Fight):
        if len({fighter.id for fighter in record.fighters[:MOST_FIGHTERS]}) < len(record.fighters):
            raise Refused(f'A fight has at most {MOST_FIGHTERS} fighters, each with an "id" of their own.')
        for fighter in record.fighters:
            checked_character(game, checked(fighter).character, settings)
            for gear in fighter.character.gear:
                checked_gear(game, gear)
    return checked(record)
