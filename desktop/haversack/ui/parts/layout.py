"""Labels and boxes. Every label is plain text, so a name like <b> stays a name."""

from collections.abc import Sequence
from html import escape

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPlainTextEdit,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from haversack.ui.theme import LabelStyle

Piece = QWidget | QLayout | tuple[QWidget | QLayout, int] | None  # a pair has a stretch; None is empty space
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
WRAPPED = int(LEFT) | int(Qt.TextFlag.TextWordWrap)
CENTRE = Qt.AlignmentFlag.AlignCenter


def tip(text: str) -> str:
    """A tooltip that shows text as it is."""
    return f"<qt>{escape(text[:2000]).replace(chr(10), '<br>')}</qt>" if text else ""


def literal(text: str) -> str:
    """For a button or menu, where & would mark a shortcut."""
    return (text if len(text) <= 70 else f"{text[:69]}…").replace("&", "&&")


class Label(QLabel):
    def __init__(self, text: str = "", style: LabelStyle = "", wrap: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setObjectName(style)
        if wrap:
            self.setWordWrap(True)
            self.setMinimumWidth(1)  # or one long word would widen the window

    def say(self, text: str) -> None:
        """It takes no room while there is nothing to say."""
        self.setText(text)
        if self.parentWidget() or not text:
            self.setVisible(bool(text))


def note(style: LabelStyle = "muted") -> Label:
    """A paragraph that is hidden until it is given something to `say`."""
    label = Label("", style, wrap=True)
    label.hide()
    return label


class Line(Label):
    """One line that ends in … where it doesn't fit, and is whole in its tooltip."""

    def minimumSizeHint(self) -> QSize:
        return QSize(20, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        self.setToolTip("" if shown == self.text() else tip(self.text()))
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), shown)


def _filled(box: QBoxLayout, pieces: tuple[Piece, ...], margin: int, spacing: int) -> QBoxLayout:
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(spacing)
    for piece in pieces:
        part, stretch = piece if isinstance(piece, tuple) else (piece, 0)
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part, stretch)
        else:
            box.addWidget(part, stretch)
    return box


def row(*pieces: Piece, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _filled(QHBoxLayout(), pieces, margin, spacing)


def column(*pieces: Piece, margin: int = 0, spacing: int = 8) -> QBoxLayout:
    return _filled(QVBoxLayout(), pieces, margin, spacing)


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def evenly(*sides: QLayout, shares: Sequence[int] = ()) -> QBoxLayout:
    """Columns whose widths don't shift with what is in them."""
    widgets = [holding(side) for side in sides]
    for widget in widgets:
        widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return row(*zip(widgets, shares or [1] * len(sides), strict=True), spacing=10)


def card(title: str, *pieces: Piece) -> QFrame:
    frame = QFrame()
    frame.setObjectName("card")
    heading = [Label(title, "heading")] if title else []
    frame.setLayout(column(*heading, *pieces, margin=10, spacing=6))
    return frame


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea()
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidgetResizable(True)
    area.setWidget(holding(layout))
    return area


def captioned(text: str, widget: QWidget) -> QBoxLayout:
    caption = Label(text, "muted")
    caption.setBuddy(widget)
    widget.setAccessibleName(widget.accessibleName() or text)
    return row(caption, (widget, 1))


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


class Transcript(QPlainTextEdit):
    """Text to read and copy."""

    def __init__(self, name: str, empty: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setPlaceholderText(empty)
        self.setReadOnly(True)
        self.setTabChangesFocus(True)
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )

    def show_text(self, text: str, at_end: bool = False) -> None:
        if text != self.toPlainText():
            self.setPlainText(text)
            if at_end:
                self.moveCursor(self.textCursor().MoveOperation.End)
                self.ensureCursorVisible()
