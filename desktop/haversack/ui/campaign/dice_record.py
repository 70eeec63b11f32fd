"""The Dice record tab: every roll made in the campaign."""

from haversack.rules.fighting.fight import Roll
from haversack.rules.interface.records import ROLLS
from haversack.ui.files.sharing import copy_text
from haversack.ui.parts.commands import Button, Command
from haversack.ui.parts.layout import Transcript, column, evenly, row
from haversack.ui.parts.rows import Col, Rows
from haversack.ui.session import Session
from haversack.ui.view import CampaignView


class DiceRecord(CampaignView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        columns: list[Col[Roll]] = [
            Col("When", lambda roll: roll.date, 16),
            Col("What", lambda roll: "".join(roll.lines[:1])),
            Col("Dice", lambda roll: f"again, by {roll.neutral}" if roll.neutral else roll.origin, 18),
        ]
        self.rows = Rows(
            "Rolls", columns, empty="Every roll made in the calculator or in a fight is kept here.", many=True
        )
        self.rows.chosen.connect(self._show)
        self.text = Transcript("The selected rolls")
        self.copy = Command(self, "Copy", lambda: copy_text(session, self.text.toPlainText()))
        self.setLayout(evenly(column(self.rows), column(self.text, row(None, Button(self.copy))), shares=(3, 2)))

    def refresh(self) -> None:
        self.rows.show_items(list(self.session.library.records(self.campaign, ROLLS).values())[::-1])
        if not self.rows.current:
            self.rows.select_place(0)
        self._show()

    def _show(self) -> None:
        told = []
        for roll in reversed(self.rows.selected):
            heading = [f"Rolled again by {roll.neutral}:"] if roll.neutral else []
            told.append("\n".join([*heading, *roll.lines, f"({roll.origin})"]))
        self.text.show_text("\n\n".join(told))
        self.copy.unless("" if self.rows.selected else "Select a roll first.")
