"""Dialogs. None of these blocks: each is opened, and calls back."""

from collections.abc import Callable, Mapping
from contextlib import suppress

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from haversack.rules.values.errors import Refused
from haversack.rules.values.fields import Field
from haversack.rules.values.names import sentence
from haversack.ui.parts.commands import Button, button, guarded
from haversack.ui.parts.form import Form
from haversack.ui.parts.layout import Label, Piece, column, note, row, scrolling
from haversack.ui.parts.tab_order import move_focus
from haversack.ui.parts.types import FieldValue


class Dialog(QDialog):
    def __init__(self, parent: QWidget | None, title: str, size: tuple[int, int] | None = None) -> None:
        super().__init__(parent.window() if parent else None)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, parent is not None)
        self.setWindowTitle(title)
        self.problem = note("problem")
        if size:
            room = self.screen().availableSize()
            self.resize(min(size[0], room.width() - 20), min(size[1], room.height() - 40))

    def refused(self, refusal: Refused) -> None:
        self.problem.say(sentence(str(refusal)))

    def focusNextPrevChild(self, forward: bool) -> bool:
        return move_focus(self, forward)

    def lay_out(self, *pieces: Piece, buttons: tuple[Piece, ...] = (None,), ok: Button | None = None) -> None:
        close = button(self, "Cancel" if ok else "Close", self.reject)
        closing = (close, ok) if ok else (close,)
        self.setLayout(column(*pieces, self.problem, row(*buttons, *closing), margin=12))
        if ok:
            ok.setDefault(True)


class Prompt(Dialog):
    """Asks for a few values, and stays open with the reason if `work` refuses them."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        verb: str,
        fields: Mapping[str, Field],
        start: Mapping[str, FieldValue],
        work: Callable[..., object],
        words: str = "",
        outcome: Callable[..., str] | None = None,
        across: int = 1,
    ) -> None:
        """`work` and `outcome` take the values by name. `outcome` says what would happen, as they change."""
        super().__init__(parent, title)
        self.form, self._work, self._outcome = Form(fields, across=across), work, outcome
        self._result, intro = note(), note("")
        self.form.set(start)
        self.form.edited.connect(self._preview)
        body = scrolling(column(self.form)) if len(fields) > 12 * across else self.form
        self.lay_out(intro, body, self._result, None, ok=button(self, verb, self._finish, "primary"))
        intro.say(words)
        self.setMinimumWidth(320 + 120 * across)
        self._preview()
        self.open()
        if first := next(iter(self.form.editors.values()), None):
            first.widget.setFocus(Qt.FocusReason.TabFocusReason)
            if isinstance(first.widget, QLineEdit):
                first.widget.selectAll()

    def _preview(self) -> None:
        self.problem.say("")
        if self._outcome:
            self._result.say("")
            with guarded(self):
                self._result.say(self._outcome(**self.form.values()))

    def refused(self, refusal: Refused) -> None:
        if self._outcome:  # what it is about may have changed
            with suppress(Refused):
                self._result.say(self._outcome(**self.form.values()))
        super().refused(refusal)
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))

    def _finish(self) -> None:
        self._work(**self.form.values())
        self.accept()


def tell(parent: QWidget, title: str, *paragraphs: str) -> Dialog:
    dialog = Dialog(parent, title)
    labels = [Label(text, wrap=True) for text in paragraphs]
    for label in labels:
        label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    dialog.lay_out(Label(title, "title"), *labels, None)
    dialog.resize(520, dialog.heightForWidth(520))
    dialog.open()
    return dialog
