"""The Plan tab of games without a planner of their own: affordable weapons and armor, best first."""

from haversack.rules.interface.game import Role
from haversack.rules.reports import comparison
from haversack.rules.reports.comparison import Ranked
from haversack.rules.values.amounts import money, number
from haversack.rules.values.errors import Progress, Refused
from haversack.rules.values.fields import Number
from haversack.rules.values.names import sentence
from haversack.ui.fighting.opponents import SidePicker, range_form
from haversack.ui.parts.commands import Button, Command
from haversack.ui.parts.figures import working
from haversack.ui.parts.form import Form
from haversack.ui.parts.job import Job
from haversack.ui.parts.layout import Label, captioned, column, evenly, note, row
from haversack.ui.parts.row_contents import Col
from haversack.ui.parts.rows import Rows
from haversack.ui.session import Session
from haversack.ui.view import CharacterView


class Ranking(CharacterView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.opponent = SidePicker(session, self.campaign, "Opponent", avoid=[self.character_id])
        self.form = Form({"budget": Number("Budget", unit="$")})
        self.form.set({"budget": self.character.money})
        self.opponent.changed.connect(self.refresh)
        self.range = range_form(self.game)
        self.form.edited.connect(self.refresh)
        self.range.edited.connect(self.refresh)
        self.job, self.problem = Job(self._show), note("problem")
        self.job.failed.connect(self.problem.say)
        self.lists: dict[Role, Rows[Ranked]] = {
            "weapon": self._list("Weapons", "Hurts"),
            "armor": self._list("Armor", "Is hurt"),
        }
        self.keep = Command(self, "Make a loadout of the selected two", self._keep)
        words = "Exact odds for a single attack, with each item in place of what is in use. Average harm settles ties."
        self.setLayout(
            column(
                row((captioned("Against", self.opponent), 2), self.range, self.form, spacing=16),
                Label(words, "muted", wrap=True),
                self.problem,
                (evenly(*(column(rows) for rows in self.lists.values())), 1),
                row(Button(self.keep, "primary"), (self.job, 1), None),
            )
        )

    def _list(self, title: str, odds: str) -> Rows[Ranked]:
        columns: list[Col[Ranked]] = [
            Col(title, lambda each: each.stack.name),
            Col("Cost", lambda each: money(each.stack.cost), 7, True),
            Col(odds, lambda each: each.odds.text, 7, True, tip=lambda each: working(each.odds)),
            Col("Harm", lambda each: number(each.average, 2), 6, True, tip=lambda each: "On average, an attack"),
        ]
        return Rows(title, columns, lambda each: each.stack.name, empty="Nothing is within the budget.")

    def refresh(self) -> None:
        self.keep.unless("The lists aren't ready.")
        try:
            budget, opponent = self.form.values()["budget"], self.opponent.character
            distance = self.range.values().get("distance")
        except Refused as refusal:
            self.job.cancel()
            self.problem.say(sentence(str(refusal)))
            return
        self.problem.say("")
        game, character, items, settings = self.game, self.character, self.catalog.on_sale, self.settings

        def work(progress: Progress) -> dict[Role, list[Ranked]]:
            roles: tuple[Role, ...] = ("weapon", "armor")
            return {
                r: comparison.rank(game, r, character, opponent, items, budget, settings, distance, progress)
                for r in roles
            }

        self.job.start(work)

    def _show(self, ranked: dict[Role, list[Ranked]]) -> None:
        for role, rows in self.lists.items():
            rows.show_items(ranked[role])
            if not rows.current:
                rows.select_place(0)
        self.keep.unless("" if any(ranked.values()) else "Nothing is within the budget.")

    def _keep(self) -> None:
        chosen = [rows.current.stack for rows in self.lists.values() if rows.current]
        name = f"Against {self.opponent.character.name}"
        self.make_loadout(name, chosen)
