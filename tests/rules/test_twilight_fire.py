"""The edges of Twilight's fire rules."""

from fractions import Fraction as F

import pytest
from msgspec.structs import replace

from haversack.rules.games.twilight import fire
from haversack.rules.games.twilight.model import GUN_SKILLS, TwilightAttack
from tests.cast import soldier, wields


def first_shot(attack, **figures):
    firer = soldier(wields("M249"), skills=dict.fromkeys(GUN_SKILLS, 10))
    (gun,) = firer.inventory.stacks
    return fire.shots(firer, replace(gun, listed=replace(gun.item, **figures)), attack)[0]


@pytest.mark.parametrize("skill", GUN_SKILLS)
def test_every_weapon_but_a_bow_misses_on_17_or_more(skill):
    chance = first_shot(TwilightAttack(range=F(1)), skill=skill).task.chance
    assert chance == (F(19, 20) if skill == "Hunting Bow" else F(16, 20))


@pytest.mark.parametrize(("rof", "dice"), [("9", 8), ("10", 8), ("5", 4)])
def test_only_a_burst_of_ten_loses_two_dice_a_band(rof, dice):
    medium = TwilightAttack(range=F(100), bursts=1)
    assert first_shot(medium, rof=rof, range=50, burst_recoil=1).dice == dice
