"""Computed figures, each of which shows its working on hover or focus."""

from collections.abc import Sequence
from html import escape

from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QFocusEvent, QFont, QFontMetrics, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QToolTip, QWidget

from haversack.rules.values.amounts import number
from haversack.rules.values.working import Figure
from haversack.ui.parts.layout import LEFT, RIGHT, WRAPPED
from haversack.ui.theme import colour

MOST_STEPS = 25


def working(figure: Figure) -> str:
    """A tooltip."""

    def line(label: str, amount: str, weight: str = "normal") -> str:
        cell = f'<td style="font-weight: {weight}; white-space: {"pre" if len(label) < 60 else "normal"}"'
        label = escape(label if len(label) < 300 else f"{label[:300]}…")
        if not amount:
            return f'<tr>{cell} colspan="2">{label}</td></tr>'
        return f'<tr>{cell}>{label}&nbsp;&nbsp;&nbsp;</td>{cell} align="right">{escape(amount)}</td></tr>'

    steps = figure.working
    if len(steps) > MOST_STEPS + 1:
        rest = sum(step.amount or 0 for step in figure.steps[MOST_STEPS:])
        steps = [*steps[:MOST_STEPS], (f"{number(len(steps) - MOST_STEPS)} more", figure.show(rest))]
    return f"<table>{line(figure.label, figure.text, 'bold')}{''.join(line(*step) for step in steps)}</table>"


def scaled(font: QFont, scale: float, bold: bool = False) -> QFont:
    font = QFont(font)
    font.setPointSizeF(max(1, font.pointSizeF() * scale))
    font.setBold(bold)
    return font


def draw_fitted(painter: QPainter, box: QRectF, font: QFont, text: str, align: Qt.AlignmentFlag = LEFT) -> None:
    """Smaller if it must be, and shortened only as a last resort."""
    wide = QFontMetrics(font).horizontalAdvance(text)
    if wide > box.width():
        font = scaled(font, max(0.6, 0.97 * box.width() / wide), font.bold())
        text = QFontMetrics(font).elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
    painter.setFont(font)
    painter.drawText(box, align, text)


class Value(QWidget):
    """A figure's value alone, as in a row of a list."""

    def __init__(self) -> None:
        super().__init__()
        self.figure = Figure("", 0)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def show_figure(self, figure: Figure) -> None:
        changed = (figure.label, figure.text) != (self.figure.label, self.figure.text)
        self.figure = figure
        if changed:
            self.setAccessibleName(f"{figure.label}: {figure.text}")
            self.update()

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize(max(metrics.horizontalAdvance(self.figure.text), 2 * metrics.height()) + 10, metrics.height() + 6)

    def _explain(self) -> None:
        self.setAccessibleDescription(self.figure.explained)
        QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), working(self.figure), self)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip:
            self._explain()
            return True
        return super().event(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._explain()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        """Qt hides a tooltip on any key event, the release of Tab included."""
        if self.hasFocus():
            self._explain()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._explain()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            box = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
            painter.setPen(colour("accent") if self.hasFocus() else Qt.GlobalColor.transparent)
            self.draw(painter, box)

    def draw(self, painter: QPainter, box: QRectF) -> None:
        painter.drawRoundedRect(box, 4, 4)
        painter.setPen(colour("text"))
        draw_fitted(painter, box.adjusted(3, 0, -3, 0), self.font(), self.figure.text, RIGHT)


class Wordy(Value):
    """A cell of a comparison, which wraps."""

    def __init__(self, figure: Figure, differs: bool, best: bool) -> None:
        super().__init__()
        self.show_figure(figure)
        self.text = f"{figure.text} ★" if best else figure.text
        self._differs, self._best = differs, best
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def heightForWidth(self, width: int) -> int:
        return self.fontMetrics().boundingRect(0, 0, width - 14, 0, WRAPPED, self.text).height() + 10

    def draw(self, painter: QPainter, box: QRectF) -> None:
        if self._differs:
            painter.setBrush(colour("chosen" if self._best else "tint"))
        painter.drawRoundedRect(box, 3, 3)
        painter.setPen(colour("text" if self._differs else "muted"))
        painter.drawText(box.adjusted(6, 0, -6, 0), WRAPPED, self.text)


class Tile(Value):
    def sizeHint(self) -> QSize:
        return QSize(80, int(self.fontMetrics().height() * 2.3) + 12)

    def draw(self, painter: QPainter, box: QRectF) -> None:
        if not self.hasFocus():
            painter.setPen(colour("line"))
        painter.setBrush(colour("base"))
        painter.drawRoundedRect(box, 6, 6)
        box.adjust(8, 5, -6, -4)
        split = box.height() * 0.4
        painter.setPen(colour("muted"))
        draw_fitted(painter, box.adjusted(0, 0, 0, split - box.height()), scaled(self.font(), 0.9), self.figure.label)
        painter.setPen(colour("text"))
        draw_fitted(painter, box.adjusted(0, split, 0, 0), scaled(self.font(), 1.3, bold=True), self.figure.text)


class Tiles(QWidget):
    def __init__(self, across: int) -> None:
        super().__init__()
        self.tiles: list[Tile] = []
        self._across = across
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(6)
        for place in range(across):
            self._grid.setColumnStretch(place, 1)

    def show_figures(self, figures: Sequence[Figure]) -> None:
        while len(self.tiles) < len(figures):
            tile = Tile()
            self._grid.addWidget(tile, *divmod(len(self.tiles), self._across))
            self.tiles.append(tile)
        for place, tile in enumerate(self.tiles):
            if place < len(figures):
                tile.show_figure(figures[place])
            tile.setVisible(place < len(figures))
