"""Changes to what a character owns. Each gives back a new character, or refuses."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from msgspec.structs import replace

from haversack.rules.characters.character import MOST_DEPTH, MOST_GEAR, MOST_QUANTITY, C, Character, Entry, Gear
from haversack.rules.values.amounts import exact_sum, money, number
from haversack.rules.values.errors import Refused
from haversack.rules.values.fields import checked
from haversack.rules.values.names import counted, match


def record(character: C, amount: Fraction, what: str) -> C:
    """Every change of money is a ledger entry, so the ledger can't disagree with the balance."""
    if amount < 0 and character.money + amount < 0:
        raise Refused(
            f"{character.name} has {money(character.money)} and this costs {money(-amount)}: "
            f"{money(-amount - character.money)} short."
        )
    return replace(character, ledger=(*character.ledger, checked(Entry(amount=amount, what=what[:1000]))))


def next_id(character: Character[Any]) -> int:
    wanted = (gear for loadout in character.loadouts for gear in loadout.wanted)
    return 1 + max((gear.id for gear in (*character.gear, *wanted)), default=0)


def update(character: C, gear_id: int, **changes: Any) -> C:
    changed = checked(replace(character.owned(gear_id), **changes))
    if changed.quantity > 1 and character.contents(gear_id):
        raise Refused(f"{changed.name} has things in it, so its quantity must be 1.")
    if changed.quantity > 1 and changed.inside and character.owned(changed.inside).item.kind != "container":
        raise Refused(f"{character.owned(changed.inside).name} takes only one bayonet.")
    return replace(character, gear=tuple(changed if gear.id == gear_id else gear for gear in character.gear))


def refigure(character: C, gear_id: int, **changes: Any) -> C:
    """Change a stack's own figures. If it can no longer hold things or be held, they come apart in every loadout."""
    character = update(character, gear_id, **changes)
    stacks = {gear.id: gear for gear in character.gear}

    def settled(each: Any, gear: Gear[Any]) -> Any:
        holder = stacks.get(each.inside)
        return replace(each, inside=None) if holder and not can_hold(holder, gear) else each

    loadouts = tuple(
        replace(
            loadout,
            places=tuple(settled(place, stacks[place.gear]) for place in loadout.places),
            wanted=tuple(settled(gear, gear) for gear in loadout.wanted),
        )
        for loadout in character.loadouts
    )
    return replace(character, gear=tuple(settled(gear, gear) for gear in character.gear), loadouts=loadouts)


def append(character: C, gear: Gear[Any]) -> C:
    if len(character.gear) >= MOST_GEAR:
        raise Refused(f"A character can own at most {MOST_GEAR:,} different things.")
    return replace(character, gear=(*character.gear, checked(gear)))


def _twin(character: Character[Any], gear: Gear[Any]) -> Gear[Any] | None:
    """A stack that this one can join."""
    if gear.use in ("wielded", "worn") or gear.item.kind == "container":
        return None
    for other in character.gear:
        if other.id != gear.id and other == replace(gear, id=other.id, quantity=other.quantity):
            fits = other.quantity + gear.quantity <= MOST_QUANTITY
            if fits and not character.contents(other.id):
                return other
    return None


def add(character: C, gear: Gear[Any]) -> C:
    gear = checked(replace(gear, id=next_id(character)))
    if twin := _twin(character, gear):
        return update(character, twin.id, quantity=twin.quantity + gear.quantity)
    return append(character, gear)


def options(gear: Gear[Any], unit: str) -> list[str]:
    words = [gear.material] if gear.material else []
    if gear.tech_level not in (None, gear.item.tech_level):
        words.append(f"tech level {gear.tech_level}")
    if gear.lighten:
        words.append(f"lightened {gear.lighten} {unit}")
    return words


def described(gear: Gear[Any], unit: str) -> str:
    words = options(gear, unit)
    return f"{gear.label} ({', '.join(words)})" if words else gear.label


