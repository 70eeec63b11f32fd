"""Share out: spreading chosen gear over a party."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import ceil, floor, lcm
from typing import NamedTuple

from haversack.rules.characters.character import Character
from haversack.rules.characters.owner import Owner
from haversack.rules.characters.settings import Settings
from haversack.rules.gear import arranging
from haversack.rules.gear.stack import Stack
from haversack.rules.interface.game import Game
from haversack.rules.packing.balancing import Carrier, balance
from haversack.rules.packing.outfitting import hand_over
from haversack.rules.values.amounts import ZERO, brief, exact_sum
from haversack.rules.values.blocks import Bands
from haversack.rules.values.errors import Refused
from haversack.rules.values.ids import Id

MOST_CARRIERS = 40
_MOST_LOTS = 600  # beyond this, large stacks are dealt in handfuls
_FINEST = 10**6  # steps to a unit of weight


class Portion(NamedTuple):
    stack: Stack
    quantity: int
    taker: str  # by id


def _lots(stacks: Sequence[Stack]) -> list[tuple[int, int]]:
    """Each is a place in `stacks` and a quantity."""
    most = _MOST_LOTS
    while most > 1 and sum(min(most, stack.quantity) for stack in stacks) > _MOST_LOTS:
        most = most * 3 // 4
    found = []
    for place, stack in enumerate(stacks):
        lots = min(most, stack.quantity)
        size, larger = divmod(stack.quantity, lots)
        found += [(place, size + (nth < larger)) for nth in range(lots)]
    return found


def _emptied(source: Owner, stacks: Sequence[Stack], character: Character) -> Character:
    """The character, without these stacks if they are the one who has them."""
    if character.id != source.id:
        return character
    return character.having(arranging.put_away(character.inventory, stacks, "stored"))


def by_load(
    game: Game, settings: Settings, source: Owner, stack_ids: Sequence[Id], party: Sequence[Character]
) -> list[Portion]:
    stacks = _chosen(source, stack_ids, party)
    now = [game.bands(each, settings) for each in party]
    bare = [game.bands(_emptied(source, stacks, each), settings) for each in party]
    burdens = [game.burden(source.inventory, stack, settings) / stack.quantity for stack in stacks]
    amounts = (*burdens, *(amount for each in bare for amount in (each.carried, *each.tops)))
    scale = min(_FINEST, lcm(*(amount.denominator for amount in amounts)))
    lots = _lots(stacks)
    heavy = [(place, quantity) for place, quantity in lots if burdens[place]]
    weights = [ceil(burdens[place] * quantity * scale) for place, quantity in heavy]
    boundless = sum(weights) + max(ceil(each.carried * scale) for each in bare) + 1

    def carrier(present: Bands, without: Bands) -> Carrier:
        tops = [floor(top * scale) for top in without.tops] or [boundless]
        band = min(present.band_of(present.carried), len(tops) - 1)
        return Carrier(ceil(without.carried * scale), tops[band], max(1, tops[-1]))

    deal = balance(list(map(carrier, now, bare)), weights)
    if deal is None:
        raise Refused(_too_much(bare, exact_sum(each * s.quantity for each, s in zip(burdens, stacks, strict=True))))
    counts: Counter[tuple[int, int]] = Counter()
    for (place, quantity), who in zip(heavy, deal, strict=True):
        counts[place, who] += quantity
    found = [Portion(stacks[place], quantity, party[who].id) for (place, who), quantity in sorted(counts.items())]
    return found + _in_turn([stack for stack, each in zip(stacks, burdens, strict=True) if not each], party)


def _too_much(party: Sequence[Bands], weight: Fraction) -> str:
    room, unit = exact_sum(max(ZERO, each.tops[-1] - each.carried) for each in party), party[0].unit
    if weight > room:
        return f"That is {brief(weight)} {unit}, and between them they can take only {brief(room)} {unit} more."
    return "No way was found to share that out without overloading someone. Leave out something heavy."


def _chosen(source: Owner, stack_ids: Sequence[Id], party: Sequence[Character]) -> list[Stack]:
    if not party or not stack_ids:
        raise Refused("Choose at least one thing, and someone to carry it.")
    if len(party) > MOST_CARRIERS:
        raise Refused(f"Gear can be shared among at most {MOST_CARRIERS} people at a time.")
    return arranging.outermost(source.inventory, stack_ids)


def _in_turn(stacks: Sequence[Stack], party: Sequence[Character]) -> list[Portion]:
    found, first = [], 0
    for stack in stacks:
        each, odd = divmod(stack.quantity, len(party))
        shares = (each + ((place - first) % len(party) < odd) for place in range(len(party)))
        found += [Portion(stack, share, one.id) for share, one in zip(shares, party, strict=True) if share]
        first += odd
    return found


def equally(source: Owner, stack_ids: Sequence[Id], party: Sequence[Character]) -> list[Portion]:
    """The same number of each thing to everyone, whatever they carry. Odd ones go round in turn."""
    return _in_turn(_chosen(source, stack_ids, party), party)


def shared_out(
    game: Game, source: Owner, portions: Sequence[Portion], party: Sequence[Character]
) -> Mapping[str, Owner]:
    """Everyone afterwards, by id. Whoever is sharing out their own gear carries what falls to them."""
    owners: dict[str, Owner] = {each.id: each for each in (*party, source)}
    for stack, quantity, taker in portions:
        if taker != source.id:
            owners[source.id], owners[taker] = hand_over(game, owners[source.id], owners[taker], stack.id, quantity)
    carried = {stack.id for stack in source.inventory.carried}
    kept = [stack for stack, _, taker in portions if taker == source.id and stack.id not in carried]
    giver = owners[source.id]
    return owners | {source.id: giver.having(arranging.put_away(giver.inventory, kept, "carried"))}
