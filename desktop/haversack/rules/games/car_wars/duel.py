"""The duel: two fighters trade melee blows until one falls. Solved exactly."""

from fractions import Fraction
from functools import lru_cache
from math import gcd, lcm
from typing import NamedTuple

from msgspec.structs import replace

from haversack.rules.games.car_wars import arms, load
from haversack.rules.games.car_wars.arms import FISTS, Arm
from haversack.rules.games.car_wars.attack import check_attacker, check_one_armor, guard_of, melee_blow
from haversack.rules.games.car_wars.blow import Blow, Guard, blow_outcomes
from haversack.rules.games.car_wars.model import UNCONSCIOUS, CarWarsAttack, HouseRules, Pedestrian
from haversack.rules.games.car_wars.skills import WOUNDED
from haversack.rules.values.errors import Progress, quietly

_PLAIN = CarWarsAttack()


class Style(NamedTuple):
    """A way of attacking: with a weapon, or with bare hands once it breaks."""

    blows: tuple[Blow, Blow]  # unhurt and wounded
    attacks: int
    spear: bool


class Duelist(NamedTuple):
    styles: tuple[Style, ...]
    guard: Guard
    wounds: int


class Outcome(NamedTuple):
    a_wins: Fraction
    b_wins: Fraction
    stalemate: Fraction
    turns: Fraction  # on average, until someone falls or a stalemate sets in


def _style(character: Pedestrian, arm: Arm, rules: HouseRules) -> Style:
    unhurt = replace(character, wounds=0)
    blows = (melee_blow(unhurt, arm, attack, rules)[1] for attack in (_PLAIN, CarWarsAttack(modifier=WOUNDED)))
    return Style((next(blows), next(blows)), arms.martial(character, arm).attacks, arm.spear)


def styles_of(character: Pedestrian, arm: Arm, rules: HouseRules) -> tuple[Style, ...]:
    return tuple(_style(character, each, rules) for each in ((arm, FISTS) if arm.item.breaks else (arm,)))


def duelist(character: Pedestrian, rules: HouseRules) -> tuple[Duelist, int]:
    """A character as the duel sees them, and their initiative."""
    arm = arms.melee_arm(character, rules)
    check_attacker(character, arm)
    check_one_armor(character)
    guard = guard_of(arms.shield_of(character), arms.armor_of(character))
    order = int(load.initiative(character, arm, rules).value)
    return Duelist(styles_of(character, arm, rules), guard, character.wounds), order


_Volley = tuple[tuple[tuple[int, int, bool, bool, int], ...], int]


