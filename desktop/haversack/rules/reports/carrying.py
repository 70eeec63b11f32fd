"""Totals and rules of carrying that are the same in every game."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from haversack.rules.gear.inventory import Inventory
from haversack.rules.gear.item import I
from haversack.rules.gear.stack import Stack
from haversack.rules.values.amounts import money, number
from haversack.rules.values.blocks import Problem
from haversack.rules.values.names import listed
from haversack.rules.values.tables import Boxes, Cell
from haversack.rules.values.working import Better, Figure, in_unit, total


def totals(inventory: Inventory, unit: str) -> tuple[Figure, Figure]:
    return (
        total("Cost carried", [stack.cost_step for stack in inventory.carried], money, Better.LOWER),
        total("Weight", [stack.weight_step for stack in inventory.carried], in_unit(unit), Better.LOWER),
    )


def remarks(inventory: Inventory, tech_level: int, *armor_kinds: str) -> list[str]:
    """What breaks no rule, but may not be what was meant."""
    notes = []
    if unweighed := [stack.name for stack in inventory.carried if stack.listed.weight is None and not stack.weight]:
        notes.append(f"No weight is known for {listed(unweighed[:5])}, so it counts as 0.")
    if early := [stack.name for stack in inventory.stacks if stack.listed.earliest_level > tech_level]:
        notes.append(f"Ahead of the campaign's tech level of {tech_level}: {listed(early[:5])}.")
    for stack in inventory.in_use("wielded", *armor_kinds):
        notes.append(f"{stack.name} is in hand, and protects only when it is worn.")
    return notes


def problem(sentence: str, stacks: Sequence[Stack]) -> Problem:
    """A broken rule. `{}` in the sentence stands for the stacks' names."""
    names = listed(stack.label for stack in stacks)
    return Problem(sentence.replace("{}", names, 1), tuple(stack.id for stack in stacks))


def hand_problems(inventory: Inventory) -> list[Problem]:
    wielded = inventory.in_use("wielded")
    hands = sum(stack.item.hands * stack.quantity for stack in wielded)
    return [problem(f"Too many hands: wielding {{}} takes {hands}, and there are 2.", wielded)] if hands > 2 else []


def overfull(inventory: Inventory[I], bulk_in: Callable[[Stack[I]], Fraction], unit: str) -> list[Problem]:
    found = []
    for stack in inventory.carried:
        if stack.item.capacity is not None and (held := bulk_in(stack)) > stack.item.capacity:
            amounts = f"{number(held)} {unit} and has room for {number(stack.item.capacity)}"
            found.append(problem(f"{{}} is overfull: it holds {amounts}.", [stack]))
    return found


def rounds_left(gun: Stack | None) -> Cell:
    """A box to tick for each round that is in it."""
    if gun is None or not gun.usual_load:
        return ""
    return Boxes(gun.rounds, 0, "round") if gun.rounds else "Empty"
