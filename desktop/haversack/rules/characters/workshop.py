"""Repairing and refitting owned gear, for a price."""

from fractions import Fraction
from math import ceil

from msgspec.structs import replace

from haversack.rules.characters.character import C
from haversack.rules.characters.trade import add_to_ledger
from haversack.rules.gear import arranging
from haversack.rules.gear.stack import Stack
from haversack.rules.gear.tech import check_options, level_on_sale
from haversack.rules.values.errors import Refused
from haversack.rules.values.ids import Id


def needs_repair(stack: Stack) -> bool:
    return stack.broken or stack.soundness < 1


def repair_price(stack: Stack) -> Fraction:
    """For one: its price in proportion to the damage, up to the next cent. The referee prices a break."""
    return Fraction(ceil(stack.unit_cost * (1 - stack.soundness) * 100), 100)


def _with_one(character: C, changed: Stack) -> C:
    """The rest of its stack stay as they were."""
    return character.having(arranging.split(character.inventory, changed.id, 1)).with_stack(
        replace(changed, quantity=1)
    )


def repair(character: C, stack_id: Id, price: Fraction) -> C:
    stack = character.owned(stack_id)
    if not needs_repair(stack):
        raise Refused(f"{stack.name} needs no repair.")
    return add_to_ledger(_with_one(character, replace(stack, wear=0, broken=False)), -price, f"Repaired {stack.name}")


def can_refit(stack: Stack) -> bool:
    return stack.item.tech_rule != "none" or stack.item.lighten_cost is not None


def refitted(stack: Stack, level: int | None, lighten: int, highest: int) -> Stack:
    """One of the stack, at another tech level or weight. `highest` is the campaign's tech level."""
    if stack.item.tech_rule == "none":
        level = stack.tech_level
    elif level != stack.tech_level:
        level = level_on_sale(stack.item, level, highest)
    check_options(stack.item, level, lighten)
    return replace(stack, quantity=1, tech_level=level, lighten=lighten)


def refit(character: C, stack_id: Id, level: int | None, lighten: int, highest: int) -> C:
    """The difference in price is charged or refunded."""
    before = character.owned(stack_id)
    after = refitted(before, level, lighten, highest)
    if after.options == before.options:
        raise Refused(f"{before.name} is like that already.")
    what = f"Refitted {after.described}"
    return add_to_ledger(_with_one(character, after), before.unit_cost - after.unit_cost, what)
