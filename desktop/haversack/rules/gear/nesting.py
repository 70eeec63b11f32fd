"""What may be inside what."""

from collections.abc import Mapping

from haversack.rules.gear.inventory import MOST_DEPTH, STORED, Place
from haversack.rules.gear.stack import Stack
from haversack.rules.values.errors import Refused
from haversack.rules.values.ids import Id


def check_nesting(stacks: Mapping[Id, Stack], places: Mapping[Id, Place]) -> None:
    """Refuse places that name nothing, holders that can't hold, and nesting without end."""
    if not places.keys() <= stacks.keys():
        raise Refused('A place names an "id" that no gear has.')
    for stack_id, place in places.items():
        if place.inside is None:
            continue
        holder, stack = stacks.get(place.inside), stacks[stack_id]
        if holder is None or not holder.can_hold(stack):
            raise Refused(f"{stack.name} can't be inside {holder.name if holder else 'nothing'}: not a container.")
        outer: Id | None = place.inside
        for _ in range(MOST_DEPTH):
            outer = None if outer is None else places.get(outer, STORED).inside
        if outer is not None:
            raise Refused(f"Containers can be nested at most {MOST_DEPTH} deep.")


def crowded(stacks: Mapping[Id, Stack], places: Mapping[Id, Place]) -> dict[Id, str]:
    """Stacks in a holder that is one of several, or on a gun that has its bayonet, each with the reason."""
    found: dict[Id, str] = {}
    fixed: set[Id] = set()
    for stack in stacks.values():
        inside = places.get(stack.id, STORED).inside
        if inside is None:
            continue
        holder = stacks[inside]
        if holder.quantity > 1:
            found[stack.id] = f"{holder.name} has contents, so its quantity must be 1."
        elif not holder.is_container and (stack.quantity > 1 or holder.id in fixed):
            found[stack.id] = f"{holder.name} takes only one bayonet."
        fixed.add(holder.id)
    return found
