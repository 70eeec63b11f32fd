"""Weapons other than firearms: the roll and the effect of a hand weapon, a grenade or a launcher."""

from collections.abc import Callable
from functools import partial

from haversack.rules.games.twilight import fire
from haversack.rules.games.twilight.model import DIFFICULTIES, Owned, Soldier, TwilightItem
from haversack.rules.games.twilight.skills import Task, task
from haversack.rules.games.twilight.unarmed import MELEE
from haversack.rules.values.amounts import number
from haversack.rules.values.errors import Refused

KINDS = ("melee", "grenade", "launcher")
THROWN, HEAVY = "Thrown Weapon", "Heavy Weapons"


def tasks(soldier: Soldier, item: TwilightItem) -> dict[str, Callable[[], Task]]:
    """By how far each reaches. One may be refused, as beyond Impossible."""
    if item.kind == "melee":
        return {"Blow": partial(task, soldier, MELEE, "Difficult")}
    if item.kind == "grenade":
        throw = 4 * soldier.attributes["STR"]
        levels = {throw: "Difficult", 2 * throw: "Formidable"}
        return {f"{metres} m": partial(task, soldier, THROWN, level) for metres, level in levels.items()}
    return {
        f"{number(int(reach * item.range))} m": partial(task, soldier, HEAVY, DIFFICULTIES[level], firearm=True)
        for reach, level in zip(fire.REACH, fire.QUICK_SHOT, strict=True)
        if level < len(DIFFICULTIES)
    }


def strength_added(soldier: Soldier, item: TwilightItem) -> int:
    return {"none": 0, "half": soldier.attributes["STR"] // 2, "all": soldier.attributes["STR"]}[item.adds_strength]


def damage_words(soldier: Soldier, item: TwilightItem) -> str:
    if item.kind != "melee":
        return f"{item.concussion}d6" if item.concussion else "—"
    added = strength_added(soldier, item)
    return f"{item.damage}d6+{added}" if added else f"{item.damage}d6"


def effect(item: TwilightItem) -> str:
    if item.kind == "melee":
        return f"{item.damage}d6" + {"none": "", "half": " + STR / 2", "all": " + STR"}[item.adds_strength]
    words = [f"concussion {item.concussion} dice"] if item.concussion else []
    words += [f"fragments to {item.burst_radius} m"] if item.burst_radius else []
    return ", ".join(words) or "no blast"


def in_words(soldier: Soldier, stack: Owned) -> tuple[str, str]:
    """Its rolls and what it does, for a sheet."""
    rolls = []
    for reach, attempt in tasks(soldier, stack.item).items():
        try:
            rolls.append(f"{reach}: {attempt().target.text}")
        except Refused:
            continue
    does = damage_words(soldier, stack.item) if stack.item.kind == "melee" else effect(stack.item)
    return ", ".join(rolls), does.capitalize()
