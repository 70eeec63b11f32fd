"""A list of skills or abilities, each with a level to change and figures that follow from it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QGridLayout, QWidget

from haversack.library.errors import LibraryTrouble
from haversack.rules.values.errors import Refused, about
from haversack.rules.values.fields import Field
from haversack.rules.values.names import match, sentence
from haversack.rules.values.working import Figure
from haversack.ui.parts.commands import Button, Command, button
from haversack.ui.parts.editors import Combo, Editor, same
from haversack.ui.parts.figures import Value
from haversack.ui.parts.form import editor_for
from haversack.ui.parts.layout import RIGHT, Label, Line, clear, column, note, row
from haversack.ui.parts.types import FieldValue, T


class SkillList(QWidget):
    def __init__(
        self,
        noun: str,
        level: Field,
        titles: Sequence[str],
        set_level: Callable[[str, FieldValue], None],
        add: Callable[[str], None],
    ) -> None:
        """`set_level` is given None to remove one."""
        super().__init__()
        self._noun, self._level, self._titles, self._set_level, self._add = noun, level, titles, set_level, add
        self._known: list[str] = []
        self.lines: dict[str, tuple[Editor, list[Value]]] | None = None
        self._grid = QGridLayout()
        self._grid.setVerticalSpacing(3)
        self._grid.setColumnStretch(0, 1)
        self.chooser, self.problem = Combo[str](f"{sentence(noun)} to add"), note("problem")
        self.chooser.setEditable(True)
        self.chooser.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        adding = Command(self, f"Add {noun}", self._add_chosen)
        self.chooser.activated.connect(adding.trigger)
        if entry := self.chooser.lineEdit():
            entry.setPlaceholderText("Choose, or type your own")
            entry.returnPressed.connect(self._entered)
        self._adding = adding
        self.setLayout(column(self._grid, self.problem, row((self.chooser, 1), Button(adding)), spacing=6))

    def _entered(self) -> None:
        if self.chooser.currentText().strip():
            self._adding.trigger()

    def _add_chosen(self) -> None:
        typed = " ".join(self.chooser.currentText().split())
        if not typed:
            self.chooser.showPopup()
        elif held := match(typed, self.lines or ()):
            raise Refused(f"{held} is already on the list.")
        else:
            self._add(match(typed, self._known) or typed)
            self.chooser.setCurrentIndex(-1)
            self.chooser.setEditText("")

    def _settled(self, name: str, editor: Editor) -> None:
        try:
            with about(name):
                self._save(name, editor)
            self.problem.say("")
        except Refused as refusal:
            self.problem.say(f"Not saved. {refusal}")

    def _save(self, name: str, editor: Editor) -> None:
        try:
            self._set_level(name, editor.value())
        except LibraryTrouble:
            editor.retry_later()
            raise

    @property
    def unsaved(self) -> list[str]:
        return [f"the {self._noun}'s {self._level.label.lower()}"] if self.problem.text() else []

    def revert(self) -> None:
        for editor, _ in (self.lines or {}).values():
            editor.revert()
        self.problem.say("")

    def _rebuild(self, names: Iterable[str]) -> dict[str, tuple[Editor, list[Value]]]:
        clear(self._grid)
        for place, title in enumerate((sentence(self._noun), self._level.label, *self._titles)):
            self._grid.addWidget(Label(title, "muted"), 0, place, RIGHT if place > 1 else Qt.AlignmentFlag.AlignLeft)
        lines = {}
        for down, name in enumerate(names, 1):
            editor, values = editor_for(replace(self._level, label=name)), [Value() for _ in self._titles]
            editor.settled.connect(partial(self._settled, name, editor))
            drop = button(editor.widget, "✕", partial(self._set_level, name, None), "quiet", f"Remove {name}")
            drop.setAccessibleName(f"Remove {name}")
            for place, widget in enumerate((Line(name), editor.widget, *values, drop)):
                self._grid.addWidget(widget, down, place)
            lines[name] = editor, values
        return lines

    def show_levels(
        self, levels: Mapping[str, object], figures: Callable[[str], Sequence[Figure]], known: Iterable[str]
    ) -> None:
        self._known = list(known)
        if self.lines is None or self.lines.keys() != levels.keys():
            self.lines = self._rebuild(sorted(levels))
            self.chooser.offer(same(name for name in self._known if name not in levels))
            self.chooser.setCurrentIndex(-1)
        for name, (editor, values) in self.lines.items():
            editor.sync(levels[name])
            for value, figure in zip(values, figures(name), strict=True):
                value.show_figure(figure)
                value.updateGeometry()


def with_level(levels: Mapping[str, T], name: str, level: T | None) -> dict[str, T]:
    """None removes it."""
    return {key: value for key, value in {**levels, name: level}.items() if value is not None}
