import sqlite3
from contextlib import closing

from haversack.library import sharing
from tests.cast import CAR_WARS, CITY

BIN = "Deleted characters and campaigns"


def test_a_character_deleted_in_a_first_short_sitting_comes_back_in_the_next(open_window):
    app = open_window()
    app.create("Rook")
    app.menu("Character", "Delete character")
    assert "in the bin" in app.words
    app.quit()
    app = open_window()
    app.menu("File", "Bin")
    assert [row[:2] for row in app.cells(BIN)] == [["Rook", "Character in Car Wars"]]
    app.click("Restore")
    assert app.character.name == "Rook"


def test_deleting_for_good_asks_first(dog_boy):
    app = dog_boy
    app.menu("Campaign", "Delete campaign")
    app.click("Delete")
    app.menu("File", "Bin")
    app.click("Delete for good…")
    assert "with all its characters" in app.words
    app.click("Delete for good")
    assert (app.cells(BIN), app.button("Restore").isEnabled()) == ([], False)
    app.click("Close")


def test_a_campaign_of_an_unknown_game_is_listed_and_says_why_it_will_not_open(open_window, library):
    strange = sharing.add_sample(library, CAR_WARS)
    known = sharing.add_sample(library, CITY)
    with closing(sqlite3.connect(library.path)) as database, database:
        database.execute("UPDATE campaign SET game = 'ogre' WHERE id = ?", [strange.id])
    app = open_window()
    app.open(strange.name)
    assert "a game that this Haversack doesn't know" in app.words
    assert app.session.campaign == known


def test_an_empty_library_points_to_its_backups(open_window, library_path):
    app = open_window()
    app.click("Car Wars")
    app.quit()
    library_path.unlink()
    assert "it has backups" in open_window().words
