"""Encumbrance, move, initiative, and the rules about what goes together."""

from bisect import bisect_left
from collections import Counter
from fractions import Fraction

from haversack.rules.games.car_wars.arms import MARTIAL_INITIATIVE, Arm, armor_of, main_arm, shield_of
from haversack.rules.games.car_wars.model import (
    ARMORS,
    MARTIAL_ARTS,
    NO_SKILL,
    CarWarsItem,
    HouseRules,
    Owned,
    Pedestrian,
)
from haversack.rules.games.car_wars.skills import SKILLS, points_spent, skill_step
from haversack.rules.interface.game import AnyGame
from haversack.rules.reports.carrying import hand_problems, how_many, overfull, problem, remarks, totals
from haversack.rules.values.amounts import ZERO, exact_sum, number, signed
from haversack.rules.values.blocks import Gauge, Load, Problem
from haversack.rules.values.names import listed, near_misses
from haversack.rules.values.working import Amount, Figure, Step, in_unit, stated, total

WEIGHT_BANDS = (20, 40, 60, 120, 200)
GE_LIMIT, BULKY_GE_LIMIT, SLOWING_GE = 6, 5, 5
BASE_MOVE, FASTEST, SPRINT = 5, 10, 2


def weight_level(weight: Amount) -> int:
    return min(4, bisect_left(WEIGHT_BANDS, weight))


def ge_limit(armor: CarWarsItem | None) -> int:
    return BULKY_GE_LIMIT if armor and armor.bulky else GE_LIMIT


def burden(weight: Amount, ge: Amount, rules: HouseRules) -> int:
    """What encumbrance adds to initiative."""
    if rules.encumbrance == "ge":
        return -2 if ge >= SLOWING_GE else 0
    return -weight_level(weight)


def own_ge(item: CarWarsItem, use: str) -> Fraction:
    if use == "worn" and item.worn_ge is not None:
        return item.worn_ge
    return ZERO if use == "worn" and item.kind in ARMORS else item.ge


def contents_ge(character: Pedestrian, holder: Owned) -> Fraction:
    """A pack inside another saves nothing, so its contents count too. A fixed bayonet never does."""
    return exact_sum(
        gear.item.ge * gear.quantity + (contents_ge(character, gear) if gear.item.kind == "container" else 0)
        for gear in character.contents(holder.id)
    )


def unpocketed(character: Pedestrian, vest: Owned) -> list[tuple[Owned, int]]:
    """What is in a vest and has no pocket, and how many of each."""
    free = Counter(vest.item.pockets)
    extra = []
    for gear in character.contents(vest.id):
        fitted = min(gear.quantity, free[gear.item.pocket])
        free[gear.item.pocket] -= fitted
        if fitted < gear.quantity:
            extra.append((gear, gear.quantity - fitted))
    return extra


def ge_by_stack(character: Pedestrian) -> dict[int, Fraction]:
    """What each carried stack adds to the GE total. A pack answers for its contents, and a fixed bayonet is free."""
    found = {}
    for gear in character.gear:
        if gear.inside is not None or gear.use == "stored":
            continue
        ge = own_ge(gear.item, gear.use) * gear.quantity
        if gear.item.pockets and gear.use != "worn":
            ge += contents_ge(character, gear)
        elif gear.item.pockets:
            ge += exact_sum(each.item.ge * extra for each, extra in unpocketed(character, gear))
        elif gear.item.kind == "container":
            ge += max(ZERO, contents_ge(character, gear) - (gear.item.capacity or 0))
        found[gear.id] = ge
    return found


def ge_total(character: Pedestrian) -> Figure:
    by_stack = ge_by_stack(character)
    steps = (Step(gear.label, by_stack[gear.id]) for gear in character.gear if by_stack.get(gear.id))
    return total("Bulk", steps, in_unit("GE"))


def weapon_initiative(character: Pedestrian, arm: Arm) -> list[Step]:
    steps = [Step(arm.item.name, arm.item.initiative if arm.melee else 0)]
    if arm.bare and MARTIAL_ARTS in character.skills:
        steps = [Step("Bare hands with Martial Arts", arm.item.initiative + MARTIAL_INITIATIVE)]
    return steps if arm.skill == NO_SKILL else [*steps, skill_step(character, arm.skill)]


def initiative(
    character: Pedestrian, arm: Arm, rules: HouseRules, carrying: tuple[Amount, Amount] | None = None
) -> Figure:
    """`carrying` is the weight and GE, for a caller that has them already."""
    weight, ge = carrying or carried_amounts(character)
    steps = weapon_initiative(character, arm)
    if penalty := burden(weight, ge, rules):
        carried = f"{number(ge)} GE" if rules.encumbrance == "ge" else f"{number(weight)} lb"
        steps.append(Step(f"Carrying {carried}", penalty))
    if shield_of(character):
        steps.append(Step("Using a shield", -1))
    if not arm.melee:
        steps.append(Step("Missiles act before all melee weapons"))
    return total("Initiative", steps)


