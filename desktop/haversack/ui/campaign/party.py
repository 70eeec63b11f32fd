"""The Party tab: everyone in the campaign at a glance."""

from functools import partial
from typing import NamedTuple

from haversack.library.library import Listing
from haversack.rules.values.amounts import money
from haversack.rules.values.errors import Refused
from haversack.ui.campaign import managing
from haversack.ui.files import launch
from haversack.ui.parts.commands import button
from haversack.ui.parts.figures import working
from haversack.ui.parts.layout import column, row
from haversack.ui.parts.row_contents import Col
from haversack.ui.parts.rows import Rows
from haversack.ui.session import Session
from haversack.ui.view import CampaignView


class Member(NamedTuple):
    """The cells that need the whole character."""

    money: str = "—"
    carried: str = "—"
    carried_working: str = ""
    health: str = "—"
    protection: str = "—"
    problems: str = ""


class Party(CampaignView):
    """Lists the roster, and reads a character only when their row is drawn."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._members: dict[str, Member] = {}
        member = self._member
        columns: list[Col[Listing]] = [
            Col("Name", lambda each: each.name, 18),
            Col("Player", lambda each: each.player, 12, spare=1),
            Col("Money", lambda each: member(each).money, 10, True),
            Col("Carried", lambda each: member(each).carried, 10, True, tip=lambda each: member(each).carried_working),
            Col("Health", lambda each: member(each).health, 13),
            Col("Protection", lambda each: member(each).protection),
            Col("Broken rules", lambda each: member(each).problems, 14),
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
        self._members.clear()
        campaign_id = self.campaign.id
        self.rows.show_items([each for each in self.session.roster if each.campaign_id == campaign_id])

    def _member(self, listing: Listing) -> Member:
        if listing.id not in self._members:
            self._members[listing.id] = self._read(listing.id)
        return self._members[listing.id]

    def _read(self, character_id: str) -> Member:
        try:
            character = self.session.library.character(character_id)
            load = self.game.load(character, self.settings)
        except Refused as refusal:  # damaged, or just deleted elsewhere; painting must go on
            return Member(problems=str(refusal))
        problems = " ".join(each.sentence for each in load.problems) or "None"
        health = self.game.glance.health(character, self.settings).state.text
        protection = self.game.protection(character)
        return Member(money(character.money), load.weight.brief, working(load.weight), health, protection, problems)

    def _open(self) -> None:
        if self.rows.current:
            self.session.open(self.rows.current.id)
