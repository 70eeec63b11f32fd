"""Firing and reloading."""

from msgspec.structs import replace

from haversack.rules.characters import trade
from haversack.rules.characters.character import C, Character
from haversack.rules.gear import arranging
from haversack.rules.gear.stack import Stack
from haversack.rules.values.amounts import counted
from haversack.rules.values.errors import Refused
from haversack.rules.values.ids import Id
from haversack.rules.values.names import fold


def check_loaded(gun: Stack, needed: int = 1) -> None:
    if gun.item.shots and gun.rounds < needed:
        has = f"only {counted(gun.rounds, 'round')} and this needs {needed}" if gun.rounds else "no ammunition"
        raise Refused(f"{gun.name} has {has}. Reload it first.")


def _one_of(character: C, gun_id: Id) -> C:
    """Guns in one stack are alike, so the one that is fired or loaded leaves the stack first."""
    return character.having(arranging.split(character.inventory, gun_id, 1))


def fire(character: C, gun_id: Id, rounds: int) -> C:
    gun = character.owned(gun_id)
    if not gun.item.shots:
        return character
    check_loaded(gun, rounds)
    return _one_of(character, gun_id).with_stack(replace(gun, quantity=1, spent=gun.spent + rounds))


def reload(character: C, gun_id: Id, kind: str = "") -> C:
    """Fill a gun or magazine from carried magazines and loose rounds, or pay for shots that are sold that way."""
    gun = character.owned(gun_id)
    if not gun.item.shots:
        raise Refused(f"{gun.name} takes no ammunition.")
    if not gun.spent:
        raise Refused(f"{gun.name} is already full.")
    character = _one_of(character, gun_id)
    if gun.item.calibre:
        return _from_supplies(character, gun_id, kind)
    if gun.item.shot_cost is None:
        raise Refused(f"{gun.name} is used up and can't be reloaded.")
    missing = gun.item.shots - gun.rounds
    character = trade.add_to_ledger(
        character, -missing * gun.item.shot_cost, f"Bought {counted(missing, 'shot')} for {gun.name}"
    )
    return character.with_stack(replace(gun, quantity=1, spent=0))


def _kind(supply: Stack) -> str:
    rounds = supply.ammunition if supply.item.shots else supply.item
    return rounds.name if rounds else ""


def _supplies(character: Character, gun: Stack, kind: str = "") -> list[Stack]:
    """Magazines come before loose rounds. One load is all of one kind."""
    kind = gun.ammunition.name if gun.rounds and gun.ammunition else kind
    found = []
    carried = character.inventory.carried
    for stack in carried if gun in carried else character.inventory.stacks:
        if stack.id == gun.id or stack.item.kind == "gun" or fold(stack.item.calibre) != fold(gun.item.calibre):
            continue
        if stack.item.shots and (gun.item.kind != "gun" or not stack.rounds):
            continue
        if not kind or _kind(stack) in (kind, ""):
            found.append(stack)
    return sorted(found, key=lambda stack: -stack.rounds)


def spare_rounds(character: Character, gun: Stack) -> int:
    """Those carried that it could be reloaded from."""
    supplies = _supplies(character, gun) if gun.item.calibre else ()
    return sum(stack.quantity * (stack.rounds if stack.item.shots else 1) for stack in supplies)


def kinds_for(character: Character, gun: Stack) -> list[str]:
    """The kinds of ammunition that it could be reloaded with now."""
    return list(dict.fromkeys(filter(None, map(_kind, _supplies(character, gun))))) if gun.item.calibre else []


def _from_supplies(character: C, gun_id: Id, kind: str) -> C:
    gun = character.owned(gun_id)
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
            character = character.having(arranging.remove(character.inventory, supply.id, moved))
        gun = replace(gun, spent=missing - moved, ammunition=rounds or gun.ammunition)
        character = character.with_stack(gun)
    return character
