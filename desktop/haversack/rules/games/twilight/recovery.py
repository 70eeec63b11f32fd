"""What a night does: eating, fatigue and healing."""

from collections.abc import Iterable
from fractions import Fraction
from math import ceil
from typing import cast

from msgspec.structs import replace

from haversack.rules.characters.owner import O
from haversack.rules.games.twilight import body
from haversack.rules.games.twilight.model import RefereeRules, Soldier, TwilightItem
from haversack.rules.gear import arranging
from haversack.rules.values.amounts import number

_MOST_FATIGUE = 999


def eaten_from(owner: O, hunger: Fraction) -> tuple[O, Fraction, list[str]]:
    """What is left, the share of a day's food that is still wanted, and what went. The worst keeper goes first."""
    eaten = []
    for gear in sorted(owner.inventory.stacks, key=lambda gear: -cast(TwilightItem, gear.item).daily_ration):
        if hunger > 0 and (share := gear.item.days_of_food):
            portions = min(gear.quantity, ceil(hunger / share))
            owner = owner.having(arranging.remove(owner.inventory, gear.id, portions))
            hunger -= portions * share
            eaten.append(f"{number(portions * (gear.item.weight or 0))} kg of {gear.name}")
    return owner, hunger, eaten


def rested(soldier: Soldier, slept: int | None, is_fed: bool, rules: RefereeRules) -> Soldier:
    """`slept` is in periods, or None with no routine. Only food removes the fatigue that came of hunger."""
    tired = soldier.fatigue - soldier.hunger
    if slept is not None:
        tired = max(0, tired - max(0, slept - rules.sleep_needed)) if slept else tired + 1
    hunger = min(_MOST_FATIGUE, max(0, soldier.hunger + (-1 if is_fed else 1)))
    return replace(soldier, hunger=hunger, fatigue=min(_MOST_FATIGUE, tired + hunger))


def healed(soldier: Soldier, places: Iterable[str], days: int, rules: RefereeRules) -> Soldier:
    """Each location mends by itself, a level at a time. Its damage falls to the top of the new level."""
    damage, healing = dict(soldier.damage), dict(soldier.healing)
    needed = (rules.scratch_days, rules.slight_days, rules.serious_days, rules.critical_days)
    for place in places:
        level = body.wound(soldier, place, rules)
        healing[place] = healing.get(place, 0) + days
        if healing[place] >= needed[level - 1]:
            del healing[place], damage[place]
            if level >= body.SERIOUS:
                damage[place] = body.wound_limits(soldier, place, rules)[level - 1]
    treated = tuple(each for each in soldier.treated if damage.get(each) == soldier.damage[each])
    return replace(soldier, damage=damage, healing=healing, treated=treated)