def load_cost(gear: Gear[Any]) -> Fraction:
    """What the shots in a new gun cost."""
    cost: Fraction = gear.quantity * gear.rounds * (gear.item.shot_cost or Fraction(0))
    return cost


def pay_for(character: C, gear: Gear[Any], unit: str) -> C:
    checked(gear)
    if gear.item.cost is None:
        raise Refused(f"{gear.name} has no price. Receive it free, or give it a price in the catalog.")
    record(character, -gear.cost - load_cost(gear), "")
    character = record(character, -gear.cost, f"Bought {described(gear, unit)}")
    if load_cost(gear):
        character = record(character, -load_cost(gear), f"Bought {gear.quantity * gear.rounds} shots for {gear.name}")
    return character


def buy(character: C, gear: Gear[Any], unit: str) -> C:
    return add(pay_for(character, gear, unit), gear)


def receive(character: C, gear: Gear[Any], unit: str) -> C:
    return record(add(character, gear), Fraction(0), f"Received {described(gear, unit)}")


def receive_all(character: C, stacks: Sequence[Gear[Any]], source: str) -> C:
    """Stacks that refer to each other by id, as in an inventory from a file."""
    ids: dict[int | None, int] = {each.id: number for number, each in enumerate(stacks, next_id(character))}
    for each in stacks:
        character = append(character, replace(each, id=ids[each.id], inside=ids.get(each.inside)))
    return record(character, Fraction(0), f"Received {counted(len(stacks), 'item')} from {source}")


def _check_share(gear: Gear[Any], quantity: int) -> None:
    if not 1 <= quantity <= gear.quantity:
        raise Refused(f"The quantity must be from 1 to {gear.quantity:,}, the number of {gear.name} owned.")


def split(character: C, gear_id: int, quantity: int) -> C:
    """Leave `quantity` under this id and put the rest in a new stack, in the same place in every loadout."""
    gear = character.owned(gear_id)
    _check_share(gear, quantity)
    if quantity == gear.quantity:
        return character
    rest = replace(gear, id=next_id(character), quantity=gear.quantity - quantity)
    loadouts = tuple(
        replace(each, places=each.places + tuple(replace(p, gear=rest.id) for p in each.places if p.gear == gear_id))
        for each in character.loadouts
    )
    return replace(append(update(character, gear_id, quantity=quantity), rest), loadouts=loadouts)


def _without(stacks: Iterable[Any], gone: Any, key: str) -> tuple[Any, ...]:
    """Drop a stack or a place. What was inside it falls out to where it was."""
    use = "stored" if gone.use == "stored" else "carried"
    gone_id = getattr(gone, key)
    return tuple(
        replace(each, inside=gone.inside, use=use) if each.inside == gone_id else each
        for each in stacks
        if getattr(each, key) != gone_id
    )


def remove(character: C, gear_id: int, quantity: int) -> C:
    gear = character.owned(gear_id)
    _check_share(gear, quantity)
    if quantity < gear.quantity:
        return update(character, gear_id, quantity=gear.quantity - quantity)
    loadouts = []
    for loadout in character.loadouts:
        place = next((place for place in loadout.places if place.gear == gear_id), None)
        places = _without(loadout.places, place, "gear") if place else loadout.places
        wanted = tuple(replace(each, inside=None) if each.inside == gear_id else each for each in loadout.wanted)
        loadouts.append(replace(loadout, places=places, wanted=wanted))
    return replace(character, gear=_without(character.gear, gear, "id"), loadouts=tuple(loadouts))


def sale_value(gear: Gear[Any], quantity: int, rate: Fraction | int) -> Fraction:
    if rate < 0:
        raise Refused("The selling rate can't be negative.")
    return gear.unit_cost * quantity * rate / 100


