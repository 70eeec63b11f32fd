"""Firing and reloading."""

from typing import Any

from haversack.rules.characters.character import C, Gear
from haversack.rules.gear import inventory
from haversack.rules.values.errors import Refused
from haversack.rules.values.names import counted, fold


def check_loaded(gun: Gear[Any], needed: int = 1) -> None:
    if gun.item.shots and gun.rounds < needed:
        has = f"only {counted(gun.rounds, 'round')} and this needs {needed}" if gun.rounds else "no ammunition"
        raise Refused(f"{gun.name} has {has}. Reload it first.")


def fire(character: C, gear_id: int, rounds: int) -> C:
    gun = character.owned(gear_id)
    if not gun.item.shots:
        return character
    check_loaded(gun, rounds)
    return inventory.update(inventory.split(character, gear_id, 1), gear_id, spent=gun.spent + rounds)


def reload(character: C, gear_id: int, kind: str = "") -> C:
    """Fill a gun or magazine from carried magazines and loose rounds, or pay for shots that are sold that way."""
    gun = character.owned(gear_id)
    if not gun.item.shots:
        raise Refused(f"{gun.name} takes no ammunition.")
    if not gun.spent:
        raise Refused(f"{gun.name} is already full.")
    character = inventory.split(character, gear_id, 1)
    if gun.item.calibre:
        return _from_supplies(character, gear_id, kind)
    if gun.item.shot_cost is None:
        raise Refused(f"{gun.name} is used up and can't be reloaded.")
    missing = gun.item.shots - gun.rounds
    character = inventory.record(
        character, -missing * gun.item.shot_cost, f"Bought {counted(missing, 'shot')} for {gun.name}"
    )
    return inventory.update(character, gear_id, spent=0)


def _kind(supply: Gear[Any]) -> str:
    rounds = supply.ammunition if supply.item.shots else supply.item
    return str(rounds.name) if rounds else ""


def _supplies(character: C, gun: Gear[Any], kind: str = "") -> list[Gear[Any]]:
    """Magazines come before loose rounds. One load is all of one kind."""
    kind = gun.ammunition.name if gun.rounds and gun.ammunition else kind
    found = []
    for gear in character.carried() if gun in character.carried() else character.gear:
        if gear.id == gun.id or gear.item.kind == "gun" or fold(gear.item.calibre) != fold(gun.item.calibre):
            continue
        if gear.item.shots and (gun.item.kind != "gun" or not gear.rounds):
            continue
        if not kind or _kind(gear) in (kind, ""):
            found.append(gear)
    return sorted(found, key=lambda gear: -gear.rounds)


def kinds_for(character: C, gun: Gear[Any]) -> list[str]:
    """The kinds of ammunition that it could be reloaded with now."""
    return list(dict.fromkeys(filter(None, map(_kind, _supplies(character, gun))))) if gun.item.calibre else []


def _from_supplies(character: C, gear_id: int, kind: str) -> C:
    gun = character.owned(gear_id)
    if not _supplies(character, gun, kind):
        if gun.rounds and gun.ammunition:
            raise Refused(f"{gun.name} is part full of {gun.ammunition.name}, and {character.name} carries no more.")
        raise Refused(f"{character.name} carries no {gun.item.calibre} ammunition for {gun.name}. Buy some.")
    while gun.spent and (supply := next(iter(_supplies(character, gun, kind)), None)):
        missing = gun.item.shots - gun.rounds
        if supply.item.shots:
            moved, rounds = min(missing, supply.rounds), supply.ammunition
            character = fire(character, supply.id, moved)
        else:
            moved, rounds = min(missing, supply.quantity), supply.item
            character = inventory.remove(character, supply.id, moved)
        character = inventory.update(character, gear_id, spent=missing - moved, ammunition=rounds or gun.ammunition)
        gun = character.owned(gear_id)
    return character
