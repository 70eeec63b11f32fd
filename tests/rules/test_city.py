from fractions import Fraction as F

import pytest

from haversack.rules.chance.throws import TypedDice, outcomes
from haversack.rules.fighting.fight import Fight
from haversack.rules.games.city import combat
from haversack.rules.games.city.model import CityAttack, CityRules
from haversack.rules.games.city.tracker import CityFighter
from haversack.rules.reports.comparison import rank
from haversack.rules.values.errors import Refused
from tests.cast import CITY, catalog, made, wears, wields, worker

RULES, FIGHTS = CityRules(), CITY.fights


@pytest.mark.parametrize(("hits", "after"), [([1, 1, 1], 2), ([2], 3), ([4], 4), ([3, 2], 4), ([0], 2), ([6, 6], 6)])
def test_hits_at_rank_2(hits, after):
    assert combat.after_hits(2, hits) == after


def test_stacking_and_a_third_armor():
    assert [combat.armor(made("inspector"), way) for way in ("absorption", "coverage")] == [(2, 6), (1, 7)]
    three = worker(wears("Stab Vest"), wears("Leather Jacket"), wears("Riot Gear"))
    assert "never a third" in CITY.load(three, RULES).problems[0].sentence


@pytest.mark.parametrize(
    ("attack", "hit"),
    [({"bonus_die": True}, F(15, 16)), ({"act_first": True}, F(3, 4)), ({"opt_out": True}, F(7, 8) * F(4, 9))],
)
def test_options(attack, hit):
    assert F(CITY.odds(made("thug"), made("inspector"), CityAttack(**attack), RULES).facts["hit"]) == hit


def declared(*attacks, physical=1):
    gunman = worker(wields("Shotgun"), physical=physical, abilities={"Firearms": "Expert"})
    fight = Fight(name="Alley", turn=1, fighters=tuple(CityFighter(id=n, character=gunman) for n in (1, 2, 3)))
    for attacker, target, first in attacks:
        fight = FIGHTS.attack(
            fight, fight.fighter(attacker), fight.fighter(target), CityAttack(act_first=first), RULES, TypedDice([])
        )
    return fight


def ranks(fight):
    return [each.character.damage_rank for each in fight.fighters]


def test_a_felled_fighter_still_attacks_unless_the_other_acts_first():
    assert ranks(FIGHTS.next_turn(declared((1, 2, False), (2, 1, False)), RULES, TypedDice([1, 12, 1, 12]))) == [
        6,
        6,
        0,
    ]
    after = FIGHTS.next_turn(declared((1, 2, True), (2, 1, False), physical=2), RULES, TypedDice([1, 12]))
    assert (ranks(after), after.fighter(1).lost) == ([0, 6, 0], {"Physical": 1})
    with pytest.raises(Refused, match="never takes the last"):
        FIGHTS.attack(
            after,
            after.fighter(1),
            after.fighter(3),
            FIGHTS.prepared(after, after.fighter(1), after.fighter(3), CityAttack(act_first=True), RULES),
            RULES,
            TypedDice([]),
        )


def test_the_forecast_equals_playing_every_throw():
    fight = declared((1, 2, True), (2, 3, False), (3, 2, False), physical=2)
    played = outcomes(lambda dice: tuple(ranks(FIGHTS.next_turn(fight, RULES, dice))))
    assert FIGHTS.outlook(fight, RULES) == {2: played.by(lambda each: each[1]), 3: played.by(lambda each: each[2])}


def test_ranking_keeps_to_the_budget():
    found = rank(CITY, "weapon", made("thug"), worker(damage_rank=2), catalog(CITY).on_sale, F(250), RULES)
    assert (found[0].stack.name, found[0].odds.value, len(found)) == ("Pistol", F(7, 8), 5)


def test_broken_armor_stops_nothing():
    assert combat.armor(worker(wears("Riot Gear", broken=True))) == (0, 0)
    assert combat.armor(worker(wears("Riot Gear", broken=True), wears("Stab Vest"))) == (2, 6)
