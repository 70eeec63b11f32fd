"""What the sheets say, before any layout."""

import pytest

from haversack.rules.games.twilight import body
from haversack.rules.gear import loadouts
from haversack.rules.gear.inventory import Place
from haversack.rules.reports import sheet
from haversack.rules.values.blocks import Boxes, Table
from tests.cast import (
    CAR_WARS,
    CITY,
    TWILIGHT,
    carries,
    catalog,
    gear_named,
    made,
    new_stack,
    pedestrian,
    soldier,
    wears,
    wields,
    worker,
)
from tests.shown import flat, prose, rows


def page(game, character, campaign=""):
    return sheet.character_page(game, character, game.settings_type(), campaign)


def party(game, *characters):
    (table,) = sheet.party_page(game, characters, game.settings_type(), "Party").blocks
    return table.title, rows([table], "")


def reference(game, **settings):
    return sheet.reference_page(game, game.settings_type(**settings), "").blocks


def test_gear_is_listed_under_its_container_and_stored_gear_apart():
    inner = carries("Battle Vest", contents=[carries("Clip", quantity=2)])
    rifle = wields("Rifle", spent=3, contents=[carries("Bayonet")])
    armor = carries("Armor G", use="stored", tech_level=7, lighten=3, material="steel", brand="Acme")
    shown = page(CAR_WARS, pedestrian(rifle, wears("Backpack", contents=[inner]), armor, player="Sam"), "Arena")
    assert shown.subtitle == "Car Wars · Arena · played by Sam"
    assert rows(shown.blocks, "Gear ($385, 19.5 lb)") == [
        ("Rifle (17/20 shots)", "Wielded", "1", "$120", "10", "2"),
        ("\tBowie Knife", "Fitted", "1", "$50", "0.5", ""),
        ("Backpack", "Worn", "1", "$40", "2", "0"),
        ("\tBattle Vest", "Packed", "1", "$75", "5", ""),
        ("\t\tClip", "Packed", "2", "$100", "2", ""),
    ]
    assert rows(shown.blocks, "Stored") == [
        ("Armor G “Acme” (steel, tech level 7, lightened 3 lb)", "Stored", "1", "$228", "21", "")
    ]


def test_a_sheet_has_only_the_parts_that_apply():
    plain = page(CITY, worker(wields("Knife")), CITY.title)
    assert (plain.subtitle, plain.blocks[-1].title) == (CITY.title, "Gear ($20, 0.5 lb)")
    assert rows(plain.blocks, "Gear") == [("Knife", "Wielded", "1", "$20", "0.5")]
    busy = worker(wields("Knife", quantity=3), notes=" Owes Sal. ")
    *_, gear, broken, notes = page(CITY, busy.having(loadouts.create(busy.inventory, "Raid"))).blocks
    assert (gear.title, notes.text) == ("Gear: Everyday ($60, 1.5 lb)", "Owes Sal.")
    assert broken.text == "Too many hands: wielding 3 × Knife takes 3, and there are 2."


def test_a_packing_list_prices_what_is_still_to_buy():
    owner = pedestrian(wears("Backpack"), carries("Axe", use="stored"), money=500)
    everyday, inside = owner.inventory.active_id, Place(inside=gear_named(owner, "Backpack").id)
    owner = owner.having(loadouts.want(owner.inventory, everyday, new_stack("Heavy Pistol", quantity=3), inside))
    blocks = sheet.packing_list(CAR_WARS, owner, everyday, CAR_WARS.settings_type()).blocks
    assert [each.text for each in blocks[0].figures] == ["11 lb", "$324", "$176"]
    assert rows(blocks, "To pack") == [
        (Boxes(1, 0), "Backpack", "Worn", "2", ""),
        (Boxes(1, 0), "\t3 × Heavy Pistol", "Packed", "9", "$324"),
    ]


@pytest.mark.parametrize("who", ["deputy", "sergeant", "thug"])
def test_numbers_are_set_right_and_words_left(who):
    game = {"deputy": CAR_WARS, "sergeant": TWILIGHT, "thug": CITY}[who]
    packing = sheet.packing_list(game, character := made(who), character.inventory.active_id, game.settings_type())
    tables = [each for each in flat([*page(game, character).blocks, *packing.blocks]) if isinstance(each, Table)]
    columns = [column for table in tables for column in table.columns]
    amounts = {"Qty", "Cost", "lb", "kg", "GE", "To buy", "Level", "Asset", "Exp.", "Chance"}
    assert [column.right for column in columns] == [column.title in amounts for column in columns]
    others = [each for each in flat(reference(game)) if isinstance(each, Table)]
    assert min(each.share for each in (*columns, *game.party_columns, *(c for t in others for c in t.columns))) > 0