def sell(character: C, gear_id: int, quantity: int, rate: Fraction | int, unit: str) -> C:
    gear = character.owned(gear_id)
    what = f"Sold {described(replace(gear, quantity=quantity), unit)} at {number(rate)}%"
    return record(remove(character, gear_id, quantity), sale_value(gear, quantity, rate), what)


def discard(character: C, gear_id: int, quantity: int, unit: str) -> C:
    what = f"Discarded {described(replace(character.owned(gear_id), quantity=quantity), unit)}"
    return record(remove(character, gear_id, quantity), Fraction(0), what)


def give(giver: C, taker: C, gear_id: int, quantity: int, unit: str) -> tuple[C, C]:
    """A container goes with everything in it."""
    gear = giver.owned(gear_id)
    _check_share(gear, quantity)
    given = replace(gear, quantity=quantity, use="carried", inside=None)
    contents = [each for _, each in giver.tree(gear_id)]
    if contents:
        ids = {each.id: number for number, each in enumerate((given, *contents), next_id(taker))}
        for each in (given, *contents):
            taker = append(taker, replace(each, id=ids[each.id], inside=ids.get(each.inside or 0)))
    else:
        taker = add(taker, given)
    for each in reversed(contents):
        giver = remove(giver, each.id, each.quantity)
    what = described(given, unit) + (" with its contents" if contents else "")
    return (
        record(remove(giver, gear_id, quantity), Fraction(0), f"Gave {what} to {taker.name}"),
        record(taker, Fraction(0), f"Received {what} from {giver.name}"),
    )


def can_hold(holder: Gear[Any], gear: Gear[Any]) -> bool:
    return holder.item.kind == "container" or match(holder.item.name, gear.item.fixes_to) is not None


def put(character: C, gear_id: int, use: str) -> C:
    """Wield, wear, carry or store a stack. Only one of a stack is wielded or worn."""
    if use in ("wielded", "worn"):
        character = split(character, gear_id, 1)
    return _gathered(update(character, gear_id, use=use, inside=None), gear_id)


def pack(character: C, gear_id: int, holder_id: int) -> C:
    """Put a stack in a container, or fix a bayonet to a gun."""
    gear, holder = character.owned(gear_id), character.owned(holder_id)
    within = list(character.tree(gear_id))
    if holder_id == gear_id or any(each.id == holder_id for _, each in within):
        raise Refused(f"{gear.name} can't go inside itself.")
    if not can_hold(holder, gear):
        raise Refused(f"{holder.name} isn't a container, so {gear.name} can't go in it.")
    depth = next(depth for depth, each in character.tree() if each.id == holder_id)
    if depth + 1 + max((inner + 1 for inner, _ in within), default=0) > MOST_DEPTH:
        raise Refused(f"Containers can be nested at most {MOST_DEPTH} deep.")
    if holder.item.kind != "container":
        if any(each.id != gear_id for each in character.contents(holder_id)):
            raise Refused(f"{holder.name} already has a bayonet fixed.")
        character = split(character, gear_id, 1)
    character = update(split(character, holder_id, 1), gear_id, use="carried", inside=holder_id)
    return _gathered(character, gear_id)


def _gathered(character: C, gear_id: int) -> C:
    """Join a moved stack to its twin, unless some loadout keeps the two apart."""
    gear = character.owned(gear_id)
    twin = None if character.contents(gear_id) else _twin(character, gear)
    if twin is None:
        return character
    for loadout in character.loadouts:
        places = {place.gear: (place.use, place.inside) for place in loadout.places}
        holds = any(place.inside in (gear_id, twin.id) for place in loadout.places)
        if holds or places.get(gear_id) != places.get(twin.id):
            return character
    character = remove(character, twin.id, twin.quantity)
    return update(character, gear_id, quantity=gear.quantity + twin.quantity)


def contents_weight(character: Character[Any], gear_id: int) -> Fraction:
    return exact_sum(gear.weight for _, gear in character.tree(gear_id))
