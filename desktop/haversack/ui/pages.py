"""What fills the middle of the window. A tab's module is imported, and its widgets made, when it is first shown."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QResizeEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from haversack.ui.games import game_ui
from haversack.ui.load_panel import LoadPanel
from haversack.ui.parts.commands import Button
from haversack.ui.parts.layout import Label, Line, Piece, card, column, row
from haversack.ui.session import CampaignView, Session
from haversack.ui.theme import ICONS

if TYPE_CHECKING:
    from haversack.ui.menus import Menus


def view_named(path: str) -> Callable[[Session], QWidget]:
    """From "module:Class", under haversack.ui."""
    module, _, name = path.partition(":")
    view: Callable[[Session], QWidget] = getattr(import_module(f"haversack.ui.{module}"), name)
    return view


class _Frame(QWidget):
    """Holds a view without a layout. Through one, any change of a label would have Qt repaint the whole tab."""

    view: QWidget | None = None

    def hold(self, view: QWidget) -> None:
        self.view = view
        view.setParent(self)
        self.resizeEvent(None)
        view.show()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        if self.view:
            self.view.setGeometry(self.rect().adjusted(0, 8, 0, 0))


class LazyTabs(QTabWidget):
    def __init__(self, session: Session, views: Mapping[str, str]) -> None:
        super().__init__()
        self.session, self.views = session, views
        self.setMinimumSize(740 if session.character else 920, 520)
        self.tabBar().setAccessibleName("Tabs")
        for name in views:
            self.addTab(_Frame(), name)
        self.currentChanged.connect(self.current_view)

    def current_view(self) -> QWidget:
        frame = self.currentWidget()
        assert isinstance(frame, _Frame)
        view = frame.view or view_named(self.views[self.tabText(self.currentIndex())])(self.session)
        if frame.view is None:
            frame.hold(view)
        return view


class Page(CampaignView):
    def __init__(self, session: Session, views: Mapping[str, str], buttons: list[Piece], side: QWidget | None) -> None:
        super().__init__(session)
        self.is_character = session.character is not None
        self.tabs = LazyTabs(session, views)
        self._title, self._about = Line("", "title"), Line("", "muted")
        head = row((column(self._title, self._about, spacing=0), 1), *buttons)
        self.setLayout(row((column(head, (self.tabs, 1), spacing=4), 1), *[side] * bool(side), spacing=12))
        session.show_loadout.connect(self._show_loadout)
        session.show_tab.connect(self._turn_to)

    def _turn_to(self, name: str) -> None:
        if self.isVisible():
            self.show_tab(name)
            self.tabs.setFocus()

    def _show_loadout(self, name: str) -> None:
        if self.isVisible():
            loadouts: Any = self.show_tab("Loadouts")
            loadouts.rows.select(name)

    @property
    def tab_name(self) -> str:
        return self.tabs.tabText(self.tabs.currentIndex())

    def show_tab(self, name: str) -> QWidget:
        if name in self.tabs.views:
            self.tabs.setCurrentIndex(list(self.tabs.views).index(name))
        return self.tabs.current_view()

    def refresh(self) -> None:
        character = self.session.character
        self._title.setText(character.name if character else self.campaign.name)
        about = [self.game.title, self.campaign.name if character else "Campaign"]
        about += [f"loadout: {character.active_loadout}"] if character and len(character.loadouts) > 1 else []
        self._about.setText(" · ".join(dict.fromkeys(about)))


def character_page(session: Session, menus: "Menus") -> Page:
    assert session.campaign
    views = {
        "Character": "character.profile:Profile",
        "Gear": "character.gear:GearTab",
        "Loadouts": "character.loadouts:Loadouts",
        "Plan": game_ui(session.campaign.game).planner,
        "Ledger": "character.ledger:Ledger",
        "Notes": "character.profile:Notes",
    }
    return Page(session, views, [Button(menus.calculator), Button(menus.sheet)], LoadPanel(session))


def campaign_page(session: Session, menus: "Menus") -> Page:
    assert session.campaign
    views = {
        "Party": "campaign.party:Party",
        "House rules": "campaign.house_rules:HouseRules",
        "Catalog": "campaign.catalog:CatalogTab",
        "Fights": "fighting.tracker:Tracker",
        **game_ui(session.campaign.game).campaign_tabs,
        "Dice record": "campaign.dice_record:DiceRecord",
    }
    return Page(session, views, [Button(menus.calculator)], None)


class Welcome(QWidget):
    def __init__(self, menus: "Menus") -> None:
        super().__init__()
        picture = Label()
        picture.setPixmap(QIcon(str(ICONS / "haversack.png")).pixmap(72, 72))
        words = "Make characters, plan their gear, settle fights and print sheets. Every change is saved at once."
        box = card(
            "",
            row(
                picture,
                (column(Label("Welcome to Haversack", "title"), Label(words, "muted", wrap=True)), 1),
                spacing=14,
            ),
            Label("Look around a sample campaign", "heading"),
            row(*((Button(each, "" if place else "primary"), 1) for place, each in enumerate(menus.samples))),
            Label("Or start your own", "heading"),
            row(*((Button(each), 1) for each in (menus.new_character, menus.new_campaign, menus.bring_in))),
            Label("You can also drop a character, campaign or gear list on this window.", "muted", wrap=True),
        )
        box.setFixedWidth(580)
        if layout := box.layout():
            layout.setContentsMargins(28, 24, 28, 24)
            layout.setSpacing(14)
        self.setLayout(column(None, row(None, box, None), None))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