def test_car_wars_weapons_are_shown_unwounded_and_as_they_would_be_used():
    gear = carries("Rifle", spent=3), wields("Light Pistol"), wields("Shield H"), carries("Chainsaw", broken=True)
    more = carries("Grenade Launcher"), carries("Smoke Grenade", quantity=2), carries("Nunchaku")
    skills = {"Handgunner": 6, "Martial Arts": 2, "Blades": 2}
    blocks = page(CAR_WARS, pedestrian(*gear, *more, skills=skills, wounds=1)).blocks
    # 43 lb is -2 initiative. The shield is -1 more, and -1 to a shot, except where two hands mean slinging it.
    assert rows(blocks, "Weapons") == [
        ("Light Pistol", "3+", "1", "3 M", "Can damage tires", Boxes(8, 0)),
        ("Rifle", "1+", "3", "4 M", "Two hands, can damage tires", Boxes(17)),
        ("Chainsaw", "7+", "1d+1", "1", "Two hands, breaks on a 2, can damage tires, broken", ""),
        ("Grenade Launcher", "1+", "Grenade's", "4 M", "Two hands, explodes, Smoke Grenade", Boxes(5, 0)),
        ("2 × Smoke Grenade", "4+", "—", "3 M", "Explodes", ""),
        ("Nunchaku", "6+", "2", "4", "2 attacks", ""),
        ("Bare hands", "4+", "1d-4", "4", "2 attacks", ""),
    ]
    assert rows(blocks, "Skills (160 points)") == [
        *(("Handgunner", "6"), ("Blades", "2"), ("Martial Arts", "2")),
        *(("Area Knowledge", "0"), ("Climbing", "0"), ("Running", "0")),
    ]
    assert ("M: missiles" in prose(blocks), "M: missiles" in prose(page(CAR_WARS, made("mei")).blocks)) == (True, False)


def test_car_wars_protection_is_what_is_worn_and_any_shield():
    shields = wields("Shield I"), carries("Shield H"), wears("Shield J", broken=True)
    owner = pedestrian(wears("Impact Armor", wear=2), carries("Armor A"), wears("Backpack"), *shields, wounds=1)
    assert rows(page(CAR_WARS, owner).blocks, "Damage and protection") == [
        ("Body", "Wounded (-2), unconscious, dead", Boxes(3, 1)),
        ("Impact Armor", "6 DP; stops a melee hit on 2-10 on 2d", Boxes(6, 2)),
        ("Shield I", "Stops 1 DP on 1-2 on 1d, front only", ""),
        ("Shield H", "Stops 1 DP on 1 on 1d, once unslung", ""),
        ("Shield J", "Broken, and stops nothing", ""),
    ]


def test_the_car_wars_party_is_in_order_of_acting():
    body_armor, suit = "Body Armor: 3 DP; stops a melee hit on 1-4 on 1d", "Armor E: stops 2 DP on 1-2 on 1d"
    assert party(CAR_WARS, made("jones"), made("mei"), made("deputy")) == (
        "In order of acting",
        [
            ("Deputy", "2 missile", "Heavy Pistol\n5+, damage 2", "None", Boxes(3), "", Boxes(8)),
            ("Mei", "7", "Nunchaku\n6+, damage 2, 2 attacks", suit, Boxes(3), "", ""),
            ("Jones", "3", "Hatchet\n9+, damage 1d-2", body_armor, Boxes(3), Boxes(3), ""),
        ],
    )


def test_the_car_wars_reference_has_the_rules_tables():
    blocks = reference(CAR_WARS, strikes_huge_cover=1)
    assert rows(blocks, "Collisions") == [("DP", "1d-4", "1d-2", "1d-1", "1d", "2d", "3d")]
    assert [" ".join(row) for row in rows(blocks, "Martial Arts")] == [
        "Attacks 2 2 2 3 3 3 4",
        "To hit +0 +1 +1 +1 +2 +2 +2",
        "Damage +0 +0 +1 +1 +1 +2 +2",
    ]
    headings = {each.title[:7]: [c.title for c in each.columns[1:]] for each in flat(blocks) if isinstance(each, Table)}
    assert (headings["Collisi"], headings["Martial"]) == (["5", "10", "15", "20", "35", "40"], list("0123456"))
    assert [row[1:] for row in rows(blocks, "Cover")] == [("-1", "5-6"), ("-2", "4-6"), ("-3", "3-6"), ("-4", "1-6")]
    assert rows(blocks, "Encumbrance") == [("Move, initiative", "0", "-1", "-2", "-3", "-4")]


