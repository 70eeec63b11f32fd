"""Buying, selling and giving. Each leaves a line in the ledger."""

from fractions import Fraction

from msgspec.structs import replace

from haversack.rules.characters.character import C, Character
from haversack.rules.gear import arranging, loadouts
from haversack.rules.gear.inventory import Inventory, Use
from haversack.rules.gear.stack import Stack
from haversack.rules.values.amounts import ZERO, counted, money, number
from haversack.rules.values.errors import Refused
from haversack.rules.values.fields import checked
from haversack.rules.values.ids import Id
from haversack.rules.values.names import quote
from haversack.rules.values.working import Amount


def check_affordable(character: Character, price: Amount) -> None:
    if price > 0 and price > character.money:
        short = money(price - character.money)
        raise Refused(f"{character.name} has {money(character.money)} and this costs {money(price)}: {short} short.")


def add_to_ledger(character: C, amount: Fraction, what: str) -> C:
    check_affordable(character, -amount)
    return replace(character, ledger=character.ledger.plus(amount, what))


def check_can_buy(character: Character, stack: Stack) -> None:
    if stack.item.cost is None:
        raise Refused(f"{stack.name} has no price. Receive it free, or give it a price in the catalog.")
    check_affordable(character, stack.cost + stack.shots_cost)


def _paid_for(character: C, stack: Stack) -> C:
    check_can_buy(character, checked(stack))
    character = add_to_ledger(character, -stack.cost, f"Bought {stack.described}")
    if stack.shots_cost:
        shots = stack.quantity * stack.rounds
        character = add_to_ledger(character, -stack.shots_cost, f"Bought {shots} shots for {stack.name}")
    return character


def buy(character: C, stack: Stack, use: Use = "carried") -> C:
    return _paid_for(character, stack).having(arranging.add(character.inventory, stack, use))


def buy_all(character: C, loadout_id: Id) -> C:
    """Buy a loadout's shopping list. In the other loadouts the new gear is stored."""
    inventory = character.inventory
    loadout = inventory.loadout(loadout_id)
    if not loadout.wanted:
        raise Refused(f"There is nothing to buy for {quote(loadout.name)}.")
    check_affordable(character, loadouts.shopping_total(loadout).value)
    for stack in loadout.wanted:
        character = _paid_for(character, stack)
    return character.having(loadouts.activate(loadouts.as_equipped(inventory, loadout_id), inventory.active_id))


def receive(character: C, stack: Stack, use: Use = "carried") -> C:
    character = character.having(arranging.add(character.inventory, stack, use))
    return add_to_ledger(character, ZERO, f"Received {stack.described}")


def receive_all(character: C, gear: Inventory, source: str) -> C:
    """Everything in another inventory, such as one from a file, placed as it was there."""
    character = character.having(arranging.add_apart(character.inventory, gear.stacks, gear.active.places))
    return add_to_ledger(character, ZERO, f"Received {counted(len(gear.stacks), 'item')} from {source}")


def sale_value(stack: Stack, quantity: int, rate: Amount) -> Fraction:
    """Worn-down armor sells for the share of it that is left, and what is loaded sells with its gun."""
    if rate < 0:
        raise Refused("The selling rate can't be negative.")
    each_round = (stack.ammunition.cost if stack.ammunition else stack.item.shot_cost) or ZERO
    return (stack.unit_cost * stack.soundness + stack.rounds * each_round) * quantity * rate / 100


def _parted_with(character: C, stack_id: Id, quantity: int) -> tuple[C, Stack]:
    share = replace(character.owned(stack_id), quantity=quantity)
    return character.having(arranging.remove(character.inventory, stack_id, quantity)), share


def sell(character: C, stack_id: Id, quantity: int, rate: Amount) -> C:
    character, sold = _parted_with(character, stack_id, quantity)
    return add_to_ledger(character, sale_value(sold, quantity, rate), f"Sold {sold.described} at {number(rate)}%")


def discard(character: C, stack_id: Id, quantity: int) -> C:
    character, discarded = _parted_with(character, stack_id, quantity)
    return add_to_ledger(character, ZERO, f"Discarded {discarded.described}")


def give(giver: C, taker: C, stack_id: Id, quantity: int) -> tuple[C, C]:
    """A container goes with everything in it."""
    what = replace(giver.owned(stack_id), quantity=quantity).described
    if giver.inventory.contents(stack_id):
        what += " with its contents"
    left, received = arranging.transfer(giver.inventory, taker.inventory, stack_id, quantity)
    return (
        add_to_ledger(giver.having(left), ZERO, f"Gave {what} to {taker.name}"),
        add_to_ledger(taker.having(received), ZERO, f"Received {what} from {giver.name}"),
    )
