"""The Party tab: everyone in the campaign at a glance."""

from functools import partial
from typing import Any, NamedTuple

from haversack.rules.values.amounts import money
from haversack.rules.values.blocks import Load
from haversack.ui.campaign import managing
from haversack.ui.files import launch
from haversack.ui.parts.commands import button
from haversack.ui.parts.figures import working
from haversack.ui.parts.layout import column, row
from haversack.ui.parts.rows import Col, Rows
from haversack.ui.session import Session
from haversack.ui.view import CampaignView


class Member(NamedTuple):
    id: str
    character: Any
    load: Load


class Party(CampaignView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        columns = [
            Col("Name", lambda each: each.character.name, 22),
            Col("Player", lambda each: each.character.player, 12),
            Col("Money", lambda each: money(each.character.money), 10, True),
            Col("Carried", lambda each: each.load.weight.text, 10, True, tip=lambda each: working(each.load.weight)),
            Col("Protection", lambda each: self.game.protection(each.character)),
            Col("Broken rules", lambda each: " ".join(p.sentence for p in each.load.problems) or "None", 18),
        ]
        empty = "Nobody is in this campaign yet. Choose “New character”."
        self.rows = Rows("Party", columns, lambda each: each.id, empty=empty)
        self.rows.opened.connect(self._open)
        buttons = (
            button(self, "Party sheet…", partial(launch.party_sheet, self, session)),
            button(self, "Everyone's sheets…", partial(launch.all_sheets, self, session)),
            button(self, "Rules reference…", partial(launch.rules_reference, self, session)),
        )
        new = button(self, "New character…", partial(managing.new_character, self, session), "primary")
        self.setLayout(column(self.rows, row(new, None, *buttons)))

    def refresh(self) -> None:
        game, settings, everyone = self.game, self.settings, self.session.library.characters(self.campaign.id)
        self.rows.show_items([Member(key, each, game.load(each, settings)) for key, each in everyone.items()])

    def _open(self) -> None:
        if self.rows.current:
            self.session.open(self.rows.current.id)
