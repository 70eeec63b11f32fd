"""Totals and rules of carrying that are the same in every game."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec.structs import replace

from haversack.rules.characters.character import C, Character, Gear
from haversack.rules.gear import inventory
from haversack.rules.interface.game import AnyGame
from haversack.rules.values.amounts import money, number
from haversack.rules.values.blocks import Problem
from haversack.rules.values.names import listed
from haversack.rules.values.working import Figure, Step, in_unit, total


def totals(carried: Sequence[Gear[Any]], unit: str) -> tuple[Figure, Figure]:
    return (
        total("Cost carried", (Step(gear.label, gear.cost) for gear in carried), money),
        total("Weight", (Step(gear.label, gear.weight) for gear in carried), in_unit(unit)),
    )


def remarks(game: AnyGame, carried: Sequence[Gear[Any]]) -> list[str]:
    """What breaks no rule, but may not be what was meant."""
    unweighed = [gear.name for gear in carried if gear.item.weight is None]
    notes = [f"No weight is known for {listed(unweighed[:5])}, so it counts as 0."] * bool(unweighed)
    for gear in carried:
        if gear.use == "wielded" and game.role(gear.item) == "armor":
            notes.append(f"{gear.name} is in hand, and protects only when it is worn.")
    return notes


def how_many(stacks: Iterable[Gear[Any]]) -> int:
    return sum(gear.quantity for gear in stacks)


def problem(sentence: str, stacks: Sequence[Gear[Any]]) -> Problem:
    """`{}` in the sentence stands for the stacks' names."""
    return Problem(sentence.replace("{}", listed(gear.label for gear in stacks), 1), tuple(gear.id for gear in stacks))


def hand_problems(character: Character[Any]) -> list[Problem]:
    wielded = character.in_use("wielded")
    hands = sum(gear.item.hands * gear.quantity for gear in wielded)
    return [problem(f"Too many hands: wielding {{}} takes {hands}, and there are 2.", wielded)] if hands > 2 else []


def overfull(game: AnyGame, character: Character[Any], carried: Iterable[Gear[Any]]) -> list[Problem]:
    found = []
    for gear in carried:
        if gear.item.capacity is not None and (held := game.contents_bulk(character, gear)) > gear.item.capacity:
            amounts = f"{number(held)} {game.bulk_unit} and has room for {number(gear.item.capacity)}"
            found.append(problem(f"{{}} is overfull: it holds {amounts}.", [gear]))
    return found


def equipped(game: AnyGame, character: C, gear: Gear[Any]) -> C:
    """The character using a new item in place of whatever had its role."""
    kind = game.kinds[gear.item.kind]
    rivals = [each for each in character.in_use(kind.use) if kind.role and game.role(each.item) == kind.role]
    if kind.role == "weapon" and gear.item.hands > 1:
        rivals = character.in_use("wielded")
    elif kind.role == "armor":
        rivals = [each for each in rivals if game.clash(each.item, gear.item)]
    for each in rivals:
        character = inventory.update(character, each.id, use="stored")
    return inventory.append(character, replace(gear, id=inventory.next_id(character), use=kind.use, spent=0))
