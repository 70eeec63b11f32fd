"""Named loadouts over a character's gear, their shopping lists, and kits made from them."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Annotated, Any, Generic

from msgspec.structs import replace

from haversack.rules.characters.character import C, Character, Gear, I, Loadout, Place
from haversack.rules.gear import inventory
from haversack.rules.values.amounts import money
from haversack.rules.values.errors import Refused
from haversack.rules.values.fields import Text, Value, checked
from haversack.rules.values.names import match, quote, unknown, unused
from haversack.rules.values.working import Figure, Step, total


class Kit(Value, Generic[I], frozen=True, kw_only=True):
    """A loadout that any character can take up."""

    name: Annotated[str, Text("Kit name", required=True)]
    gear: tuple[Gear[I], ...] = ()


def named(character: Character[I], name: str) -> Loadout[I]:
    for loadout in character.loadouts:
        if loadout.name == name:
            return loadout
    raise unknown("loadout", name, (loadout.name for loadout in character.loadouts))


def _places(gear: Iterable[Gear[Any]]) -> tuple[Place, ...]:
    return tuple(Place(gear=each.id, use=each.use, inside=each.inside) for each in gear)


def _changed(character: C, which: str, **changes: Any) -> C:
    changed = checked(replace(named(character, which), **changes))
    return replace(character, loadouts=tuple(changed if each.name == which else each for each in character.loadouts))


def _free_name(character: Character[Any], name: str, but: str = "") -> str:
    name = checked(Loadout[Any](name=name)).name
    if match(name, (each.name for each in character.loadouts if each.name != but)):
        raise Refused(f"{character.name} already has a loadout named {quote(name)}.")
    return name


def activate(character: C, name: str) -> C:
    """Gear that a loadout doesn't mention stays at home."""
    if name == character.active_loadout:
        return character
    places = {place.gear: place for place in named(character, name).places}
    holders = {each.id for each in character.gear if each.quantity == 1}
    gear = []
    for each in character.gear:
        place = places.get(each.id, Place(gear=each.id, use="stored"))
        gear.append(replace(each, use=place.use, inside=place.inside if place.inside in holders else None))
    character = _changed(character, character.active_loadout, places=_places(character.gear))
    return replace(_changed(character, name, places=()), gear=tuple(gear), active_loadout=name)


def create(character: C, name: str, copy_of: str | None = None) -> C:
    loadout: Loadout[Any] = Loadout(name=_free_name(character, name))
    character = replace(character, loadouts=(*character.loadouts, loadout))
    if copy_of is None:
        return character
    character = _changed(character, loadout.name, places=_places(activate(character, copy_of).gear))
    return _want_all(character, loadout.name, named(character, copy_of).wanted)


def rename(character: C, old: str, new: str) -> C:
    new = _free_name(character, new, but=old)
    active = new if character.active_loadout == old else character.active_loadout
    return replace(_changed(character, old, name=new), active_loadout=active)


def delete(character: C, name: str) -> C:
    others = [each.name for each in character.loadouts if each.name != name]
    if not others:
        raise Refused("A character needs at least one loadout.")
    if name == character.active_loadout:
        character = activate(character, others[0])
    return replace(character, loadouts=tuple(each for each in character.loadouts if each.name != name))


def place(character: C, name: str, gear_id: int, use: str) -> C:
    """Say where an owned or wanted stack goes in a loadout, active or not."""
    wanted = named(character, name).wanted
    if any(gear.id == gear_id for gear in wanted):
        moved = tuple(replace(gear, use=use, inside=None) if gear.id == gear_id else gear for gear in wanted)
        return _changed(character, name, wanted=moved)
    return activate(inventory.put(activate(character, name), gear_id, use), character.active_loadout)


def pack(character: C, name: str, gear_id: int, holder_id: int) -> C:
    """Put an owned or wanted stack in a container, in a loadout that is active or not."""
    wanted = named(character, name).wanted
    if all(gear.id not in (gear_id, holder_id) for gear in wanted):
        return activate(inventory.pack(activate(character, name), gear_id, holder_id), character.active_loadout)
    ready = as_equipped(character, name)
    gear, holder = ready.owned(gear_id), ready.owned(holder_id)
    if gear not in wanted:
        raise Refused(f"Buy {holder.name} first: what is owned can't go in something that isn't yet.")
    if holder.quantity > 1 or (gear.quantity > 1 and holder.item.kind != "container"):
        raise Refused(f"Split the stack first, so that it is plain which {gear.name} goes with which {holder.name}.")
    inventory.pack(ready, gear_id, holder_id)  # for its refusals
    moved = tuple(replace(each, use="carried", inside=holder_id) if each.id == gear_id else each for each in wanted)
    return _changed(character, name, wanted=moved)


