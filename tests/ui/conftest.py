import pytest
from PySide6.QtCore import QLocale, QSize

from haversack.ui.parts import screen
from tests.ui.driver import Driver


@pytest.fixture
def open_window(qtbot, library_path, monkeypatch):
    """A window still open at the end must have no stray dialog. An error in any slot fails the test."""
    QLocale.setDefault(QLocale("en_US"))
    drivers = []

    def opened(size=(1280, 720), screen_size=(1440, 900)):
        monkeypatch.setattr(screen, "screen_size", lambda widget: QSize(*screen_size))
        drivers.append(Driver(library_path, size))
        return drivers[-1]

    yield opened
    still_open = [driver for driver in drivers if driver.running]
    stray = [title for driver in still_open for title in driver.dialogs]
    for driver in still_open:
        driver.quit()
    QLocale.setDefault(QLocale("en_US"))
    assert not stray


@pytest.fixture
def app(open_window):
    return open_window()


@pytest.fixture
def dog_boy(app):
    """The Car Wars sample, open at its first character."""
    app.click("Car Wars")
    return app
