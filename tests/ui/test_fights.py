from pathlib import Path

from PySide6.QtGui import QGuiApplication

from tests.cast import gear_named, pdf_pages


def state(app, name):
    return next(" | ".join(row[1:]) for row in app.cells("Fighters") if row[0] == name)


def attack(app, who, target, faces, *ticks):
    app.pick("Fighters", who)
    app.click("Attack")
    app.choose("Target", target)
    for tick in ticks:
        app.click(tick)
    app.throw(faces)


def test_three_against_three_with_the_library_reopened_half_way(open_window):
    app = open_window()
    app.click("Car Wars")
    app.begin_fight("Dog Boy", "Pike", "Deputy Okafor")
    app.quick_opponent(Name="Biker", Weapon="Hatchet", Armor="Body Armor")
    app.type("Copies", 3)
    app.click("Add copies")
    app.click("Close")
    app.click("Type in ties")
    app.click("Start the fight")
    app.throw("2 6 4")
    assert [row[0] for row in app.cells("Fighters")] == [
        "Deputy Okafor",
        "Pike",
        "Dog Boy",
        "Biker 2",
        "Biker 3",
        "Biker 1",
    ]
    attack(app, "Deputy Okafor", "Biker 1", "6 6")
    attack(app, "Pike", "Biker 2", "6 6 1 1")
    attack(app, "Dog Boy", "Biker 1", "6 6 6 6")
    attack(app, "Biker 3", "Dog Boy", "6 6 3 6 6")
    assert ("Dead" in state(app, "Biker 1"), "held off" in state(app, "Biker 2")) == (True, True)
    table = app.cells("Fighters")
    app.quit()

    app = open_window()
    app.tab("Fights")
    assert app.cells("Fighters") == table
    assert (app.saved("Dog Boy").wounds, gear_named(app.saved("Deputy Okafor"), "Heavy Pistol").spent) == (1, 1)
    app.pick("Fighters", "Biker 2")
    app.click("Attack")
    assert "held off by a spear" in app.words
    app.click("Close")
    app.click("Next turn")
    app.pick("Fighters", "Pike")
    app.menu("Other actions", "Sling Shield H")
    assert "slinging, 3 s" in state(app, "Pike")
    attack(app, "Biker 2", "Dog Boy", "6 6 6 6", "From the side")
    assert app.saved("Dog Boy").wounds == 3
    app.menu("Edit", "Undo")
    assert app.saved("Dog Boy").wounds == 1
    attack(app, "Dog Boy", "Biker 2", "6 6 1 1 6 6", "The defender parries")
    app.click("Next turn")
    attack(app, "Dog Boy", "Biker 3", "6 6 3 5")
    assert [state(app, f"Biker {n}").split(" | ")[-1] for n in (1, 2, 3)] == ["Dead", "Dead", "Unconscious"]
    app.menu("More", "Export the log")
    app.file("fight.txt")
    assert "Biker 3 takes 2 DP and is unconscious." in Path("fight.txt").read_text("utf-8")


def test_the_calculator_shows_what_matters_and_keeps_every_roll(dog_boy):
    app = dog_boy
    app.click("Calculator")
    app.choose("Defender", "Mei")
    assert "Range" not in app.words
    app.choose("Attacker", "Deputy Okafor")
    app.fill(Range="1/2", Cover="Hostage")
    assert (app.figure("Roll needed"), app.figures("Strikes the cover")[0].value * 36) == ("6+ on 2d", 5)
    app.type("Seed", 7, then="Return")
    app.click("Re-roll")
    app.type("Neutral player", "Player two", then="Return")
    app.click("Copy")
    assert "(seed 7)\n\nRolled again by Player two" in QGuiApplication.clipboard().text()
    app.type("Dice thrown at the table", "6 6")
    assert "Next, throw 1d6. Armor" in app.words
    app.type("Dice thrown at the table", "6 7")
    assert "can't show 7" in app.words
    app.throw("6 6 6")
    assert app.saved("Mei").wounds == 2
    app.click("⇄ Swap")
    assert "Mei is unconscious" in app.words
    app.click("Undo")
    app.click("Close")
    assert app.saved("Mei").wounds == 0
    app.open("Boise Back Streets")
    app.tab("Dice record")
    assert [row[2] for row in app.cells("Rolls")] == ["again, by Player two", "seed 7"]


def test_the_referees_pages(dog_boy):
    for name in ("Party sheet", "Rules reference"):
        dog_boy.menu("Campaign", name)
        dog_boy.save_pdf(f"{name}.pdf")
    (party,), (reference,) = pdf_pages("Party sheet.pdf"), pdf_pages("Rules reference.pdf")
    assert party.index("Deputy Okafor") < party.index("Dog Boy") < party.index("Ripper")
    assert "Parry, shield, armor" in reference