@pytest.mark.parametrize(
    ("game", "setting", "words"),
    [
        (CAR_WARS, {"book_melee": True}, "-3 against pedestrians"),
        (CAR_WARS, {"published_figures": True}, "published weapon figures"),
        (CAR_WARS, {"encumbrance": "ge"}, "The limit is 6 GE"),
        (CAR_WARS, {"clear_shots": False}, "if it strikes the cover.\n"),
        (TWILIGHT, {"hit_capacity": "book"}, "chest 3 × (STR + CON)"),
        (CITY, {"untrained": 3}, "or 3 without it"),
    ],
)
def test_a_reference_follows_the_house_rules(game, setting, words):
    assert (words in prose(reference(game)), words in prose(reference(game, **setting))) == (False, True)


def test_a_twilight_sheet_has_target_numbers_as_when_fresh():
    gear = wields(".357 Magnum", spent=6), carries("Uzi"), wears("Steel Helmet"), wears("Kevlar Vest"), carries("Knife")
    more = {
        "terms": [{"name": "School"}, {"name": "Infantry", "officer": True}],
        "contacts": "A priest.",
        "rank": "major",
    }
    skills, experience = {"Small Arms (Pistol)": 5, "Biology": 1}, {"Biology": 1}
    tired = soldier(*gear, skills=skills, experience=experience, fatigue=2, stun=3, sex="woman", **more)
    blocks = page(TWILIGHT, tired).blocks
    assert rows(blocks, "Skills") == [("Biology", "EDU", "1", "5", "1"), ("Small Arms (Pistol)", "STR", "5", "12", "")]
    assert rows(blocks, "Weapons") == [
        (".357 Magnum", "48 / 12 / 6 / 3", "DAR", "2", "1-Nil", "3", "12 m", "Empty"),
        ("Uzi", "14 / 3 / 1 / —", "5", "2", "Nil", "1/5", "30 m", Boxes(32, 0)),
    ]
    assert prose(blocks).splitlines()[:4] == [
        "Major, age 25, body weight 57 kg, throw range 28 m, unarmed damage 1, rads 0, fatigue 2, stun 3.",
        "Armor: Steel Helmet: value 1, head on 1-3 on 1d6. Kevlar Vest: value 1, chest and abdomen.",
        "Terms: School, Infantry (officer).",
        "Contacts: A priest.",
    ]
    assert "Quick shot" in prose(blocks)
    assert prose(page(TWILIGHT, soldier()).blocks).endswith("fatigue ____, stun ____.\nArmor: None.")


def test_the_body_diagram_shows_each_wound_on_a_figure_that_faces_the_reader():
    parts = {each.name: each for each in body.diagram(soldier(damage={"chest": 5}), TWILIGHT.settings_type()).parts}
    assert [(parts[name].lines, parts[name].severity) for name in ("Head", "Chest")] == [
        (("0 of 2",), 0),
        (("5 of 8, slight",), 2),
    ]
    outline = {point for part in parts.values() for point in part.outline}
    assert outline == {(100 - x, y) for x, y in outline}
    assert all(0 <= x <= 100 and 0 <= y <= 200 for x, y in outline)
    assert max(x for x, _ in (*parts["Right arm"].outline, *parts["Right leg"].outline)) < 50
    assert [part.left for part in parts.values()] == [part.anchor[0] < 50 for part in parts.values()]


def test_the_twilight_party_is_in_order_of_initiative_and_then_agl():
    slow, quick = soldier(name="Slow", attributes={"AGL": 2}), soldier(name="Quick", initiative=4)
    _, shown = party(TWILIGHT, slow, made("sergeant"), quick)
    assert [row[:2] for row in shown] == [("Quick", "4"), ("Sergeant Nowak", "1"), ("Slow", "1")]
    assert shown[0][2:] == ("Bare hands", "None", "2, 8, 4", "")
    assert (shown[1][2], shown[1][-1]) == (".357 Magnum, Dam 2\n48 / 12 / 6 / 3", Boxes(6))


def test_the_twilight_reference_has_the_rules_tables():
    blocks = reference(TWILIGHT, hit_chart="1d4 | 1-3: head; 4: chest")
    assert [row[1:] for row in rows(blocks, "Range bands")] == [
        ("1/3 × R", "Easy", "Easy"),
        ("1 × R", "Difficult", "Average"),
        ("2 × R", "Formidable", "Difficult"),
        ("4 × R", "Impossible", "Formidable"),
        ("8 × R", "No shot", "Impossible"),
    ]
    assert rows(blocks, "Hit location") == [("1-3", "Head"), ("4", "Chest")]


