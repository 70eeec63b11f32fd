"""The planner's chart of cost against the chance to win."""

from collections.abc import Sequence
from math import floor, log10

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QSizePolicy

from haversack.rules.games.car_wars.planner import Option
from haversack.rules.values.amounts import money, percent
from haversack.ui.look.theme import colour
from haversack.ui.parts.layout import CENTRE, LEFT, RIGHT
from haversack.ui.parts.painted import Painted, draw_empty


def _tick(span: float) -> int:
    """A round number of dollars that divides the axis into about five."""
    power = 10 ** max(0, floor(log10(max(1, span / 5))))
    return int(next(step * power for step in (1, 2, 5, 10) if span / (step * power) <= 6))


class Frontier(Painted):
    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.options: Sequence[Option] = ()
        self.place = -1
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Chart of cost against chance to win")

    def minimumSizeHint(self) -> QSize:
        return QSize(260, 150)

    def show_options(self, options: Sequence[Option], place: int) -> None:
        self.options, self.place = options, place
        self.update()

    @property
    def _plot(self) -> QRectF:
        return QRectF(self.rect()).adjusted(self.line * 3, self.line * 1.6, -self.line * 1.5, -self.line * 1.6)

    @property
    def _dearest(self) -> float:
        return max(5, float(self.options[-1].cost) * 1.04)

    def _at(self, cost: float, win: float) -> QPointF:
        plot = self._plot
        return QPointF(plot.left() + plot.width() * cost / self._dearest, plot.bottom() - plot.height() * win)

    def point(self, place: int) -> QPointF:
        return self._at(float(self.options[place].cost), float(self.options[place].win))

    def draw(self, painter: QPainter) -> None:
        if not self.options:
            draw_empty(painter, QRectF(self.rect()), "The best kit at each price is drawn here.")
            return
        plot, line = self._plot, self.line
        for share in range(0, 101, 25):
            level = self._at(0, share / 100).y()
            painter.setPen(colour("rule"))
            painter.drawLine(QPointF(plot.left(), level), QPointF(plot.right(), level))
            painter.setPen(colour("muted"))
            painter.drawText(QRectF(0, level - line / 2, plot.left() - 8, line), RIGHT, f"{share}%")
        for cost in range(0, int(self._dearest) + 1, _tick(self._dearest)):
            painter.drawText(QRectF(self._at(cost, 0).x() - 50, plot.bottom() + 6, 100, line), CENTRE, money(cost))
        painter.setPen(colour("accent" if self.hasFocus() else "muted"))
        painter.drawText(QRectF(0, 0, self.width(), line), LEFT, "Chance to win the duel, by cost")
        points = list(map(self.point, range(len(self.options))))
        painter.setPen(QPen(colour("accent"), 1.5))
        for one, two in zip(points, (*points[1:], QPointF(plot.right(), points[-1].y())), strict=True):
            painter.drawPolyline([one, QPointF(two.x(), one.y()), two])
        painter.setBrush(colour("card"))
        for point in points:
            painter.drawEllipse(point, 3, 3)
        if self.place >= 0:
            point, option = points[self.place], self.options[self.place]
            painter.setPen(colour("text"))
            painter.setBrush(colour("accent"))
            painter.drawEllipse(point, 6, 6)
            early = point.x() < plot.center().x()
            box = QRectF(point.x() + (10 if early else -206), min(point.y() + 8, plot.bottom() - 1.5 * line), 200, line)
            painter.drawText(box, LEFT if early else RIGHT, f"{money(option.cost)}, {percent(option.win)}")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.options:
            places = range(len(self.options))
            self.chosen.emit(min(places, key=lambda place: (self.point(place) - event.position()).manhattanLength()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()), 0)
        if step and 0 <= self.place + step < len(self.options):
            self.chosen.emit(self.place + step)
        else:
            super().keyPressEvent(event)
