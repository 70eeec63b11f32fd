"""What a returning file would change, for the user to take or leave."""

from collections.abc import Callable

from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QAbstractButton, QButtonGroup, QCheckBox, QDialog, QRadioButton, QWidget

from haversack.library.merging import Merge
from haversack.rules.merging.three_way import Change
from haversack.rules.values.amounts import counted, number
from haversack.rules.values.errors import Refused
from haversack.rules.values.names import sentence
from haversack.ui.parts.commands import Button, Command, button
from haversack.ui.parts.dialogs import Dialog
from haversack.ui.parts.layout import Label, clear, column, divider, framed, holding, note, padded, row, scrolling
from haversack.ui.session import Session

_MOST_SHOWN = 200  # the rest are taken or left together


class _Words(Label):
    """A click on them is a click on their box."""

    def __init__(self, text: str, box: QCheckBox) -> None:
        super().__init__(text, wrap=True)
        self._box = box

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._box.click()


class MergeDialog(Dialog):
    help_topic = "by-mail.md#merging"

    def __init__(self, parent: QWidget, session: Session, merge: Merge, add_copy: Callable[[], QDialog | None]) -> None:
        super().__init__(parent, f"{merge.name} has come back", (680, 440 if merge.changes else 80))
        self.session, self.merge, self._add_copy = session, merge, add_copy
        self._takes: list[QAbstractButton] = []  # for each change
        self._questions: list[QButtonGroup] = []
        self._list, self._troubles = column(spacing=5), note("problem")
        self.ok = Command(self, "Merge", self._finish)
        self._all = button(self, "Tick all", self._tick_all)
        others = (
            [self._all] if merge.changes else [button(self, "Compare anyway", self._compare)] if merge.is_old else []
        )
        buttons = (button(self, "Add as a copy…", self._copy), *others, None)
        changes = framed("card", column(scrolling(padded(column(self._list, None)))))
        self.lay_out(
            Label(self._heading(), "heading", wrap=True),
            Label(self._explanation(), "muted", wrap=True),
            (changes, 1) if merge.changes else None,
            self._troubles,
            buttons=buttons,
            ok=None if merge.is_old else Button(self.ok, "primary"),
        )
        self._fill()
        self.open()
        if merge.is_old:
            self.cancel.setDefault(True)
            self.cancel.setFocus()

    def _compare(self) -> None:
        self.merge.compare_plainly()
        MergeDialog(self, self.session, self.merge, self._add_copy).finished.connect(self.accept)

    def _heading(self) -> str:
        count, name = len(self.merge.changes), self.merge.name
        if not count:
            return f"Nothing new for {name}"
        return (
            f"{counted(count, 'difference')} from {name}"
            if self.merge.is_plain
            else f"{counted(count, 'change')} to {name}"
        )

    def _explanation(self) -> str:
        if not self.merge.changes:
            return (
                "This file is older than your copy, or has been merged before."
                if self.merge.is_old
                else "The two are alike."
            )
        if self.merge.is_plain:
            return "These are all the differences, whoever made them. Tick what to take from the file."
        return (
            "These were made on the other side, which may have turned down some of yours. Untick any to leave it out."
        )

    def _tick(self, words: str, warning: str, is_ticked: bool) -> QCheckBox:
        box = QCheckBox()
        box.setChecked(is_ticked)
        box.setAccessibleName(f"{words}, {warning}" if warning else words)
        flag = [Label(f"⚠ {sentence(warning)}", "warning")] if warning else []
        self._list.addWidget(holding(row(box, (_Words(words, box), 1), *flag)))
        return box

    def _ask(self, change: Change) -> QRadioButton:
        mine, theirs, group = QRadioButton("Keep mine"), QRadioButton("Take the file's"), QButtonGroup(self)
        choices = [mine, theirs, *([QRadioButton("Keep both")] if self.merge.both(change) else [])]
        for each in choices:
            each.setAccessibleDescription(change.words)
            group.addButton(each)
        group.buttonToggled.connect(self._follow)
        self._questions.append(group)
        heading = Label(
            "⚠ Both changed this" + f", and it is {change.warning}" * bool(change.warning), "warning", wrap=True
        )
        self._list.addWidget(holding(column(row((heading, 1), *choices), Label(change.words, wrap=True), spacing=2)))
        return theirs

    def _fill(self) -> None:
        clear(self._list)
        self._takes, self._questions, changes, is_ticked = [], [], self.merge.changes, not self.merge.is_plain
        shown = max(_MOST_SHOWN, sum(each.is_conflict for each in changes))
        for change in changes[:shown]:
            self._takes.append(
                self._ask(change) if change.is_conflict else self._tick(change.words, change.warning, is_ticked)
            )
            self._list.addWidget(divider())
        if rest := len(changes[shown:]):
            self._takes += [self._tick(f"And {number(rest)} more", "", is_ticked)] * rest
        for box in set(self._takes):
            box.clicked.connect(self._follow)
        self._follow()

    @property
    def _taken(self) -> list[int]:
        return [nth for nth, each in enumerate(self._takes) if each.isChecked()]

    @property
    def _boxes(self) -> list[QCheckBox]:
        return [each for each in self._takes if isinstance(each, QCheckBox)]

    def _tick_all(self) -> None:
        is_all = all(each.isChecked() for each in self._boxes)
        for each in self._boxes:
            each.setChecked(not is_all)
        self._follow()

    def _follow(self) -> None:
        settled = (each.checkedButton() for each in self._questions)  # the conflicts come first
        self.merge.keeps_both = {nth for nth, each in enumerate(settled) if each and each.text() == "Keep both"}
        self._troubles.say("\n".join(f"⚠ Afterwards: {each}" for each in self.merge.troubles(self._taken)))
        self._all.setText("Tick none" if all(each.isChecked() for each in self._boxes) else "Tick all")

    def _copy(self) -> None:
        if asking := self._add_copy():
            asking.accepted.connect(self.accept)
        else:
            self.accept()

    def _finish(self) -> None:
        if any(each.checkedButton() is None for each in self._questions):
            raise Refused("Where both changed something, choose which stands.")
        shown = self.merge.changes
        try:
            with self.session.changing():
                self.merge.apply(self._taken)
                self.session.open(self.merge.owner)
        except Refused:
            if self.merge.changes != shown:
                self._fill()
            raise
        self.accept()
