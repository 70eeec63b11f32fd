"""Making a character: dice, background, terms, and sheets from other editions."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from haversack.rules.chance.dice import D6, Dice
from haversack.rules.chance.throws import Thrower
from haversack.rules.characters import trade
from haversack.rules.games.twilight.model import ATTRIBUTES, RefereeRules, Soldier, Term
from haversack.rules.games.twilight.skills import HIGHEST, SKILLS
from haversack.rules.values.errors import Refused, about
from haversack.rules.values.fields import Whole, checked, checked_levels
from haversack.rules.values.names import fold, match, quote

BACKGROUND_SKILLS, BACKGROUND_LEVEL = 4, 2
EDITIONS = {"2.2": "Version 2.2", "2.0": "Version 2.0", "1": "First edition"}


def roll_attributes(soldier: Soldier, dice: Thrower) -> Soldier:
    def one(name: str) -> int:
        return dice.roll(f"{soldier.name}'s {name}", Dice(2, 6, -2)) or one(name)

    return replace(soldier, attributes={name: one(name) for name in ATTRIBUTES}, rolled=True)


def roll_initiative(soldier: Soldier, dice: Thrower) -> Soldier:
    roll = dice.roll(f"{soldier.name}'s initiative", D6)
    by_service = {"regular": roll, "reservist": (roll + 1) // 2, "other": roll // 2}
    return replace(soldier, initiative=max(1, by_service[soldier.service]))


def _gained(soldier: Soldier, levels: Mapping[str, int], way: int) -> Soldier:
    skills = dict(soldier.skills)
    for skill, gain in levels.items():
        level = skills.get(skill, 0) + way * gain
        if level > HIGHEST:
            raise Refused(f"That would take {skill} to {level}, and {HIGHEST} is the most.")
        skills[skill] = level
        if way < 0 and (level < 0 or (level == 0 and gain)):
            del skills[skill]
    return replace(soldier, skills=skills)


def set_background(soldier: Soldier, skills: Sequence[str]) -> Soldier:
    if len(skills) > BACKGROUND_SKILLS or len(set(skills)) < len(skills):
        raise Refused(f"Choose up to {BACKGROUND_SKILLS} different background skills.")
    soldier = _gained(soldier, dict.fromkeys(soldier.background, BACKGROUND_LEVEL), -1)
    return replace(_gained(soldier, dict.fromkeys(skills, BACKGROUND_LEVEL), 1), background=tuple(skills))


def add_term(soldier: Soldier, term: Term, rules: RefereeRules) -> Soldier:
    skills = checked_levels("skill", term.skills, (*soldier.skills, *SKILLS), 0, HIGHEST)
    term = checked(replace(term, skills=skills, pay=rules.term_pay * (2 if term.officer else 1)))
    soldier = replace(_gained(soldier, term.skills, 1), terms=(*soldier.terms, term))
    return trade.add_to_ledger(soldier, term.pay, f"Pay for a term: {term.name}")


def remove_term(soldier: Soldier, index: int, term: Term) -> Soldier:
    if soldier.terms[index : index + 1] != (term,):
        raise Refused(f"{soldier.name}'s terms have just changed. Choose the term again.")
    with about("The term's pay must be given back"):
        soldier = trade.add_to_ledger(soldier, -term.pay, f"Pay given back: {term.name}")
    return replace(_gained(soldier, term.skills, -1), terms=soldier.terms[:index] + soldier.terms[index + 1 :])


class Converted(NamedTuple):
    name: str
    level: int
    origin: str  # what the old sheet said


def read_levels(text: str) -> list[tuple[str, int]]:
    """Lines such as "Autogun 3" or "Forage: 45%"."""
    found = []
    for line in filter(str.strip, re.split(r"[\n;]", text)):
        parts = re.fullmatch(r"(.*?[^\s\d:=,-])[\s:=,]*(\d{1,3})\s*%?", line.strip()[:200])
        if not parts:
            raise Refused(f'{quote(line.strip())} needs a name and then a level, like "Mechanic 3".')
        found.append((" ".join(parts[1].split()), int(parts[2])))
    return found


def _scaled(name: str, value: int, divisor: int, low: int, high: int) -> int:
    with about(name):
        Whole("", low, high).checked(value)
    return min(HIGHEST, max(low, (2 * value + divisor) // (2 * divisor)))


def _counterparts(skill: str, rules: RefereeRules) -> list[str]:
    def words(name: str) -> list[str]:
        return re.findall(r"\w+", fold(name))

    for name in (skill, re.split(r"[(:]", skill)[0]):  # a speciality falls back to its skill
        if found := [new for old, new in rules.conversions if words(old) == words(name)]:
            return found
    return [skill]


def convert(
    edition: str, attributes: Mapping[str, int], skills: Sequence[tuple[str, int]], rules: RefereeRules
) -> list[Converted]:
    """The six attributes, then the skills. No skill is dropped; where several merge, the highest stands."""
    first = edition == "1"
    lines = [
        Converted(
            name, _scaled(name, old, rules.attribute_divisor if first else 1, 1, 20 if first else 10), f"{name} {old}"
        )
        for name, old in attributes.items()
    ]
    merged: dict[str, Converted] = {}
    for skill, old in skills:
        level = _scaled(skill, old, rules.skill_divisor if first else 1, 0, 100 if first else HIGHEST)
        for name in _counterparts(skill, rules) if edition == "2.2" else [skill]:
            name, origin = match(name, (*SKILLS, *merged)) or name, f"{skill} {old}{'%' if first else ''}"
            if name in merged:
                merged[name] = Converted(name, max(level, merged[name].level), f"{merged[name].origin}, {origin}")
            else:
                merged[name] = Converted(name, level, origin)
    return [*lines, *merged.values()]
