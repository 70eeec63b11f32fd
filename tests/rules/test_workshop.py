"""Selling what is worn down or loaded, repairing, and refitting."""

from fractions import Fraction as F

import pytest

from haversack.rules.characters import ammunition, trade, workshop
from haversack.rules.values.errors import Refused
from tests.cast import CAR_WARS, carries, gear_named, pedestrian, soldier, wears, wields


@pytest.mark.parametrize(("wear", "brings"), [(0, 150), (1, 100), (3, 0), (9, 0)])
def test_worn_down_armor_sells_for_the_share_that_is_left(wear, brings):
    (armor,) = pedestrian(wears("Body Armor", wear=wear)).inventory.stacks
    assert trade.sale_value(armor, 1, 60) == brings


def test_what_is_loaded_sells_with_its_gun():
    (pistols,) = pedestrian(carries("Heavy Pistol", quantity=2, spent=2)).inventory.stacks
    assert trade.sale_value(pistols, 2, 50) == 100 + 6
    private = soldier(wields("M9", spent=15), carries("9mm Round", quantity=10))
    price = gear_named(private, "9mm Round").cost
    loaded = gear_named(ammunition.reload(private, gear_named(private, "M9").id), "M9")
    assert trade.sale_value(loaded, 1, 100) == 150 + price > 150


def test_repairing_armor_costs_its_price_in_proportion_and_mends_one():
    owner = pedestrian(carries("Body Armor", wear=1, quantity=2), money=100)
    (armor,) = owner.inventory.stacks
    assert workshop.repair_price(armor) == F("83.34")
    mended = workshop.repair(owner, armor.id, workshop.repair_price(armor))
    assert ([(each.quantity, each.wear) for each in mended.inventory.stacks], mended.money) == (
        [(1, 0), (1, 1)],
        F("16.66"),
    )
    with pytest.raises(Refused, match="needs no repair"):
        workshop.repair(mended, armor.id, F(0))
    with pytest.raises(Refused, match="short"):
        workshop.repair(mended, mended.inventory.stacks[1].id, F("83.34"))


def test_a_broken_weapon_is_mended_for_what_the_referee_asks():
    owner = pedestrian(wields("Chainsaw", broken=True), money=20)
    (saw,) = owner.inventory.stacks
    mended = workshop.repair(owner, saw.id, F(15))
    assert (workshop.repair_price(saw), mended.owned(saw.id).broken, mended.money) == (0, False, 5)


def test_a_refit_charges_or_refunds_the_difference():
    """Armor D is $100. A tech level lower takes $2 off, and each pound lighter adds $10."""
    owner = pedestrian(wears("Armor D"), money=50)
    (armor,) = owner.inventory.stacks
    light = workshop.refit(owner, armor.id, 7, 3, 8)
    assert (light.money, light.owned(armor.id).cost, light.owned(armor.id).weight) == (22, 128, 31)
    assert workshop.refit(light, armor.id, 8, 0, 8).money == 50


@pytest.mark.parametrize(
    ("level", "lighten", "cause"),
    [(9, 0, "above the campaign's"), (8, 16, "the most is 15"), (8, 6, "short"), (8, 0, "like that already")],
)
def test_a_refit_that_cannot_be_made_says_why(level, lighten, cause):
    owner = pedestrian(wears("Armor D"), money=50)
    with pytest.raises(Refused, match=cause):
        workshop.refit(owner, owner.inventory.stacks[0].id, level, lighten, 8)


@pytest.mark.parametrize(
    ("wear", "words"),
    [
        (0, "3 DP; stops a melee hit on 1-4 on 1d"),
        (1, "2 of 3 DP; stops a melee hit on 1-4 on 1d"),
        (3, "0 of 3 DP, and stops nothing"),
    ],
)
def test_protection_is_told_as_it_is_now(wear, words):
    assert CAR_WARS.protection(pedestrian(wears("Body Armor", wear=wear))) == f"Body Armor: {words}"
