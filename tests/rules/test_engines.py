"""The fast engines, tied to Play it out and to the exact duel."""

from itertools import combinations

import numpy as np
import pytest
from msgspec.structs import replace

from haversack.rules.fighting import sides
from haversack.rules.games.car_wars.duel import duel
from haversack.rules.games.car_wars.engine import CarWarsEngine
from haversack.rules.planning.estimate import Estimate
from tests.cast import CAR_WARS, CITY, TWILIGHT, made, pedestrian, wields
from tests.encounters import disagreements, random_fight, under_way
from tests.table import lined_up


def played(game, fight, runs=20_000, seed=1):
    engine = game.engine(fight, game.settings_type())
    return engine.play([engine.lineup], runs, seed)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("game", [CAR_WARS, TWILIGHT, CITY], ids=lambda game: game.id)
def test_the_engine_agrees_with_play_it_out_on_a_generated_encounter(game, seed):
    fight = random_fight(game, seed)
    if seed % 3 == 2 and not sides.result(
        game.fights, later := under_way(game, fight, seed // 3), game.settings_type()
    ):
        fight = later
    assert {measure: off for measure, off in disagreements(game, fight, 80).items() if abs(off) > 4} == {}


def test_that_comparison_notices_an_engine_that_forgets_cover(monkeypatch):
    gunmen = [pedestrian(wields("Rifle"), skills={"Handgunner": 1}) for _ in range(2)]
    fight, start = lined_up(CAR_WARS, gunmen[:1], gunmen[1:], 12, covers=(0, None)), CarWarsEngine.start
    assert abs(disagreements(CAR_WARS, fight, 80)["won"]) < 4
    monkeypatch.setattr(CarWarsEngine, "start", lambda engine, fighter: start(engine, fighter) | {"shelter": 0})
    assert abs(disagreements(CAR_WARS, fight, 80)["won"]) > 4


@pytest.mark.parametrize("pair", list(combinations(("dog-boy", "jones", "mei", "ripper", "pike"), 2)))
def test_the_engine_agrees_with_the_exact_duel(pair):
    a, b = map(made, pair)
    exact, ends = duel(a, b, CAR_WARS.settings_type()), played(CAR_WARS, lined_up(CAR_WARS, [a], [b]))
    unfinished = 1 - ends.won.mean() - ends.lost.mean()  # the duel has no turn limit
    assert -0.012 < exact.a_wins - ends.won.mean() < 0.012 + unfinished
    assert -0.012 < exact.b_wins - ends.lost.mean() < 0.012 + unfinished


def test_a_lineup_has_the_same_luck_whatever_it_is_played_beside():
    fight = random_fight(CAR_WARS, 3)
    engine = CAR_WARS.engine(fight, CAR_WARS.settings_type())
    unarmed = (replace(engine.lineup[0], character=pedestrian()), *engine.lineup[1:])
    together = engine.play([unarmed, engine.lineup, unarmed], 9000, seed=5)
    assert np.array_equal(together.won[1], played(CAR_WARS, fight, 9000, seed=5).won[0])
    assert not np.array_equal(together.turns[1], played(CAR_WARS, fight, 9000, seed=6).turns[0])


def test_the_margin_covers_the_exact_answer_about_19_times_in_20():
    a, b = made("dog-boy"), made("jones")
    exact = duel(a, b, CAR_WARS.settings_type()).a_wins
    engine = CAR_WARS.engine(lined_up(CAR_WARS, [a], [b]), CAR_WARS.settings_type())
    estimates = [Estimate(engine.play([engine.lineup], 1000, seed).won.mean(), 1000) for seed in range(200)]
    assert 180 <= sum(abs(each.share - exact) <= each.margin for each in estimates) <= 198


def test_a_side_that_can_do_no_harm_draws_after_100_turns():
    far = lined_up(CAR_WARS, [pedestrian()], [pedestrian()], distance=20_000)
    ends = played(CAR_WARS, far, 10)
    assert (ends.won.any(), ends.lost.any(), set(ends.turns.ravel())) == (False, False, {100})
