import base64
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.cast import CAR_WARS, FILES, carries, pdf_pages, picture, typed, wears, wields, write, write_cast


@pytest.fixture(autouse=True)
def _cast(library_path):
    write_cast()


@pytest.mark.parametrize(
    ("words", "cost", "weight"),
    [
        (["Armor A", "--lighten", 3], 55, 3),
        (["armor  g ", "--tech-level", 4], 192, 36),
        (["Armor G", "--tech-level", 4, "--lighten", 26], 452, 10),
        (["Shield H", "--tech-level", 3], 20, 2),
        (["club", "--game", "Car-Wars"], 20, 1),
        (["Makarov", "--game", "twilight-2000"], 150, 0.7),
    ],
)
def test_price(run, words, cost, weight):
    found = run("price", *words, "--json").json
    assert (found["cost"], found["weight"]) == (cost, weight)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["price", "Armor A", "--lighten", 4], "the most is 3 lb"),
        (["price", "Armor A", "--tech-level", 9], "above the campaign's"),
        (["price", "Shield H", "--lighten", 1], "can't be lightened"),
        (["price", "Machette"], 'Did you mean "Machete"'),
        (["check", "nobody.json"], "nobody.json"),
        (["sheet", "mei.json", "-o", "no/such/folder.pdf"], "no folder"),
        (["odds", "deputy.json", "jones.json"], "--range"),
        (["odds", "deputy.json", "jones.json", "--range", 21], "out of range"),
        (["odds", "jones.json", "mei.json", "--range", 2], "--range doesn't apply"),
        (["odds", "jones.json", "mei.json", "--charge"], "--charge doesn't apply"),
        (["odds", "jones.json", "mei.json", "--aimed"], "doesn't apply to Car Wars"),
        (["odds", "jones.json", "thug.json"], "can't meet"),
        (["odds", "sergeant.json", "sergeant.json", "--range", 5, "--shots", 4], "at most 3 shots"),
        (["sheet", "mei.json", "-o", "mei.json"], "one of the character files"),
        (["odds", "deputy.json", "mei.json", "--range", 1, "--cover="], "needs a value"),
        (["duel", "thug.json", "inspector.json"], "for Car Wars"),
        (["plan", "pike.json", "--against", "mei.json", "--budget=-1"], "negative"),
        (["list", "--campaign", "Nowhere"], "no campaign"),
    ],
)
def test_bad_input_names_its_cause(run, words, cause):
    ran = run(*words, "--json")
    assert (ran.status, ran.out) == (2, "")
    assert cause in ran.err


def test_a_broken_rule_is_status_1(run):
    ran = run("check", write("two.json", typed(CAR_WARS, "Two", wears("Armor A"), wears("Body Armor"))), "--json")
    assert ran.status == 1
    assert ran.json["problems"] == ["Only one armor can be worn at a time, not Armor A and Body Armor."]


def test_export_then_import_elsewhere_gives_the_same_file(run):
    pack = wears("Backpack", contents=[carries("Knife", quantity=2), carries("Hubcap", cost=5, weight=1.5)])
    portrait = base64.b64encode(picture()).decode()
    run("import", write("in.json", typed(CAR_WARS, "Rover", wields("Rifle"), pack, money=12.5, portrait=portrait)))
    run("export rover -o one.json")
    run("import one.json --library other.sqlite")
    run("export Rover -o two.json --library other.sqlite")
    assert Path("one.json").read_text() == Path("two.json").read_text()
    assert json.loads(Path("two.json").read_text())["portrait"] == portrait
    assert run("check Rover --json").json["weight"] == 14.5


def test_import_is_all_or_nothing_and_never_overwrites(run):
    assert run("import", "mei.json", write("bad.json", FILES["pike"] | {"skils": {}})).status == 2
    assert run("list --json").json == []
    run("import mei.json mei.json thug.json")
    listed = {(each["name"], each["game"]) for each in run("list --json").json}
    assert listed == {("Mei", "car-wars"), ("Mei (2)", "car-wars"), ("Thug", "welcome-to-the-city")}


def test_sheets_of_three_games_in_one_pdf(run):
    assert run("sheet mei.json sergeant.json thug.json -o all.pdf --paper a4").status == 0
    assert [page[:3] for page in pdf_pages("all.pdf")] == ["Mei", "Ser", "Thu"]


def test_a_planned_kit_is_a_character_files_gear(run):
    best = run("plan pike.json --against dog-boy.json --budget 200 --max-weight 30 --json").json["options"][-1]
    write("kit.json", FILES["pike"] | {"gear": best["gear"]})
    checked = run("check kit.json --json").json
    assert (checked["cost"], checked["weight"]) == (best["cost"], best["weight"])
    assert run("duel kit.json dog-boy.json --json").json["a_wins"] == best["win"]


def test_imported_gear_works_in_the_campaign(run, library_path):
    Path("gear.csv").write_text("Name,Cost,Weight,To hit,Damage,Init\nKatana,$30,2,5,1d6+2,+9\n")
    assert run("catalog import gear.csv --dry-run --json").json["items"][0]["cost"] == 30
    assert not library_path.exists()
    run("catalog import gear.csv --game car-wars")
    assert run("catalog import gear.csv --json").json["items"][0]["status"] == "unchanged"
    plan = run("plan", "pike.json", "--against", "jones.json", "--budget", 30, "--campaign", "car wars", "--json")
    assert plan.json["options"][-1]["gear"] == [{"item": "Katana", "use": "wielded"}]


def test_faulty_rows_stop_an_import(run, library_path):
    Path("gear.csv").write_text("Name,Cost,Weight\nLamp,20,3\nAnvil,lots,80\nKite,1,-2\n")
    ran = run("catalog import gear.csv")
    assert ran.status == 2
    assert "Row 3, cost" in ran.err
    assert "Row 4, weight" in ran.err
    assert not library_path.exists()


def test_commands_never_import_qt():
    script = "import sys; from haversack.__main__ import main; main(sys.argv[1:]); sys.exit('PySide6' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", script, "sheet", "mei.json", "-o", "m.pdf"], capture_output=True)
    assert done.returncode == 0
    assert Path("m.pdf").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_it_points_to_the_commands():
    bare = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    done = subprocess.run([sys.executable, "-m", "haversack"], env=bare, capture_output=True, text=True)
    assert done.returncode == 2
    assert "no display" in done.stderr
    assert "haversack --help" in done.stderr


@pytest.mark.parametrize("name", ["Bowie Knife", "Bowie Knife (fixed)"])
def test_a_fixed_bayonet_is_chosen_by_its_name(run, name):
    write("rifle.json", typed(CAR_WARS, "Rifleman", wields("Rifle", contents=[carries("Bayonet")])))
    assert run("odds", "rifle.json", "mei.json", "--weapon", name, "--json").json["needs"] == 10


@pytest.mark.parametrize("game", ["car-wars", "twilight-2000", "welcome-to-the-city"])
def test_generate_adds_legal_players_and_one_seed_gives_the_same(run, game):
    made = [run(f"--library {name}.sqlite generate --game {game} --count 3 --seed 4 --json").json for name in "ab"]
    assert made[0] == made[1]
    assert len({each["name"] for each in made[0]}) == 3
    for each in made[0]:
        checks = [run("--library", f"{name}.sqlite", "check", each["name"], "--json").json for name in "ab"]
        assert checks[0] == checks[1]
        assert checks[0]["problems"] == []
        assert checks[0]["weight"] > 0
