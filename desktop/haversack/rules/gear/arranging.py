"""Adding, moving and removing stacks. Each change gives back a new inventory, or refuses.

Moves are made in the active loadout. The other loadouts keep the same things in the same places.
"""

from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from haversack.rules.gear.inventory import CARRIED, MOST_DEPTH, MOST_STACKS, STORED, Inventory, Loadout, Place, Use
from haversack.rules.gear.item import I
from haversack.rules.gear.stack import MOST_QUANTITY, Stack
from haversack.rules.values.amounts import number
from haversack.rules.values.errors import Refused
from haversack.rules.values.fields import checked
from haversack.rules.values.ids import Id, new_id
from haversack.rules.values.names import quote


def _with_stacks(inventory: Inventory[I], added: Sequence[Stack]) -> Inventory[I]:
    if len(inventory.stacks) + len(added) > MOST_STACKS:
        raise Refused(f"An inventory holds at most {number(MOST_STACKS)} different things.")
    return replace(inventory, stacks=(*inventory.stacks, *added))


def _placed(inventory: Inventory[I], places: Mapping[Id, Place]) -> Inventory[I]:
    return inventory.with_loadout(inventory.active.moved(places))


def _with_stack(inventory: Inventory[I], changed: Stack) -> Inventory[I]:
    old = inventory.stack(changed.id)
    return replace(inventory, stacks=tuple(changed if stack is old else stack for stack in inventory.stacks))


def _where(inventory: Inventory, loadout: Loadout) -> str:
    return "" if loadout.id == inventory.active_id else f" in the loadout {quote(loadout.name)}"


def update(inventory: Inventory[I], changed: Stack) -> Inventory[I]:
    """Replace the stack that has this one's id."""
    changed = checked(changed)
    if changed.quantity > inventory.stack(changed.id).quantity:
        for loadout in inventory.loadouts:
            if loadout.held_by(changed.id):
                raise Refused(
                    f"{changed.name} has things in it{_where(inventory, loadout)}, so its quantity must be 1."
                )
            inside = loadout.place(changed.id).inside
            if inside is not None and not inventory.stack(inside).is_container:
                raise Refused(f"{inventory.stack(inside).name} takes only one bayonet{_where(inventory, loadout)}.")
    return _with_stack(inventory, changed)


def refigure(inventory: Inventory[I], changed: Stack) -> Inventory[I]:
    """Change a stack's own figures. If it can no longer hold things or be held, they come apart in every loadout."""
    inventory = update(inventory, changed)

    def come_apart(loadout: Loadout[I]) -> Loadout[I]:
        stacks = {**inventory.by_id, **{stack.id: stack for stack in loadout.wanted}}
        inner = ((stack_id, place.inside) for stack_id, place in loadout.places.items() if place.inside is not None)
        return loadout.moved({each: CARRIED for each, holder in inner if not stacks[holder].can_hold(stacks[each])})

    return replace(inventory, loadouts=tuple(map(come_apart, inventory.loadouts)))


def _twin(inventory: Inventory[I], stack: Stack) -> Stack[I] | None:
    """A stack that this one can join: the same thing, in the same place in every loadout."""
    if inventory.place(stack).use in ("wielded", "worn") or stack.is_container:
        return None
    for other in inventory.stacks:
        if other.item.name != stack.item.name or other.id == stack.id:
            continue
        if (
            other != replace(stack, id=other.id, quantity=other.quantity)
            or other.quantity + stack.quantity > MOST_QUANTITY
        ):
            continue
        if all(_side_by_side(loadout, stack.id, other.id) for loadout in inventory.loadouts):
            return other
    return None


def _side_by_side(loadout: Loadout, one: Id, other: Id) -> bool:
    return loadout.place(one) == loadout.place(other) and not loadout.held_by(one) and not loadout.held_by(other)


def _joined(inventory: Inventory[I], kept: Stack, gone: Stack) -> Inventory[I]:
    inventory = remove(inventory, gone.id, gone.quantity)
    return _with_stack(inventory, replace(kept, quantity=kept.quantity + gone.quantity))


def add_apart(inventory: Inventory[I], stacks: Sequence[Stack], places: Mapping[Id, Place]) -> Inventory[I]:
    """Add stacks under new ids, joining none. `places` is by their old ids, and they may be inside each other."""
    fresh, places = with_new_ids(stacks, places)
    return _placed(_with_stacks(inventory, [checked(stack) for stack in fresh]), places)


def with_new_ids(stacks: Sequence[Stack[I]], places: Mapping[Id, Place]) -> tuple[list[Stack[I]], dict[Id, Place]]:
    """Copies of some stacks and their places. A holder that isn't among them keeps its id."""
    ids = {stack.id: new_id() for stack in stacks}
    moved = {}
    for stack in stacks:
        place = places.get(stack.id, STORED)
        moved[ids[stack.id]] = place if place.inside is None else Place(inside=ids.get(place.inside, place.inside))
    return [replace(stack, id=ids[stack.id]) for stack in stacks], moved