def test_a_city_sheet_has_each_roll_and_the_damage_so_far():
    gear = wields("Pistol"), wears("Stab Vest"), wears("Riot Gear", broken=True), carries("Thermos")
    hand = worker(*gear, abilities={"Persuade": "Novice", "Firearms": "Expert"}, damage_rank=2, crew="Drains")
    blocks = page(CITY, hand).blocks
    assert rows(blocks, "Abilities") == [
        ("Firearms", "Expert", "2d12 ≤ 8", "88.9%"),
        ("Persuade", "Novice", "1d12 ≤ 4", "33.3%"),
    ]
    names = "Scrapes and bruises", "Hurt", "Wounded", "Badly wounded", "Critical", "Death"
    assert rows(blocks, "Damage track") == [(Boxes(1, n <= 2), str(n), name) for n, name in enumerate(names, 1)]
    assert {row[0] for row in rows(reference(CITY), "Damage track")} == {Boxes(1, 0)}
    assert [row[:3] for row in rows(blocks, "Weapons")] == [
        ("Pistol", "Firearms", "2d12 ≤ 8"),
        ("Bare hands", "Brawling", "2d12 ≤ 2"),
    ]
    assert prose(blocks).startswith("Crew: Drains.\n")
    assert prose(blocks).endswith("\nAbsorption 2, Coverage 6: Stab Vest (2, 6) and Riot Gear (broken).")


def test_the_city_party_has_no_order():
    title, shown = party(CITY, made("thug"), made("inspector"), worker(wears("Stab Vest", quantity=3)))
    assert (title, [(row[1].splitlines()[0], *row[2:]) for row in shown]) == (
        "The party",
        [
            ("Pistol, 3d12 ≤ 6", "3d12 ≤ 2", "None", Boxes(6, 0)),
            ("Bare hands, 2d12 ≤ 2", "2d12 ≤ 4", "Absorption 2, Coverage 6", Boxes(6, 2)),
            ("Bare hands, 2d12 ≤ 2", "2d12 ≤ 2", "Too many armors", Boxes(6, 0)),
        ],
    )


@pytest.mark.parametrize(
    ("game", "name", "words"),
    [
        (CAR_WARS, "Replica Spear", "To hit 7, damage 1d-4, initiative +7, charging 1d-3, can damage tires, bulk 3 GE"),
        (CAR_WARS, "Derringer", "To hit 8, damage 2, can damage tires, bulk 0 GE"),
        (CAR_WARS, "Laser Rifle", "To hit 6, damage 1d, 2 shots, two hands, full damage to vehicles, bulk 2 GE"),
        (CAR_WARS, "Grenade Launcher", "To hit 7, damage as its grenade, 5 shots, two hands, explodes, bulk 2 GE"),
        (CAR_WARS, "Smoke Grenade", "To hit 9, damage none, explodes, bulk 1 GE"),
        (
            CAR_WARS,
            "Impact Armor",
            "6 DP; stops a melee hit on 2-10 on 2d, move -2 and GE limit 5, bulk 3 GE, or 0 when worn",
        ),
        (CAR_WARS, "Shield J", "Stops 1 DP on 1-3 on 1d, bulk 2 GE"),
        (CAR_WARS, "Battle Vest", "Pockets for pistol, grenade, grenade, clip, clip, knife, bulk 3 GE"),
        (CAR_WARS, "Backpack", "Holds 5 GE, bulk 5 GE, or 0 when worn"),
        (CAR_WARS, "Clip", "1 full load for one kind of gun, bulk 0.5 GE. For guns"),
        (TWILIGHT, "Uzi", "ROF 5, Dam 2, Pen Nil, recoil 1/5, range 30 m, bulk 3, 32 rounds of 9mm"),
        (TWILIGHT, "Pack", "Holds 30 kg"),
        (CITY, "Club", "Melee. Rank on 1d12, 1-4: 1; 5-10: 2; 11-12: 3"),
        (CITY, "Stab Vest", "Absorption 2, Coverage 6"),
        (CITY, "Tool Bag", "Holds 30 lb"),
        (CITY, "Thermos", ""),
    ],
)
def test_an_item_is_described_in_a_line(game, name, words):
    assert game.describe(catalog(game).find(name), game.settings_type()) == words


def test_a_roll_on_the_sheet_counts_however_many_modifiers_there_are():
    def roll(*gear, **skills):
        return rows(page(CAR_WARS, pedestrian(*gear, skills=skills)).blocks, "Weapons")[0][1]

    assert roll(wields("Smoke Grenade")) == "9+"
    assert roll(wields("Gauss Pistol"), wields("Shield H"), Handgunner=9) == f"{6 - 9 + 1}+"


def test_gear_says_what_it_is_loaded_with_and_how_worn_it_is():
    gear = wields("Grenade Launcher", spent=3, ammunition="Smoke"), wears("Body Armor", wear=1, broken=True)
    stacks = pedestrian(*gear, carries("Grenade Launcher", spent=5, ammunition="Smoke")).inventory.stacks
    assert [(CAR_WARS.condition(each), each.item.durability) for each in stacks] == [
        (["2/5 shots", "Smoke Grenade"], 0),
        (["broken", "2/3 DP"], 3),
        (["0/5 shots"], 0),
    ]
    lamp = CITY.item_type(name="Lamp")
    assert (lamp.durability, CITY.category(lamp)) == (0, "Equipment")
