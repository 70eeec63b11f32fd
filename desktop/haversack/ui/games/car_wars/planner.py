"""The Plan tab for Car Wars: the best duelling kit at each price."""

from functools import partial
from typing import cast

from PySide6.QtCore import Qt, QTimer

from haversack.rules.games.car_wars import planner
from haversack.rules.games.car_wars.model import CarWarsItem, HouseRules, Pedestrian
from haversack.rules.games.car_wars.planner import Option
from haversack.rules.planning.wishes import Wishes
from haversack.rules.values.amounts import money, number, percent
from haversack.rules.values.errors import Refused
from haversack.rules.values.fields import Choice, Field, Flag, Number
from haversack.rules.values.names import sentence
from haversack.rules.values.working import chance
from haversack.ui.fighting.opponents import SidePicker
from haversack.ui.games.car_wars.frontier import Frontier
from haversack.ui.parts.commands import Button, Command, button
from haversack.ui.parts.dialogs import Prompt
from haversack.ui.parts.editors import same
from haversack.ui.parts.figures import working
from haversack.ui.parts.form import Form
from haversack.ui.parts.job import Job
from haversack.ui.parts.layout import Label, Line, captioned, card, column, evenly, note, row, scrolling
from haversack.ui.parts.row_contents import Col
from haversack.ui.parts.rows import Rows
from haversack.ui.session import Session
from haversack.ui.view import CharacterView

_FIELDS: dict[str, Field] = {
    "budget": Number("Budget", unit="$"),
    "max_weight": Number("Weight limit", unit="lb", optional=True, help="Empty for none. It counts the other load."),
    "extra_weight": Number("Other load", unit="lb", help="What else must be carried."),
}


def kit_words(option: Option) -> str:
    words = [gear.described + (" (owned)" if gear.id else "") for gear in option.gear]
    armed = any(planner.slot(gear.item) == "weapon" for gear in option.gear)
    return ", ".join(words if armed else ["Bare hands", *words])


class Planner(CharacterView[Pedestrian, HouseRules, CarWarsItem]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.opponent = SidePicker(session, self.campaign, "Opponent", avoid=[self.character_id])
        self.form, self.free = Form(_FIELDS, across=3), Form({"owned_is_free": Flag("Owned gear is free")})
        self.form.set({"budget": self.character.money, "extra_weight": 0})
        self.wishes: dict[str, list[str]] = {"Pinned": [], "Ruled out": []}
        self._asked: object = None
        self._soon = QTimer(self, singleShot=True, interval=150)
        self._soon.timeout.connect(self.refresh)
        for signal in (self.opponent.changed, self.form.edited, self.free.edited):
            signal.connect(self._soon.start)
        self.job, self.problem, self.limits = Job(self._show), note("problem"), Line("", "muted")
        self.job.failed.connect(self._refused)
        self.chart = Frontier()
        columns: list[Col[Option]] = [
            Col("Cost", lambda each: money(each.cost), 7, True),
            Col("Wins", lambda each: percent(each.win), 9, True, tip=lambda each: working(chance("Wins", each.win))),
            Col("lb", lambda each: number(each.weight), 5, True),
            Col("Kit", kit_words),
        ]
        self.rows = Rows("The best kits", columns, lambda each: each.cost)
        self.rows.chosen.connect(self._explain)
        self.chart.chosen.connect(self.rows.select_place)
        self.kit, self.why = Label("", "strong", wrap=True), Label("", wrap=True)
        self.keep = Command(self, "Make it a loadout", self._keep)
        self.forget = Command(self, "Clear both", self._forget, hint="Forget what is pinned and ruled out")
        limits = (
            button(self, f"{verb}…", partial(self._ask, verb, key))
            for verb, key in zip(("Pin", "Rule out"), self.wishes, strict=True)
        )
        chosen = card("", self.kit, (scrolling(column(self.why)), 1), Button(self.keep, "primary"))
        self.why.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(
            column(
                row((captioned("Against", self.opponent), 1), self.free, spacing=16),
                self.form,
                row(*limits, Button(self.forget), (self.limits, 1), (self.job, 1)),
                self.problem,
                (evenly(column(card("", self.chart)), column(chosen), shares=(5, 3)), 3),
                (self.rows, 2),
            )
        )

    def _ask(self, verb: str, key: str) -> None:
        items = (*self.catalog.on_sale, *(gear.item for gear in self.character.inventory.stacks))
        fields = {"name": Choice("Item", same(item.name for item in items if planner.slot(item)))}

        def limit(name: str) -> None:
            self.wishes = {each: [n for n in names if n != name] for each, names in self.wishes.items()}
            self.wishes[key].append(name)
            self.refresh()

        start = self.rows.current.gear[0].item.name if self.rows.current and self.rows.current.gear else ""
        Prompt(self, f"{verb} an item", verb, fields, {"name": start}, limit)

    def _forget(self) -> None:
        self.wishes = {key: [] for key in self.wishes}
        self.refresh()

    def refresh(self) -> None:
        self.limits.setText("  ".join(f"{key}: {', '.join(names)}." for key, names in self.wishes.items() if names))
        self.forget.unless("" if self.limits.text() else "Nothing is pinned or ruled out.")
        try:
            pinned, ruled_out = map(tuple, self.wishes.values())
            wishes = Wishes(**self.form.values(), **self.free.values(), pinned=pinned, ruled_out=ruled_out)
            asked = (
                self.character,
                cast(Pedestrian, self.opponent.character),
                self.catalog.on_sale,
                wishes,
                self.settings,
            )
        except Refused as refusal:
            self.job.cancel()
            self._refused(str(refusal))
            return
        if asked != self._asked:
            self._asked = asked
            self.keep.unless("The plan isn't ready.")
            self.job.start(partial(planner.plan, *asked))

    def _refused(self, words: str) -> None:
        self._asked = None
        self._show([])
        self.problem.say(sentence(words))

    def _show(self, options: list[Option]) -> None:
        self.problem.say("")
        self.rows.show_items(options, keep=False)
        self.rows.select_place(len(options) - 1)
        self._explain()

    def _explain(self) -> None:
        option = self.rows.current
        place = self.rows.items.index(option) if option else -1
        self.rows.scrollTo(self.rows.currentIndex())
        self.chart.show_options(self.rows.items, place)
        self.keep.unless("" if option else "Choose a kit first.")
        self.kit.setText(kit_words(option) if option else "")
        cheaper = self.rows.items[place - 1] if place > 0 else None
        reasons = planner.reasons(self.character, option, cheaper, self.settings) if option else []
        self.why.setText("\n".join(f"• {each}" for each in reasons))

    def _keep(self) -> None:
        name, gear = f"Against {self.opponent.character.name}", self.rows.require().gear
        self.make_loadout(name, gear)
