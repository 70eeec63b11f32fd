"""Car Wars melee written again with icepool, from the catalog's figures alone."""

from fractions import Fraction
from functools import cache
from typing import NamedTuple

import icepool
from icepool import d6


class Side(NamedTuple):
    weapon: object
    armor: object
    shield: object
    blades: int | None
    martial: int | None

    @property
    def armor_dp(self):
        return self.armor.dp if self.armor else 0


def _uses_martial(side, weapon):
    return side.martial is not None and (weapon is None or weapon.skill == "Martial Arts")


def _skill(side, weapon):
    if _uses_martial(side, weapon):
        return (side.martial + 2) // 3
    if weapon is None or weapon.skill == "none":
        return 0
    return -2 if weapon.skill == "Martial Arts" or side.blades is None else side.blades


def _damage(side, weapon):
    text = weapon.damage if weapon else "1d-5"
    die = d6 + int(text[2:] or 0) if "d" in text else icepool.Die([int(text)])
    die += (side.martial + 1) // 3 if _uses_martial(side, weapon) else 0
    return die.clip(0 if weapon is None or weapon.debris else 1, None)


def _soaked(damage, guard):
    return (d6 <= guard.protects).if_else(max(0, damage - guard.stops), damage)


@cache
def blow(attacker, weapon, defender, wounded, armor_left):
    """A die of (hit, DP to the defender, DP to the armor, weapon broke)."""
    armor, damage = defender.armor, _damage(attacker, weapon)
    if defender.shield:
        damage = damage.map(lambda each: _soaked(each, defender.shield))
    if armor and armor.kind == "suit":
        damage = damage.map(lambda each: _soaked(each, armor))

    def landed(amount):
        if not (armor and armor_left):
            return True, amount, 0, False
        worn = min(amount, armor_left) if weapon and weapon.harms in ("half", "full") else 0
        stopped = (True, amount - worn if worn else 0, worn, False)
        return (armor.protect_dice @ d6 <= armor.protects).if_else(stopped, (True, amount, 0, False))

    def rolled(natural):
        if natural > 2 and natural + _skill(attacker, weapon) - 2 * wounded >= (weapon.to_hit if weapon else 5):
            return damage.map(landed)
        return False, 0, 0, natural == 2 and bool(weapon and weapon.breaks)

    return (2 @ d6).map(rolled)


def chances(die):
    return {outcome: Fraction(ways, die.denominator()) for outcome, ways in die.items() if ways}


def duel(a, b, lead):
    """The chance that A wins. A side's state is DP lost, armor left, and whether its weapon is broken."""
    blow.cache_clear()

    def volley(side, other, mine, theirs):
        weapon = None if mine[2] else side.weapon
        attacks = 2 + side.martial // 3 if _uses_martial(side, weapon) else 1

        def once(lost, armor, hit, broke):
            if lost >= 2 or broke:
                return lost, armor, hit, broke
            return blow(side, weapon, other, mine[0], armor).map(
                lambda struck, dp, worn, snapped: (min(2, lost + dp), armor - worn, hit or struck, snapped), star=True
            )

        return icepool.Die([(theirs[0], theirs[1], False, False)]).map(once, star=True, repeat=attacks)

    def turn(first, second, one, two):
        reach = [bool(each.weapon and each.weapon.charge_damage) for each in (first, second)]

        def reply(lost, armor, hit, broke):
            mine, theirs = (one[0], one[1], one[2] or broke), (lost, armor, two[2])
            if lost >= 2 or (hit and reach == [True, False]):
                return mine, theirs
            return volley(second, first, theirs, mine).map(
                lambda dp, left, _, snapped: ((dp, left, mine[2]), (lost, armor, two[2] or snapped)), star=True
            )

        return volley(first, second, one, two).map(reply, star=True)

    def step(one, two):
        if one[0] >= 2 or two[0] >= 2:
            return one, two
        orders = [turn(a, b, one, two)] if lead >= 0 else []
        orders += [turn(b, a, two, one).map(lambda x, y: (y, x), star=True)] if lead <= 0 else []
        return icepool.Die(orders)

    start = icepool.Die([((0, a.armor_dp, False), (0, b.armor_dp, False))])
    return chances(start.map(step, star=True, repeat="inf").map(lambda one, two: two[0] >= 2, star=True)).get(True, 0)


def side_of(character):
    def first(*kinds):
        return next((gear.item for gear in character.inventory.stacks if gear.item.kind in kinds), None)

    skills = character.skills
    return Side(
        first("melee"), first("suit", "ablative"), first("shield"), skills.get("Blades"), skills.get("Martial Arts")
    )
