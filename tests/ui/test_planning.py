from threading import Event

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QProgressBar

from haversack.rules.games.car_wars import planner
from tests.cast import pdf_pages

CHART = "Chart of cost against chance to win"


def test_from_a_plan_to_a_bought_loadout_and_its_sheet(dog_boy):
    app = dog_boy
    app.open("Pike")
    app.tab("Plan")
    app.fill(Opponent="Ripper", Budget=-5)
    app.wait_for(lambda: "-5 is negative" in app.words)
    app.click("Pin")
    app.choose("Item", "Machete")
    app.click("Pin")
    app.type("Budget", 120)
    app.wait_for(lambda: app.cells("The best kits"))
    chart = app.find(CHART)
    QTest.mouseClick(chart, Qt.MouseButton.LeftButton, pos=chart.point(1).toPoint())
    assert "Machete, Armor A (tech level 0)" in app.words
    app.click("Make it a loadout")
    assert (app.figure("2 items to buy"), app.figure("Left afterwards")) == ("$109", "$771")
    app.click("Buy it all")
    app.menu("Edit", "Undo")
    assert app.figure("Money") == "$880"
    app.menu("Edit", "Redo")
    app.click("Make active")
    app.click("Sheet")
    app.save_pdf("plan.pdf")
    assert "Gear: Against Ripper ($109, 41 lb)" in pdf_pages("plan.pdf")[0]


def test_a_long_plan_shows_progress_and_can_be_stopped(dog_boy, monkeypatch):
    app, stopped = dog_boy, Event()

    def endless(*asked):
        try:
            while not stopped.wait(0.005):
                asked[-1](1, 4)
        finally:
            stopped.set()

    app.tab("Plan")
    monkeypatch.setattr(planner, "plan", endless)
    app.find("Budget").setText("9")
    app.wait_for(lambda: app.showing(QProgressBar))
    assert app.find("Progress").value() == 25
    app.click("Stop")
    app.wait_for(stopped.is_set)
    assert "Stopped before it was done" in app.words


def test_a_loadout_becomes_a_kit_and_a_packing_list(dog_boy):
    app = dog_boy
    app.tab("Loadouts")
    app.click("New")
    app.choose("It starts as", "Nothing")
    app.type("Name", "Night job", then="Return")
    app.pick("Gear in this loadout", "Replica Sword")
    app.click("Wield")
    app.click("Add from the shop")
    app.shop("Walkie-Talkie", "Add to the loadout")
    app.click("Close")
    app.menu("More", "Packing list")
    app.save_pdf("list.pdf")
    assert "Walkie-Talkie Carried 2 $250" in pdf_pages("list.pdf")[0]
    app.menu("More", "Save as a kit")
    app.click("Save")
    app.open("Mei")
    app.menu("More", "New from a kit")
    app.click("Use")
    assert app.figure("2 items to buy") == "$450"


def test_loadouts_and_items_side_by_side(dog_boy):
    app = dog_boy
    app.menu("Character", "Compare")
    app.fill(Column_4="Mei", Opponent="Ripper")
    assert [each.text for each in app.figures("Initiative")] == ["4", "7", "5", "7"]
    assert "≠ Wins the duel" in app.words
    app.click("Close")
    app.tab("Gear")
    app.tab("Melee")
    app.pick("Shop", "Hatchet")
    app.pick("Shop", "Machete", also=True)
    app.click("Compare")
    assert [each.text for each in app.figures("Price")] == ["$25", "$100"]
    app.click("Close")


def test_the_other_games_rank_what_is_affordable(app):
    app.click("Twilight: 2000")
    app.tab("Plan")
    app.fill(Budget=130, Shots_at=5)
    assert [row[0] for row in app.cells("Weapons")] == ["M1911A1", ".38 Revolver"]
    app.click("Make a loadout")
    assert app.figure("2 items to buy") == "$202.10"  # the gun comes loaded