def carried_amounts(character: Pedestrian) -> tuple[Fraction, Fraction]:
    return exact_sum(gear.weight for gear in character.carried()), exact_sum(ge_by_stack(character).values())


def move(character: Pedestrian, weight: Amount, rules: HouseRules) -> Figure:
    steps = [Step("On foot", BASE_MOVE)]
    if running := character.skills.get("Running"):
        steps.append(Step(f"Running {running}", running))
    if rules.encumbrance == "weight" and (level := weight_level(weight)):
        steps.append(Step(f"Encumbrance level {level}", -level))
    if (armor := armor_of(character)) and armor.item.bulky:
        steps.append(Step(armor.name, -2))
    squares = total("", steps).value
    if not 0 <= squares <= FASTEST:
        steps.append(Step(f"Kept within 0 to {FASTEST}", min(FASTEST, max(0, squares)) - squares))
    squares = total("", steps).value
    return total("Move", [*steps, Step(f"Squares a turn; {min(FASTEST, squares + SPRINT)} when sprinting")])


def _combination_problems(character: Pedestrian) -> list[Problem]:
    found = []
    armors, shields = character.in_use("worn", *ARMORS), character.in_use("wielded", "shield")
    packs = [gear for gear in character.in_use("worn", "container") if gear.item.worn_ge == 0]
    vests = [gear for gear in character.in_use("worn", "container") if gear.item.pockets]
    for stacks, rule in ((armors, "armor can be worn"), (shields, "shield can be used")):
        if how_many(stacks) > 1:
            found.append(problem(f"Only one {rule} at a time, not {{}}.", stacks))
    for stacks, noun in ((packs, "pack"), (vests, "vest")):
        if how_many(stacks) > 1:
            found.append(problem(f"Only one {noun} can be worn, not {{}}.", stacks))
    two_handed = [gear for gear in character.in_use("wielded") if gear.item.hands > 1]
    if shields and two_handed:
        sentence = f"{two_handed[0].name} takes two hands, so it can't be used with {shields[0].name}."
        found.append(Problem(sentence, (two_handed[0].id, shields[0].id)))
        if how_many(character.in_use("wielded")) == 2:
            return found  # that says all there is to say about hands
    return found + hand_problems(character)


def _vest_problems(character: Pedestrian, carried: list[Owned]) -> list[Problem]:
    found = []
    for vest in carried:
        if vest.item.pockets and (extra := unpocketed(character, vest)):
            names = listed(f"{number} × {gear.name}" for gear, number in extra)
            found.append(Problem(f"{vest.name} is overfull: it has no pocket for {names}.", (vest.id,)))
    return found


def _gauge(weight: Amount, ge: Amount, limit: int, rules: HouseRules) -> tuple[Gauge, Figure, list[Problem]]:
    if rules.encumbrance == "ge":
        words = "Overloaded" if ge > limit else "Slowed" if ge >= SLOWING_GE else "Unhindered"
        reasons = (f"{number(ge)} GE of at most {limit}", f"{SLOWING_GE} GE or more is -2 initiative")
        gauge = Gauge(ge, tuple(sorted({SLOWING_GE, limit})), words)
        over = f"Overloaded: {number(ge)} GE is over the limit of {limit} GE."
    else:
        level, most = weight_level(weight), WEIGHT_BANDS[-1]
        words = "Overloaded" if weight > most else f"Level {level}"
        band = f"over {WEIGHT_BANDS[level - 1]}, to {WEIGHT_BANDS[level]} lb" if level else "up to 20 lb"
        reasons = (f"Level {level} is {band}", f"Move and initiative {signed(-level)}" if level else "No penalty")
        gauge = Gauge(weight, WEIGHT_BANDS, words)
        over = f"Overloaded: {number(weight)} lb is more than the {most} lb that can be carried."
    return gauge, stated("Encumbrance", words, *reasons), [Problem(over)] if words == "Overloaded" else []


def assess(game: AnyGame, character: Pedestrian, rules: HouseRules) -> Load:
    carried = character.carried()
    cost, weight = totals(carried, "lb")
    ge, armor = ge_total(character), armor_of(character)
    gauge, encumbrance, overloaded = _gauge(weight.value, ge.value, ge_limit(armor.item if armor else None), rules)
    order = initiative(character, main_arm(character, rules), rules, (weight.value, ge.value))
    pace = move(character, weight.value, rules)
    problems = _combination_problems(character) + overfull(game, character, carried)
    problems += _vest_problems(character, carried) + overloaded
    notes = remarks(game, carried) + near_misses("skill", character.skills, SKILLS)
    if (spent := points_spent(character).value) > rules.skill_points:
        notes.append(f"{spent} skill points are spent; a new character has {rules.skill_points}.")
    if rules.encumbrance == "weight" and weight_level(weight.value) == 4:
        notes.append("Under this load, every other turn is spent resting.")
    facts = {"ge": ge.value, "encumbrance_level": weight_level(weight.value)}
    facts |= {"initiative": order.value, "move": pace.value}
    return Load(cost, weight, (ge, encumbrance, pace, order), gauge, tuple(problems), tuple(notes), facts)
