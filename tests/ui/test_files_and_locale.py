from fractions import Fraction as F
from pathlib import Path
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QLocale, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from haversack.rules.values.amounts import Marks, brief, money, number, percent, use_marks
from haversack.ui.parts import progress
from tests.cast import SAMPLES
from tests.ui.driver import LEFT


@pytest.mark.parametrize(
    ("value", "shown"),
    [("42.824", "42.8"), ("1.125", "1.13"), ("20.04", "20.04"), ("19.9999", "≈20"), ("0.004", "0.004"), ("7", "7")],
)
def test_a_figure_at_a_glance_is_short_but_never_seems_to_be_on_a_band_edge(value, shown):
    assert brief(F(value)) == shown


def test_numbers_are_written_with_the_marks_in_use():
    use_marks(Marks(",", "."))
    assert (money(F("1250.5")), number(F("1000.125")), percent(F(1, 8))) == ("$1.250,50", "1.000,125", "12,5%")


@pytest.mark.parametrize("locale", ["de_DE", "fr_FR", "de_CH", "ar_EG", "en_US"])
def test_what_a_list_shows_can_be_typed_back_in(open_window, locale):
    QLocale.setDefault(QLocale(locale))
    app = open_window()
    app.click("Car Wars")
    app.menu("Campaign", "Open the campaign")
    app.tab("Catalog")

    def add(name, cost, weight):
        app.click("New item")
        app.fill(Name=name, Cost=cost, Weight=weight)
        app.click("Save")
        return app.session.library.catalog(app.session.campaign).find(name)

    add("Anvil", "1250", "9/8")
    rows = app.find("Catalog")
    shown = {column.title: column.text(rows.current) for column in rows.columns}
    again = add("Second anvil", shown["Cost"], shown["lb"])
    assert (again.cost, again.weight) == (1250, F(9, 8))
    assert (shown["Cost"] == "$1.250") == (locale == "de_DE")


def export_inventory(app, kind, name):
    app.menu("Character", "Export inventory")
    app.top.selectNameFilter(next(each for each in app.top.nameFilters() if kind in each))
    app.file(name)


@pytest.mark.parametrize(
    ("kind", "typed", "saved"),
    [
        ("Excel", "x", "x.xlsx"),
        ("Excel", "Dog Boy gear.csv", "Dog Boy gear.xlsx"),
        ("CSV", "x.xlsx", "x.xlsx"),
        ("CSV", "Dr. Who", "Dr. Who.csv"),
    ],
)
def test_a_saved_file_gets_the_right_ending(dog_boy, kind, typed, saved):
    export_inventory(dog_boy, kind, typed)
    assert Path(saved).read_bytes().startswith(b"PK") == saved.endswith(".xlsx")
    assert typed == saved or not Path(typed).exists()


def test_an_added_ending_does_not_overwrite_unasked(dog_boy):
    Path("x.xlsx").write_text("precious")
    export_inventory(dog_boy, "Excel", "x")
    assert ("is there already" in dog_boy.words, Path("x.xlsx").read_text()) == (True, "precious")
    dog_boy.click("Replace")
    assert Path("x.xlsx").read_bytes().startswith(b"PK")


def test_a_file_dropped_with_shift_is_taken_as_a_copy_and_no_text_box_takes_it(dog_boy):
    data, move = QMimeData(), Qt.DropAction.MoveAction
    data.setUrls([QUrl.fromLocalFile(str(Path("missing.json").resolve()))])
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(QPointF(5, 40), move | Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.ShiftModifier)
        event.setDropAction(move)
        QApplication.sendEvent(dog_boy.window, event)
        assert (event.isAccepted(), event.dropAction()) == (True, Qt.DropAction.CopyAction)
    dog_boy.tab("Notes")
    notes = dog_boy.find("Notes")
    assert not any(each.acceptDrops() for each in (notes, *notes.findChildren(QWidget)))


def test_a_campaign_chosen_in_the_dialog_is_imported_with_progress(app, monkeypatch):
    """Showing progress lets events through, and one of those deletes the file dialog."""
    monkeypatch.setattr(progress, "_FRAME", -1)
    monkeypatch.setattr(progress, "PATIENCE", -1)
    shown, open_choosers = [], []

    def painting(*_):
        shown.extend(app.dialogs)
        open_choosers.append(closing)

    closing = False
    monkeypatch.setattr(progress, "QApplication", SimpleNamespace(processEvents=painting))
    app.menu("File", "Import")
    chooser = app.top
    chooser.findChild(QLineEdit, "fileNameEdit").setText(str(SAMPLES / "release-1" / "car-wars-campaign.json"))
    closing = True
    chooser.accept()
    closing = False
    app.settle()
    assert (set(shown), any(open_choosers)) == ({"Working"}, False)
    assert len(app.session.roster) == 5
