"""What fills the middle of the window: the page of a character or a campaign, or the welcome."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QWidget

from haversack.rules.values.ids import Id
from haversack.ui.character.load_panel import LoadPanel
from haversack.ui.character.loadouts import Loadouts
from haversack.ui.parts.commands import Button
from haversack.ui.parts.layout import Label, Line, Piece, card, column, row
from haversack.ui.session import Session, ViewFactory
from haversack.ui.shell import views
from haversack.ui.shell.commands import WindowCommands
from haversack.ui.tabs import LazyTabs
from haversack.ui.theme import ICONS
from haversack.ui.view import CampaignView


class Page(CampaignView):
    def __init__(
        self, session: Session, tabs: Mapping[str, ViewFactory], buttons: list[Piece], side: QWidget | None
    ) -> None:
        super().__init__(session)
        self.is_character = session.character is not None
        self.tabs = LazyTabs(session, tabs)
        self._title, self._about = Line("", "title"), Line("", "muted")
        head = row((column(self._title, self._about, spacing=0), 1), *buttons)
        body = row((column(head, (self.tabs, 1), spacing=4), 1), spacing=12)
        if side:
            body.addWidget(side)
        self.setLayout(body)
        session.show_loadout.connect(self._show_loadout)
        session.show_tab.connect(self._turn_to)

    def _turn_to(self, name: str) -> None:
        if self.isVisible():
            self.show_tab(name)
            self.tabs.setFocus()

    def _show_loadout(self, loadout_id: Id) -> None:
        if self.isVisible():
            loadouts = self.show_tab("Loadouts")
            assert isinstance(loadouts, Loadouts)
            loadouts.rows.select(loadout_id)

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
        about += (
            [f"loadout: {character.inventory.active.name}"]
            if character and len(character.inventory.loadouts) > 1
            else []
        )
        self._about.setText(" · ".join(dict.fromkeys(about)))


def character_page(session: Session, commands: WindowCommands) -> Page:
    assert session.campaign
    tabs: dict[str, ViewFactory] = {
        "Character": views.profile,
        "Gear": views.gear,
        "Loadouts": views.loadouts,
        "Plan": session.game_ui(session.campaign.game).planner or views.ranking,
        "Ledger": views.ledger,
        "Notes": views.notes,
    }
    return Page(session, tabs, [Button(commands.calculator), Button(commands.sheet)], LoadPanel(session))


def campaign_page(session: Session, commands: WindowCommands) -> Page:
    assert session.campaign
    tabs: dict[str, ViewFactory] = {
        "Party": views.party,
        "House rules": views.house_rules,
        "Catalog": views.catalog,
        "Fights": views.tracker,
        **session.game_ui(session.campaign.game).campaign_tabs,
        "Dice record": views.dice_record,
    }
    return Page(session, tabs, [Button(commands.calculator)], None)


class Welcome(QWidget):
    def __init__(self, commands: WindowCommands) -> None:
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
            row(*((Button(each, "" if place else "primary"), 1) for place, each in enumerate(commands.samples))),
            Label("Or start your own", "heading"),
            row(*((Button(each), 1) for each in (commands.new_character, commands.new_campaign, commands.bring_in))),
            Label("You can also drop a character, campaign or gear list on this window.", "muted", wrap=True),
        )
        box.setFixedWidth(580)
        if layout := box.layout():
            layout.setContentsMargins(28, 24, 28, 24)
            layout.setSpacing(14)
        self.setLayout(column(None, row(None, box, None), None))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
