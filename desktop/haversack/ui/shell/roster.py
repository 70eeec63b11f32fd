"""The campaigns and their characters, with search."""

from typing import NamedTuple

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLineEdit, QMenu

from haversack.rules.values.names import fold
from haversack.ui.parts.commands import Button, fill
from haversack.ui.parts.layout import column, tip
from haversack.ui.parts.rows import Col, Look, Rows
from haversack.ui.session import Session
from haversack.ui.shell.commands import WindowCommands
from haversack.ui.view import View

_UNAVAILABLE = "It can't be opened. Click it to see why."


class _Entry(NamedTuple):
    id: str
    name: str
    game: str = ""  # only a campaign has one


def _look(entry: _Entry) -> Look:
    if entry.game == _UNAVAILABLE:
        return Look("muted", aside="unavailable")
    return Look(bold=True) if entry.game else Look(indent=1)


class Roster(View):
    def __init__(self, session: Session, commands: WindowCommands) -> None:
        super().__init__(session)
        self.commands = commands
        self.search = QLineEdit(placeholderText="Search characters", clearButtonEnabled=True)
        self.search.setAccessibleName("Search characters")
        self.search.textChanged.connect(self.refresh)
        self.search.returnPressed.connect(self._open_first)
        self.rows = Rows[_Entry](
            "Campaigns and characters",
            [
                Col(
                    "",
                    lambda entry: entry.name,
                    tip=lambda entry: tip("\n".join(filter(None, (entry.name, entry.game)))),
                )
            ],
            key=lambda entry: entry.id,
            look=_look,
        )
        self.rows.horizontalHeader().hide()
        self.rows.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 12)
        self.rows.chosen.connect(self._open)
        self.rows.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.rows.customContextMenuRequested.connect(self._offer)
        self.setLayout(column(self.search, self.rows, Button(commands.new_character), spacing=6))
        self.setFixedWidth(max(176, self.fontMetrics().height() * 12))
        self._following = False
        self._listed: object = None

    def refresh(self) -> None:
        wanted, session = fold(self.search.text()), self.session
        self._following = True
        listed = (wanted, session.roster, session.campaigns, list(session.unavailable))
        if self._listed != listed:
            self._listed = listed
            self._list(wanted)
        if self.rows.current is None or self.rows.current.id != session.open_id:
            self.rows.select(session.open_id)
        self._following = False

    def _list(self, wanted: str) -> None:
        members: dict[str, list[_Entry]] = {}
        for each in self.session.roster:
            if not wanted or wanted in fold(f"{each.name} {each.player}"):
                members.setdefault(each.campaign_id, []).append(_Entry(each.id, each.name))
        entries: list[_Entry] = []
        for campaign in self.session.campaigns:
            if campaign.id in members or wanted in fold(campaign.name):
                entries += [_Entry(campaign.id, campaign.name, campaign.game.title), *members.get(campaign.id, ())]
        entries += [_Entry(each.id, each.name, _UNAVAILABLE) for each in self.session.unavailable.values()]
        self.rows.empty = "Nobody has that name." if wanted else "Your campaigns and characters will be listed here."
        self.rows.show_items(entries)

    def _open(self) -> None:
        if self.rows.current and not self._following:
            self.session.open(self.rows.current.id)

    def _open_first(self) -> None:
        if first := next((entry for entry in self.rows.items if not entry.game), None):
            self.session.open(first.id)

    def _offer(self, at: QPoint) -> None:
        place = self.rows.rowAt(at.y())
        if place >= 0 and self.rows.items[place].id != self.session.open_id:
            return  # the menu acts on what is open, and that row couldn't be opened
        menu = fill(QMenu(self), self.commands.of_character if self.session.character else self.commands.of_campaign)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(self.rows.viewport().mapToGlobal(at))
