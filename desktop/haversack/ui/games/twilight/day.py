"""The referee's day: routines, vehicles, task rolls, and the activity log."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice

from msgspec.structs import replace

from haversack.exchange.posts import as_post
from haversack.library import logs
from haversack.library.games import twilight as days
from haversack.library.logs import Entry
from haversack.rules.chance.throws import NarratedDice, SeededDice
from haversack.rules.games.twilight.day import Day
from haversack.rules.games.twilight.diary import DAY_LOGS, TASK_ROLLS, Diary, TaskRoll, Vehicle, week_of
from haversack.rules.games.twilight.model import ACTIVITIES, PERIODS, RefereeRules, Soldier
from haversack.rules.values.fields import Choice, Field, Text, fields_of, rebased
from haversack.rules.values.names import sentence
from haversack.ui.fighting.calculator import Calculator
from haversack.ui.files.sharing import copy_text
from haversack.ui.parts.commands import Button, Command, button
from haversack.ui.parts.dialogs import Prompt
from haversack.ui.parts.editors import Combo, same
from haversack.ui.parts.layout import Label, Transcript, column, evenly, row
from haversack.ui.parts.row_contents import Col
from haversack.ui.parts.rows import Rows
from haversack.ui.session import Session
from haversack.ui.view import CampaignView


def _activity(period: int, soldier: Soldier) -> str:
    return soldier.routine[period]


class DayTab(CampaignView[RefereeRules]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.diary = Diary()
        routines: list[Col[Soldier]] = [Col("Routine", lambda soldier: soldier.name)]
        routines += [Col(hours, partial(_activity, period), 6) for period, hours in enumerate(PERIODS)]
        self.party = Rows("Routines", routines, lambda soldier: soldier.id, empty="The campaign has no characters yet.")
        vehicles: list[Col[Vehicle]] = [
            Col("Vehicle", lambda each: each.name),
            Col("Hours this week", lambda each: f"{each.done} of {each.needs}", 16, True),
        ]
        self.vehicles = Rows("Vehicles", vehicles, lambda each: each.name, empty="The party has no vehicles.")
        rolls: list[Col[Entry[TaskRoll]]] = [
            Col("Day", lambda line: str(line.value.day), 3),
            Col("Who", lambda line: line.value.who, 13),
            Col("Result", lambda line: sentence(line.value.result.partition(" ")[2]), 17),
            Col("Task roll", lambda line: line.value.words),
        ]
        self.rolls = Rows("Task rolls", rolls, lambda line: line.id, empty="No task has been rolled yet.")
        self.routine = Command(self, "Set the routine…", self._set_routine)
        self.vehicle = Command(self, "Change the vehicle…", lambda: self._edit_vehicle(self.vehicles.current))
        self.scrap = Command(self, "Remove the vehicle", lambda: self._put_vehicle(self.vehicles.current, None))
        self.again = Command(self, "Neutral re-roll…", self._reroll)
        self.end = Command(self, "End day", self._end, hint="Run every routine, and write the log")
        self.copies = [
            Command(self, f"Copy as {name}", partial(self._copy, name == "Markdown")) for name in ("text", "Markdown")
        ]
        for rows, command in ((self.party, self.routine), (self.vehicles, self.vehicle), (self.rolls, self.again)):
            rows.opened.connect(command.trigger)
            rows.chosen.connect(self._follow_choice)
        self.today, self.which = Label("", "title"), Combo[str]("Which day's log")
        self.which.currentIndexChanged.connect(self._show_log)
        self.log = Transcript("Activity log", "“End day” runs every routine and writes the log here, ready to post.")
        add = button(self, "Add a vehicle…", lambda: self._edit_vehicle(None))
        task = button(self, "Roll a task…", lambda: Calculator(self, session).tabs.show_tab("Task"))
        left = column(
            (self.party, 4),
            row(Button(self.routine), None),
            (self.vehicles, 3),
            row(add, Button(self.vehicle), Button(self.scrap), None),
            (self.rolls, 4),
            row(task, Button(self.again), None),
            spacing=6,
        )
        right = column(
            row(self.today, None, Button(self.end, "primary")),
            self.log,
            row((self.which, 1), *map(Button, self.copies)),
        )
        self.setLayout(evenly(left, right, shares=(2, 1)))

    def refresh(self) -> None:
        library = self.session.library
        record_id, diary = days.diary(library, self.campaign)
        self.diary = diary
        self.party.show_items(days.party(library, self.campaign))
        self.vehicles.show_items(diary.vehicles)
        self.rolls.show_items(logs.newest_entries(library, record_id or "", TASK_ROLLS), lazy=True)
        self.today.setText(f"Day {diary.day}, week {week_of(diary.day)}")
        ended = logs.newest_entries(library, record_id or "", DAY_LOGS)
        if [entry.id for entry in islice(ended, 1)] != list(self.which.options)[:1]:
            self.which.offer({entry.id: f"Day {entry.value.day}" for entry in ended})
            self.which.setCurrentIndex(0)
        self.end.unless("" if self.party.items else "The campaign has no characters yet.")
        self._show_log()
        self._follow_choice()

    def _follow_choice(self) -> None:
        off = "" if self.settings.routines else "Routines are switched off under House rules."
        self.routine.unless(off or ("" if self.party.current else "Select a character first."))
        for command in (self.vehicle, self.scrap):
            command.unless("" if self.vehicles.current else "Select a vehicle first.")
        roll = self.rolls.current.value if self.rolls.current else None
        if roll is None:
            self.again.unless("Select a roll first.")
        else:
            self.again.unless("It has been rolled again already." if roll.neutral else "")

    def _post(self, markdown: bool) -> str:
        if self.which.value is None:
            return ""
        log = logs.entry(self.session.library, self.which.value, DAY_LOGS)
        return as_post(log.page(self.campaign.name), markdown)

    def _show_log(self) -> None:
        self.log.show_text(self._post(markdown=False))
        self.which.setEnabled(bool(self.which.options))
        for command in self.copies:
            command.unless("" if self.which.options else "No day has ended yet.")

    def _copy(self, markdown: bool) -> None:
        copy_text(self.session, self._post(markdown))

    @contextmanager
    def _changing_day(self, label: str, dice: NarratedDice | None = None) -> Iterator[Day]:
        with self.session.changing() as library, days.changing_day(library, self.campaign, label, dice) as day:
            yield day

    def _set_routine(self) -> None:
        soldier = self.party.require()
        fields: dict[str, Field] = {hours: Choice(f"{hours} h", same(ACTIVITIES)) for hours in PERIODS}
        fields["maintains"] = Choice(
            "Maintains", {"": "Whichever needs it most"} | same(v.name for v in self.diary.vehicles)
        )

        def save(maintains: str, **periods: str) -> None:
            with self.session.changing() as library:
                change = partial(replace, routine=tuple(periods.values()), maintains=maintains)
                library.edit(soldier.id, f"Set {soldier.name}'s routine", change)

        start = dict(zip(PERIODS, soldier.routine, strict=True)) | {"maintains": soldier.maintains}
        Prompt(self, f"{soldier.name}'s routine", "Set", fields, start, save)

    def _put_vehicle(self, old: Vehicle | None, new: Vehicle | None) -> None:
        with self._changing_day("Change the vehicles") as day:
            kept = [
                new and rebased(old, new, each) if old and each.name == old.name else each
                for each in day.diary.vehicles
            ]
            day.set_vehicles(list(filter(None, kept if old else [*kept, new])))
            if old and new:
                day.rename_vehicle(old.name, new.name)

    def _edit_vehicle(self, old: Vehicle | None) -> None:
        fields = fields_of(Vehicle)
        start = {name: getattr(old or Vehicle(name=""), name) for name in fields}
        Prompt(
            self,
            "Vehicle",
            "Save",
            fields,
            start,
            lambda **values: self._put_vehicle(old, replace(old or Vehicle(name=""), **values)),
        )

    def _reroll(self) -> None:
        roll_id, roll = self.rolls.require()

        def again(name: str) -> None:
            with self.session.changing() as library:
                days.reroll(library, self.campaign, roll_id, name, SeededDice())

        words = f"{roll.who}: {roll.words}. The new roll stands, and the record keeps both."
        Prompt(self, "Neutral re-roll", "Roll again", {"name": Text("Neutral player", required=True)}, {}, again, words)

    def _end(self) -> None:
        dice = SeededDice()
        with self._changing_day(f"End day {self.diary.day}", dice) as day:
            day.end(dice)
