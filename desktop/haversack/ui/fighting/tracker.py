"""The Fights tab."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QCheckBox, QMenu

from haversack.library import fights
from haversack.rules.chance.throws import MoreDice, NarratedDice, Thrower, TypedDice
from haversack.rules.fighting.fight import Fight, Fighter, MoveKey
from haversack.rules.values.errors import Refused
from haversack.rules.values.fields import Text
from haversack.rules.values.ids import Id
from haversack.rules.values.names import unused
from haversack.ui.fighting.dice_panel import DiceDialog
from haversack.ui.fighting.fight_dialogs import AddFighters, FightAttack
from haversack.ui.fighting.fight_log import FightLog, whole_log
from haversack.ui.files.sharing import copy_text, save_file
from haversack.ui.parts.charts import BarChart
from haversack.ui.parts.commands import Button, Command, fill, guarded, menu_button
from haversack.ui.parts.dialogs import Prompt
from haversack.ui.parts.editors import Combo
from haversack.ui.parts.layout import Label, Line, clear, column, literal, row, scrolling
from haversack.ui.parts.row_contents import Col, Look
from haversack.ui.parts.rows import Rows
from haversack.ui.session import Session
from haversack.ui.view import CampaignView

FightStep = Callable[[Fight, Thrower], Fight]


class FighterRow(NamedTuple):
    fighter: Fighter
    cells: Sequence[str]


class Tracker(CampaignView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.rules = self.game.fights
        self.fight: Fight | None = None
        self._next: Fighter | None = None
        self.chooser = Combo[str]("Fight", letters=16)
        self.chooser.currentIndexChanged.connect(self.refresh)
        columns: list[Col[FighterRow]] = [Col("Name", lambda line: line.fighter.name)]
        columns += [Col(each.title, partial(_cell, n), each.letters) for n, each in enumerate(self.rules.columns)]
        self.rows = Rows("Fighters", columns, lambda line: line.fighter.id, self._look)
        self.rows.chosen.connect(self._follow_choice)
        self.turn, self.log = Line("", "heading"), FightLog()
        self.by_hand = QCheckBox("Type in ties and other dice")
        self.by_hand.setToolTip("Ask for the dice thrown at the table, in place of rolling them.")
        self.new = Command(self, "New fight…", self._new)
        self.add = Command(self, "Add fighters…", lambda: AddFighters(self, self.chooser.require()))
        self.advance = Command(self, "Start the fight", self._advance, "Ctrl+Return")
        verb = "Declare an attack…" if self.rules.declares else "Attack…"
        self.attack = Command(
            self, verb, lambda: FightAttack(self, self.chooser.require(), self.rows.require().fighter.id)
        )
        self.rows.opened.connect(self.attack.trigger)
        self.others = menu_button("Other actions")
        self.leave = Command(self, "Take out of the fight", self._leave)
        self.more = [
            Command(self, "Copy the log", lambda: copy_text(session, self._log_text())),
            Command(self, "Export the log…", self._export),
            Command(self, "Delete the fight", self._delete),
        ]
        self.rows.offer([self.attack, self.leave])
        self._forecast = column()
        below = row((self.log, 3))
        if self.rules.declares:
            below.addWidget(scrolling(column(Label("As declared", "heading"), self._forecast, None)), 2)
        top = row(self.chooser, Button(self.new), Button(self.add), menu_button("More", [self.leave, *self.more]))
        acting = row(
            Button(self.attack, "primary"), self.others, (self.turn, 1), self.by_hand, Button(self.advance), spacing=8
        )
        self.setLayout(column(row(top, None), (self.rows, 5), acting, (below, 4)))

    def _shown(self) -> Fight:
        if self.fight is None:
            raise Refused("Begin a new fight first.")
        return self.fight

    def _look(self, line: FighterRow) -> Look:
        up = self._next is not None and line.fighter.id == self._next.id
        return Look("muted" if self.rules.is_down(line.fighter) else "text", up, aside="to act" if up else "")

    def refresh(self) -> None:
        library, campaign = self.session.library, self.campaign
        self.chooser.offer(dict(reversed(library.record_names(campaign, self.game.fight_records).items())))
        self.chooser.setVisible(bool(self.chooser.options))
        fight = fights.open_fight(library, campaign, self.chooser.value) if self.chooser.value else None
        self.fight = fight
        was, self._next = self._next, self.rules.up_next(fight, self.settings) if fight and fight.turn else None
        self.rows.empty = (
            "Add fighters: your characters, and copies of an opponent." if fight else "Begin with “New fight”."
        )
        self.rows.show_items(
            [FighterRow(each, self.rules.row(fight, each, self.settings)) for each in fight.fighters] if fight else []
        )
        if self._next and (self._next != was or not self.rows.current):
            self.rows.select(self._next.id)
        self.log.follow(library, self.chooser.value or "")
        started = bool(fight and fight.turn)
        waiting = f"{self._next.name} to act" if self._next else "everyone has acted"
        self.turn.setText(f"{self.rules.turn_name} {fight.turn}: {waiting}" if fight and started else "")
        self.advance.setText(self.rules.next_label if started else "Start the fight")
        nothing = "" if fight else "Begin a new fight first."
        for command in (self.add, *self.more):
            command.unless(nothing)
        self.advance.unless(nothing or ("" if self.rows.items else "Add some fighters first."))
        self._follow_choice()
        clear(self._forecast)
        with guarded(self):
            for bars in self.rules.forecast(fight, self.settings) if fight and started else ():
                self._forecast.addWidget(BarChart(bars))

    def _follow_choice(self) -> None:
        nobody = "" if self.rows.current else "Select a fighter first."
        reason = nobody if self.fight and self.fight.turn else "Start the fight first."
        self.attack.unless(reason or ("There is nobody to attack." if len(self.rows.items) < 2 else ""))
        self.leave.unless(nobody)
        self.others.setEnabled(not reason)
        self.others.setToolTip(reason)
        self._list_moves(None if reason else self.rows.require().fighter)

    def _list_moves(self, fighter: Fighter | None) -> None:
        menu: QMenu = self.others.menu()
        for old in menu.actions():
            old.setVisible(False)
            menu.removeAction(old)
            old.deleteLater()  # it may be the one that is running
        if fighter is None:
            return
        for move in self.rules.moves(self._shown(), fighter, self.settings):
            step = partial(self._move, fighter.id, move.key)
            fill(menu, [Command(menu, literal(move.label), partial(self._play, f"{fighter.name}: {move.label}", step))])

    def _move(self, fighter_id: Id, key: MoveKey, fight: Fight, dice: Thrower) -> Fight:
        """Found again in the fight as it is now, which another window may have moved on."""
        return self.rules.move(fight, fighter_id, key, self.settings).do(fight, dice)

    def _play(self, label: str, step: FightStep, show_dice: bool = False) -> None:
        fight_id, fight = self.chooser.require(), self._shown()

        def play(dice: NarratedDice | None = None) -> None:
            with self.session.changing() as library:
                fights.play(library, self.campaign, fight_id, label, step, dice)

        try:
            step(fight, TypedDice(()))
        except MoreDice:
            if show_dice or self.by_hand.isChecked():
                DiceDialog(self, self.session, self.campaign, label, partial(step, fight), play)
                return
        play()

    def _advance(self) -> None:
        self._next = None
        self._play(
            self.advance.text(),
            lambda fight, dice: self.rules.next_turn(fight, self.settings, dice),
            self.rules.declares,
        )

    def _new(self) -> None:
        def begin(name: str) -> None:
            with self.session.changing() as library:
                fight_id = fights.new_fight(library, self.campaign, name)
            self.chooser.choose(fight_id)

        name = unused("Fight", self.chooser.options.values())
        Prompt(self, "New fight", "Begin", {"name": Text("Name", required=True)}, {"name": name}, begin)

    def _leave(self) -> None:
        with self.session.changing() as library:
            fights.leave(library, self.campaign, self.chooser.require(), self.rows.require().fighter.id)

    def _delete(self) -> None:
        with self.session.changing() as library:
            library.delete_record(self.chooser.require(), f"Delete the fight {self._shown().name}")

    def _log_text(self) -> str:
        return whole_log(self.session.library, self.chooser.require(), self._shown().name)

    def _export(self) -> None:
        save_file(self, self.session, self._shown().name, ["Text (*.txt)"], lambda path: f"{self._log_text()}\n")


def _cell(place: int, line: FighterRow) -> str:
    return line.cells[place]