def _want_all(character: C, name: str, gear: Iterable[Gear[Any]]) -> C:
    gear = list(gear)
    ids: dict[int | None, int] = {each.id: number for number, each in enumerate(gear, inventory.next_id(character))}
    added = tuple(checked(replace(each, id=ids[each.id], inside=ids.get(each.inside, each.inside))) for each in gear)
    return _changed(character, name, wanted=named(character, name).wanted + added)


def want(character: C, name: str, gear: Gear[Any]) -> C:
    return _want_all(character, name, [gear])


def unwant(character: C, name: str, gear_id: int) -> C:
    left = (gear for gear in named(character, name).wanted if gear.id != gear_id)
    return _changed(
        character, name, wanted=tuple(replace(gear, inside=None) if gear.inside == gear_id else gear for gear in left)
    )


def as_equipped(character: C, name: str) -> C:
    """The character as they would be in a loadout, with its shopping done and nothing paid."""
    character = activate(character, name)
    wanted = named(character, name).wanted
    return replace(_changed(character, name, wanted=()), gear=character.gear + wanted)


def shopping_total(character: Character[Any], name: str) -> Figure:
    steps = []
    for gear in named(character, name).wanted:
        steps.append(Step(gear.label, gear.cost))
        if inventory.load_cost(gear):
            steps.append(Step(f"Shots for {gear.name}", inventory.load_cost(gear)))
    return total("To buy", steps, money)


def buy_all(character: C, name: str, unit: str) -> C:
    """Buy a loadout's shopping list. In the other loadouts the new gear is stored."""
    wanted = named(character, name).wanted
    if not wanted:
        raise Refused(f"There is nothing to buy for {quote(name)}.")
    inventory.record(character, -Fraction(shopping_total(character, name).value), "")
    bought = as_equipped(character, name)
    for gear in wanted:
        bought = inventory.pay_for(bought, gear, unit)
    return activate(bought, character.active_loadout)


def as_kit(character: Character[I], name: str, kit_name: str) -> Kit[I]:
    gear = [
        replace(each, wear=0, broken=False, ammunition=None, spent=each.item.shots if each.item.calibre else 0)
        for each in as_equipped(character, name).carried()
    ]
    if not gear:
        raise Refused(f"{quote(name)} has nothing in it to save.")
    return checked(Kit(name=kit_name, gear=tuple(gear)))


def from_plan(character: C, name: str, gear: Iterable[Gear[Any]]) -> C:
    """A new last loadout of loose items."""
    numbered = tuple(replace(each, id=number) for number, each in enumerate(gear, 1))
    return from_kit(character, Kit(name=name[:190], gear=numbered))[0]


def from_kit(character: C, kit: Kit[Any]) -> tuple[C, str]:
    """A new loadout and its name. It uses what is already owned, and lists the rest to buy."""
    name = unused(kit.name, (each.name for each in character.loadouts))
    active = character.active_loadout
    character = activate(create(character, name), name)
    ids: dict[int | None, int] = {}
    taken: set[int] = set()
    for gear in kit.gear:
        inside = ids.get(gear.inside)
        owned = next((each for each in character.gear if each.id not in taken and _alike(each, gear)), None)
        missing = gear.quantity
        if owned:
            share = min(owned.quantity, gear.quantity)
            missing -= share
            # Owned gear can't sit in a container that isn't bought yet.
            holder = inside if inside in taken else None
            character = inventory.split(character, owned.id, share)
            character = inventory.update(character, owned.id, use=gear.use, inside=holder)
            taken.add(owned.id)
            ids[gear.id] = owned.id
        if missing:
            ids[gear.id] = inventory.next_id(character)
            character = want(character, name, replace(gear, id=-1, quantity=missing, inside=inside))
    return activate(character, active), name


def _alike(owned: Gear[Any], wanted: Gear[Any]) -> bool:
    same_build = (owned.item.name, owned.lighten, owned.unit_cost) == (
        wanted.item.name,
        wanted.lighten,
        wanted.unit_cost,
    )
    return same_build and not owned.broken and owned.wear == wanted.wear