def add(inventory: Inventory[I], stack: Stack, use: Use = "carried") -> Inventory[I]:
    """It joins a stack of the same if it can. The other loadouts have it stored."""
    stack = checked(replace(stack, id=new_id()))
    placed = _placed(inventory, {stack.id: Place(use=use)})
    if twin := _twin(placed, stack):
        return _with_stack(inventory, replace(twin, quantity=twin.quantity + stack.quantity))
    return _with_stacks(placed, [stack])


def check_share(stack: Stack, quantity: int) -> None:
    if not 1 <= quantity <= stack.quantity:
        raise Refused(f"The quantity must be from 1 to {number(stack.quantity)}, the number of {stack.name} owned.")


def split(inventory: Inventory[I], stack_id: Id, quantity: int) -> Inventory[I]:
    """Leave `quantity` under this id and put the rest in a new stack, in the same place in every loadout."""
    stack = inventory.stack(stack_id)
    check_share(stack, quantity)
    if quantity == stack.quantity:
        return inventory
    rest = replace(stack, id=new_id(), quantity=stack.quantity - quantity)
    inventory = _with_stacks(_with_stack(inventory, replace(stack, quantity=quantity)), [rest])
    loadouts = tuple(loadout.moved({rest.id: loadout.place(stack_id)}) for loadout in inventory.loadouts)
    return replace(inventory, loadouts=loadouts)


def spilled(loadout: Loadout[I], stack_id: Id) -> Loadout[I]:
    """Without a stack's place. What was inside it falls out to where it was."""
    place = loadout.place(stack_id)
    falls_to = place if place == STORED else Place(inside=place.inside)
    return loadout.moved(dict.fromkeys(loadout.held_by(stack_id), falls_to) | {stack_id: STORED})


def remove(inventory: Inventory[I], stack_id: Id, quantity: int) -> Inventory[I]:
    stack = inventory.stack(stack_id)
    check_share(stack, quantity)
    if quantity < stack.quantity:
        return _with_stack(inventory, replace(stack, quantity=stack.quantity - quantity))
    return replace(
        inventory,
        stacks=tuple(each for each in inventory.stacks if each is not stack),
        loadouts=tuple(spilled(loadout, stack_id) for loadout in inventory.loadouts),
    )


def transfer(
    source: Inventory[I], target: Inventory[I], stack_id: Id, quantity: int
) -> tuple[Inventory[I], Inventory[I]]:
    """Move some of a stack to another inventory. A container goes with everything in it."""
    stack = source.stack(stack_id)
    check_share(stack, quantity)
    moved, contents = replace(stack, quantity=quantity), [each for _, each in source.tree(stack_id)]
    if contents:
        target = add_apart(target, [moved, *contents], source.active.places | {stack_id: CARRIED})
    else:
        target = add(target, moved)
    for each in reversed(contents):
        source = remove(source, each.id, each.quantity)
    return remove(source, stack_id, quantity), target


def _moved(inventory: Inventory[I], stack_id: Id, place: Place) -> Inventory[I]:
    stack = inventory.stack(stack_id)
    inventory = _placed(inventory, {stack_id: place})
    holder = inventory.holder(stack)
    twin = _twin(inventory, stack) if holder is None or holder.is_container else None
    return _joined(inventory, stack, twin) if twin else inventory


def put(inventory: Inventory[I], stack_id: Id, use: Use) -> Inventory[I]:
    """Wield, wear, carry or store a stack. Only one of a stack is wielded or worn."""
    if use in ("wielded", "worn"):
        inventory = split(inventory, stack_id, 1)
    return _moved(inventory, stack_id, Place(use=use))


def put_away(inventory: Inventory[I], stacks: Iterable[Stack], use: Use) -> Inventory[I]:
    """Take stacks out of use, joining none, so that each keeps its id."""
    return _placed(inventory, {stack.id: Place(use=use) for stack in stacks})


def check_fits(inventory: Inventory, stack: Stack, holder: Stack) -> None:
    """Refuse to put a stack in a container, or on a gun, that can't take it."""
    within = list(inventory.tree(stack.id))
    if holder.id == stack.id or any(each.id == holder.id for _, each in within):
        raise Refused(f"{stack.name} can't go inside itself.")
    if not holder.can_hold(stack):
        raise Refused(f"{holder.name} isn't a container, so {stack.name} can't go in it.")
    depth = next(depth for depth, each in inventory.tree() if each.id == holder.id)
    if depth + 1 + max((inner + 1 for inner, _ in within), default=0) > MOST_DEPTH:
        raise Refused(f"Containers can be nested at most {MOST_DEPTH} deep.")
    if not holder.is_container:
        for other in inventory.active.held_by(holder.id):
            if other != stack.id:
                where = "fixed" if other in inventory.by_id else "on the shopping list"
                raise Refused(f"{holder.name} already has a bayonet {where}.")


def pack(inventory: Inventory[I], stack_id: Id, holder_id: Id) -> Inventory[I]:
    """Put a stack in a container, or fix a bayonet to a gun."""
    holder = inventory.stack(holder_id)
    check_fits(inventory, inventory.stack(stack_id), holder)
    if not holder.is_container:
        inventory = split(inventory, stack_id, 1)
    return _moved(split(inventory, holder_id, 1), stack_id, Place(inside=holder_id))
