from fractions import Fraction as F

import pytest

from haversack.rules.chance.throws import TypedDice
from haversack.rules.values.errors import Refused
from tests.cast import CAR_WARS, TWILIGHT, carries, gear_named, made, pedestrian, soldier, wields
from tests.table import Table


def test_missiles_go_first_and_ties_are_rolled_until_broken():
    table = Table(CAR_WARS, made("mei"), made("pike"), made("deputy"), ties=(4, 4, 2, 5))
    assert [each.name for each in table.fight.fighters] == ["Deputy", "Pike", "Mei"]


def test_a_spear_holds_off_for_one_turn():
    table = Table(CAR_WARS, made("pike"), made("jones"))
    assert "held off" in table.attack(1, 2, 6, 6, 1, 1)
    with pytest.raises(Refused, match="held off"):
        table.attack(2, 1, 1, 2)
    table.next()
    assert "a miss" in table.attack(2, 1, 1, 2)


def test_a_parry_uses_up_an_attack():
    table = Table(CAR_WARS, made("mei"), made("jones"))
    table.attack(1, 2, 6, 6, 6, 6, parry=True)
    assert ("1 left" in table.row(1), "0 left" in table.row(2)) == (True, True)
    with pytest.raises(Refused, match="can't parry"):
        table.attack(1, 2, 6, 6, 6, 6, parry=True)


def test_drawing_takes_time_unless_it_is_quick():
    table = Table(CAR_WARS, pedestrian(carries("Axe"), carries("Knife"), skills={"Blades": 1}), made("deputy"))
    table.do(1, "Quick draw Knife", 2)
    assert "1 left | Knife" in table.row(1)
    table.do(1, "Draw Axe")
    for seconds in (3, 2, 1):
        assert f"drawing, {seconds} s" in table.row(1)
        table.next()
    assert "1 left | Axe" in table.row(1)


def test_with_the_last_grenade_thrown_a_fighter_goes_back_to_melee_order():
    table = Table(CAR_WARS, pedestrian(wields("Smoke Grenade"), wields("Shield H")), made("pike"))
    table.attack(1, 2, 6, 6, 2, 1, range=F(2))
    table.explode()
    for action in ("Drop Shield H", "Pick up Shield H"):
        table.next()
        table.do(1, action)
    assert table.row(1).startswith("0 | 3/3")


def test_a_bayonet_acts_in_melee_order():
    rifleman = pedestrian(wields("Rifle", contents=[carries("Bayonet")]), skills={"Blades": 3})
    table = Table(CAR_WARS, rifleman, made("jones"))
    assert table.row(1).startswith("-2 missile")
    table.attack(1, 2, 1, 2, weapon=gear_named(rifleman, "Bowie Knife").id)
    table.next()
    assert table.row(1).startswith("9 |")


def test_another_action_loses_the_aim():
    table = Table(TWILIGHT, made("sergeant"), soldier())
    table.do(1, "Aim")
    table.next()
    assert "at or under 24" in table.attack(1, 2, 20, range=F(10))
    for action in ("Aim", "something else"):
        table.next()
        table.do(1, action)
    table.next()
    assert "at or under 12" in table.attack(1, 2, 20, range=F(10))


def test_a_gun_must_be_readied():
    table = Table(TWILIGHT, soldier(wields("M9"), carries("Uzi")), soldier())
    with pytest.raises(Refused, match="isn't in hand"):
        table.attack(1, 2, weapon=gear_named(table.fight.fighter(1).character, "Uzi").id, range=F(5))


@pytest.mark.parametrize("hands", [("Light Pistol", "Nunchaku"), ("Nunchaku", "Light Pistol")])
def test_attacks_go_with_the_weapon_whatever_else_is_in_hand(hands):
    master = pedestrian(*map(wields, hands), skills={"Martial Arts": 3})
    nunchaku = gear_named(master, "Nunchaku").id
    table = Table(CAR_WARS, master, made("jones"))
    assert table.row(1).startswith("-2 missile | 3/3 | 3 left")
    assert CAR_WARS.odds(master, master, CAR_WARS.attack_type(weapon=nunchaku), table.settings).facts["attacks"] == 3
    table.attack(1, 2, 1, 2, weapon=nunchaku)
    with pytest.raises(Refused, match="no attacks left with Light Pistol"):
        table.attack(1, 2, 1, 2, range=F(2))
    for _ in range(2):
        table.attack(1, 2, 1, 2, weapon=nunchaku)
    with pytest.raises(Refused, match="no attacks left this turn"):
        table.attack(1, 2, 1, 2, weapon=nunchaku)
    table.next()
    table.attack(1, 2, 1, 2, range=F(2))
    assert "0 left" in table.row(1)


def test_of_two_guns_with_one_name_the_chosen_one_is_readied():
    table = Table(TWILIGHT, soldier(carries("M16A2", spent=30), carries("M16A2")), soldier())
    moves = table.rules.moves(table.fight, table.fight.fighter(1), table.settings)
    assert [move.label for move in moves[:2]] == ["Ready M16A2 (0 rounds)", "Ready M16A2 (30 rounds)"]
    table.fight = table.rules.move(table.fight, 1, moves[1].key, table.settings).do(table.fight, TypedDice([]))
    assert "M16A2 (30)" in table.row(1)
