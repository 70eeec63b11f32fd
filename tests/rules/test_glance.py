"""What the character page and the shop say agrees with the real attack."""

from fractions import Fraction as F

import pytest
from msgspec.structs import replace

from haversack.rules.games.car_wars.model import CarWarsAttack
from haversack.rules.games.car_wars.skills import SKILLS as CAR_WARS_SKILLS
from haversack.rules.games.twilight.skills import SKILLS as TWILIGHT_SKILLS
from haversack.rules.gear import arranging
from haversack.rules.gear.stack import Stack
from haversack.rules.values.blocks import Gauge
from tests.cast import CAR_WARS, CITY, TWILIGHT, catalog


def holding(game, name, **fields):
    settings = game.settings_type()
    character = replace(game.new_character("Rook", settings), **fields)
    character = character.having(arranging.add(character.inventory, Stack(item=catalog(game).find(name)), "wielded"))
    return character, character.inventory.stacks[0], settings


def test_a_car_wars_gun_has_its_roll_at_each_range():
    """7 to hit, -2 for skill, -1 for standing still, +3 for a pedestrian; -4 under an inch, and +1 for every 4."""
    character, gun, rules = holding(CAR_WARS, "Heavy Pistol", skills={"Handgunner": 2})
    card = CAR_WARS.glance.weapon_card(character, gun, rules)
    assert [roll.needs.text for roll in card.rolls] == ["3+", "7+", "8+", "9+", "10+", "11+", "12+"]
    assert (card.rolls[card.usual].chance, card.damage.text) == (F(21, 36), "2")
    assert CAR_WARS.glance.weapon_card(character, gun, rules, "car").rolls[1].needs.text == "4+"


@pytest.mark.parametrize("wounds", [0, 1])
@pytest.mark.parametrize("name", ["Rifle", "Submachine Gun", "Machete", "Nunchaku", "Explosive Grenade"])
def test_a_car_wars_chance_is_that_of_the_calculator(name, wounds):
    character, weapon, rules = holding(CAR_WARS, name, skills={"Blades": 1, "Martial Arts": 4}, wounds=wounds)
    attack = CarWarsAttack(weapon=weapon.id, range=None if weapon.item.kind == "melee" else F(4), still=True)
    odds = CAR_WARS.odds(character, CAR_WARS.new_character("Target", rules), attack, rules)
    assert CAR_WARS.glance.weapon_roll(character, weapon, rules, 4).chance == F(odds.facts["hit"])


def test_a_twilight_gun_has_its_target_number_in_each_band():
    """STR 6 and skill 4 are 10: times 4, 1, a half and a quarter, and at extreme range only an aimed shot."""
    soldier, gun, rules = holding(TWILIGHT, "M16A2", skills={"Small Arms (Rifle)": 4})
    quick, aimed = (TWILIGHT.glance.weapon_card(soldier, gun, rules, aim).rolls for aim in ("quick", "aimed"))
    assert [(roll.needs.label, roll.needs.text) for roll in quick] == [
        *(("18 m", "≤40"), ("55 m", "≤10"), ("110 m", "≤5"), ("220 m", "≤2"), ("440 m", "—"))
    ]
    assert (quick[0].chance, quick[1].chance, aimed[4].needs.text) == (F(16, 20), F(1, 2), "≤2")


def test_recoil_above_strength_is_warned_of():
    soldier, gun, rules = holding(TWILIGHT, "G3")
    (recoil,) = (each for each in TWILIGHT.glance.shop_columns("gun", soldier, rules) if each.title == "Recoil")
    assert (recoil.warning(gun.item), recoil.warning(catalog(TWILIGHT).find("M16A2"))) == (
        "A burst kicks harder than your STR 6",
        "",
    )


def test_a_city_weapon_has_its_pool_and_its_chart():
    worker, pistol, rules = holding(CITY, "Pistol", abilities={"Firearms": "Trained"})
    card = CITY.glance.weapon_card(worker, pistol, rules)
    assert (card.rolls[0].needs.text, card.rolls[0].chance) == ("3d12 ≤ 6", F(7, 8))
    assert "; ".join(f"{row.label}: {row.text[5:]}" for row in card.chart) == pistol.item.chart


@pytest.mark.parametrize(
    ("game", "fields", "state", "condition"),
    [
        (CAR_WARS, {"wounds": 1}, "Wounded", "hurt"),
        (CAR_WARS, {"wounds": 2}, "Unconscious", "down"),
        (TWILIGHT, {}, "Unhurt", "well"),
        (TWILIGHT, {"damage": {"left arm": 6}}, "Slight wound", "hurt"),
        (TWILIGHT, {"stun": 2}, "Stunned", "hurt"),
        (TWILIGHT, {"knocked_out": True}, "Unconscious", "down"),
        (CITY, {"damage_rank": 3}, "Wounded", "hurt"),
        (CITY, {"damage_rank": 6}, "Death", "down"),
    ],
)
def test_health_in_a_word(game, fields, state, condition):
    rules = game.settings_type()
    health = game.glance.health(replace(game.new_character("Rook", rules), **fields), rules)
    assert (health.state.text, health.condition) == (state, condition)


@pytest.mark.parametrize(
    ("game", "skills", "changing"),
    [
        (CAR_WARS, CAR_WARS_SKILLS, {"Blades", "Handgunner", "Martial Arts", "Running"}),
        (CITY, dict(CITY.settings_type().abilities), {"Brawling", "Melee", "Firearms", "Dodge"}),
        (
            TWILIGHT,
            TWILIGHT_SKILLS,
            {"Small Arms (Pistol)", "Small Arms (Rifle)", "Heavy Weapons", "Hunting Bow", "Melee Combat"}
            | {"Foraging", "Fishing", "Mechanic"},
        ),
    ],
)
def test_every_skill_says_what_it_does_and_whether_it_changes_a_figure(game, skills, changing):
    rules = game.settings_type()
    helps = {skill: game.glance.skill_help(game.new_character("Rook", rules), skill, rules) for skill in skills}
    assert [skill for skill, each in helps.items() if "of your own" in each.does] == []
    assert {skill for skill, each in helps.items() if each.changes} == changing


@pytest.mark.parametrize(
    ("value", "caption", "margin"),
    [
        (F("3.5"), "Unhindered", "1.5 GE to slowed"),
        (5, "Slowed", "1 GE to overloaded"),
        (8, "Overloaded", "2 GE too much"),
    ],
)
def test_the_gauge_says_how_far_it_is_to_the_next_band(value, caption, margin):
    assert Gauge(value, (5, 6), caption, "GE", ("slowed", "overloaded")).margin == margin