@lru_cache(maxsize=16384)
def _volley(blow: Blow, attacks: int, holds_off: bool, guard: Guard, lost: int, armor: int) -> _Volley:
    """A turn's attacks: weights of (DP lost, armor left, held off, weapon broke), and their denominator."""
    results = blow_outcomes(blow, guard._replace(armor_dp=armor))
    firsts: dict[tuple[int, int, bool, bool], int] = {}
    for result, weight in results.weights.items():
        down = lost + result.damage >= UNCONSCIOUS
        state = (lost + result.damage, armor - result.armor_damage, holds_off and result.hit, result.broke)
        state = (UNCONSCIOUS, 0, False, False) if down else state
        firsts[state] = firsts.get(state, 0) + weight
    if attacks == 1:
        return tuple((*state, weight) for state, weight in firsts.items()), results.out_of
    rests = {
        state: (((*state, 1),), 1)
        if state[0] == UNCONSCIOUS or state[3]
        else _volley(blow, attacks - 1, holds_off, guard, state[0], state[1])
        for state in firsts
    }
    common = lcm(*(out_of for _, out_of in rests.values()))
    merged: dict[tuple[int, int, bool, bool], int] = {}
    for first, (rest, out_of) in rests.items():
        for lost, armor, held, broke, weight in rest:
            state = (lost, armor, held or first[2], broke)
            merged[state] = merged.get(state, 0) + firsts[first] * weight * (common // out_of)
    return tuple((*state, weight) for state, weight in merged.items()), results.out_of * common


_Side = tuple[int, int, int]  # DP lost, armor left, and which style is in use
_Value = tuple[int, int, int, int]  # A's wins, B's wins and turns, over a denominator
_DOWN = (UNCONSCIOUS, 0, 0)


def _turn(first: Duelist, second: Duelist, one: _Side, two: _Side) -> list[tuple[_Side, _Side, int, int]]:
    """Where a turn can leave the first and second to act, with a weight and denominator for each."""
    ends = []
    style, reply = first.styles[one[2]], second.styles[two[2]]
    holds_off = style.spear and not reply.spear
    volley, out_of = _volley(style.blows[one[0]], style.attacks, holds_off, second.guard, two[0], two[1])
    for lost, armor, held, broke, weight in volley:
        if lost == UNCONSCIOUS:
            ends.append((one, _DOWN, weight, out_of))
        elif held:
            ends.append(((one[0], one[1], one[2] + broke), (lost, armor, two[2]), weight, out_of))
        else:
            answer, under = _volley(reply.blows[lost], reply.attacks, False, first.guard, one[0], one[1])
            for own_lost, own_armor, _, reply_broke, share in answer:
                after = _DOWN if own_lost == UNCONSCIOUS else (own_lost, own_armor, one[2] + broke)
                ends.append((after, (lost, armor, two[2] + reply_broke), weight * share, out_of * under))
    return ends


def solve(a: Duelist, b: Duelist, lead: int, progress: Progress = quietly) -> Outcome:
    """`lead` is A's initiative less B's.

    Nothing heals, so a turn either changes nothing or leads to a state that is nearer the end. A state's value is
    then the weighted mean of the states that it leads to. Whole numbers keep this several times quicker than Fraction.
    """
    known: dict[tuple[_Side, _Side], _Value] = {}

    def value(one: _Side, two: _Side) -> _Value:
        if one is _DOWN or two is _DOWN:
            return (0, 1, 0, 1) if one is _DOWN else (1, 0, 0, 1)
        if (one, two) not in known:
            known[one, two] = mean(one, two)
        return known[one, two]

    def mean(one: _Side, two: _Side) -> _Value:
        progress(len(known), 4 * (a.guard.armor_dp + 1) * (b.guard.armor_dp + 1))
        ends = _turn(a, b, one, two) if lead >= 0 else []
        if lead <= 0:
            ends += [(mine, theirs, weight, out_of) for theirs, mine, weight, out_of in _turn(b, a, two, one)]
        common = lcm(*{out_of for _, _, _, out_of in ends})
        moves: dict[_Value, int] = {}
        every = 0
        for mine, theirs, weight, out_of in ends:
            weight *= common // out_of
            every += weight
            if mine != one or theirs != two:
                following = value(mine, theirs)
                moves[following] = moves.get(following, 0) + weight
        if not moves:
            return 0, 0, 0, 1
        common = lcm(*(each[3] for each in moves))
        wins, losses, turns = 0, 0, every * common
        for (won, lost, took, under), weight in moves.items():
            scale = weight * (common // under)
            wins, losses, turns = wins + scale * won, losses + scale * lost, turns + scale * took
        under = sum(moves.values()) * common
        shared = gcd(wins, losses, turns, under)
        return wins // shared, losses // shared, turns // shared, under // shared

    wins, losses, turns, under = value((a.wounds, a.guard.armor_dp, 0), (b.wounds, b.guard.armor_dp, 0))
    return Outcome(*(Fraction(top, under) for top in (wins, losses, under - wins - losses, turns)))


def duel(a: Pedestrian, b: Pedestrian, rules: HouseRules, progress: Progress = quietly) -> Outcome:
    (one, first), (two, second) = duelist(a, rules), duelist(b, rules)
    return solve(one, two, first - second, progress)
