"""Bars, the load gauge and the body diagram. Floats here place pixels; the figures themselves stay exact."""

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from haversack.rules.values.amounts import number, percent
from haversack.rules.values.blocks import Bars, Diagram, Gauge
from haversack.rules.values.working import chance
from haversack.ui.parts.figures import draw_fitted, scaled, working
from haversack.ui.parts.layout import CENTRE, LEFT, RIGHT
from haversack.ui.theme import Colour, colour


class Painted(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    @property
    def line(self) -> int:
        return self.fontMetrics().height()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.draw(painter)

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError


def bar(painter: QPainter, box: QRectF, shade: Colour) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour(shade))
    painter.drawRoundedRect(box, 2, 2)


class BarChart(Painted):
    def __init__(self, bars: Bars) -> None:
        super().__init__()
        self.bars = bars
        self.setAccessibleName(bars.title)
        self.setAccessibleDescription(", ".join(f"{name}: {percent(each)}" for name, each in bars.chances.items()))

    def sizeHint(self) -> QSize:
        return QSize(180, (len(self.bars.chances) + 1) * (self.line + 4) + 2)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            place = event.pos().y() // (self.line + 4) - 1
            if 0 <= place < len(self.bars.chances):
                QToolTip.showText(event.globalPos(), working(chance(*list(self.bars.chances.items())[place])), self)
            return True
        return super().event(event)

    def draw(self, painter: QPainter) -> None:
        step, metrics = self.line + 4, self.fontMetrics()
        painter.setPen(colour("text"))
        draw_fitted(painter, QRectF(0, 0, self.width(), step), scaled(self.font(), 1, True), self.bars.title)
        left = min(self.width() // 2, max(map(metrics.horizontalAdvance, self.bars.chances), default=0) + 10)
        right = metrics.horizontalAdvance(">99.999%") + 6
        room = self.width() - left - right
        for place, (name, each) in enumerate(self.bars.chances.items(), 1):
            bar(painter, QRectF(left, place * step + 4, room, step - 8), "line")
            bar(painter, QRectF(left, place * step + 4, max(1.5, room * float(each)), step - 8), "accent")
            painter.setPen(colour("text"))
            draw_fitted(painter, QRectF(0, place * step, left - 6, step), self.font(), name)
            painter.drawText(QRectF(left + room, place * step, right, step), RIGHT, percent(each))


class LoadGauge(Painted):
    """The bands are drawn equally wide, so the light ones can be read."""

    def __init__(self) -> None:
        super().__init__()
        self.gauge = Gauge(0, (1,), "")

    def show_gauge(self, gauge: Gauge | None) -> None:
        self.setVisible(gauge is not None)
        if gauge and gauge != self.gauge:
            self.gauge = gauge
            self.setAccessibleName(f"Load gauge: {number(gauge.value)}, {gauge.caption}")
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(150, self.line + 18)

    def draw(self, painter: QPainter) -> None:
        value, edges, _ = self.gauge
        wide = self.width() / len(edges)
        painter.setFont(scaled(self.font(), 0.85))
        for place, (low, high) in enumerate(zip((0, *edges), edges, strict=False)):
            bar(painter, QRectF(place * wide, 2, wide - 2, 11), "line")
            if value > low:
                shade: Colour = "bad" if value > edges[-1] else "mark" if value > edges[0] else "accent"
                bar(
                    painter,
                    QRectF(place * wide, 2, (wide - 2) * min(1, float((value - low) / (high - low))), 11),
                    shade,
                )
            painter.setPen(colour("muted"))
            painter.drawText(QRectF(place * wide, 15, wide - 2, self.line), RIGHT, number(high))


class BodyDiagram(Painted):
    SCALE = 1.05

    def __init__(self) -> None:
        super().__init__()
        self.diagram = Diagram("", ())

    def show_diagram(self, diagram: Diagram) -> None:
        self.diagram = diagram
        self.setAccessibleName(diagram.title)
        self.setAccessibleDescription("; ".join(f"{part.name}: {', '.join(part.lines)}" for part in diagram.parts))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(300, int(200 * self.SCALE) + 10)

    def draw(self, painter: QPainter) -> None:
        left = self.width() / 2 - 50 * self.SCALE

        def at(across: float, down: float) -> QPointF:
            return QPointF(left + across * self.SCALE, 5 + down * self.SCALE)

        for part in self.diagram.parts:
            shade = QColor(colour("bad" if part.severity else "tint"))
            shade.setAlphaF((1, 0.2, 0.45, 0.7, 1)[part.severity])
            painter.setPen(colour("muted"))
            painter.setBrush(shade)
            painter.drawPolygon(QPolygonF([at(*point) for point in part.outline]))
        for part in self.diagram.parts:
            anchor, edge = at(*part.anchor), left - 4 if part.left else self.width() - left + 4
            painter.setPen(colour("faint"))
            painter.drawLine(anchor, QPointF(edge, anchor.y()))
            box = QRectF(0 if part.left else edge + 4, anchor.y() - self.line, left - 8, self.line)
            painter.setPen(colour("bad" if part.severity else "text"))
            for place, text in enumerate((part.name, *part.lines)):
                font = scaled(self.font(), 0.92, bold=not place)
                draw_fitted(painter, box.translated(0, place * self.line), font, text, RIGHT if part.left else LEFT)


def draw_empty(painter: QPainter, box: QRectF, text: str) -> None:
    """What an empty view says to do next."""
    painter.setPen(colour("muted"))
    painter.drawText(box.adjusted(20, 4, -20, -4), int(CENTRE) | int(Qt.TextFlag.TextWordWrap), text)
