"""Drawing on a page. Positions are measured down from the top, as a sheet is read."""

from collections.abc import Sequence

from reportlab.pdfgen.canvas import Canvas

from haversack.sheets import lettering
from haversack.sheets.lettering import REGULAR

INK, SOFT, RULE, TINT, PAPER = 0.0, 0.32, 0.72, 0.93, 1.0  # greys, so that any printer does it justice


class Pen:
    def __init__(self, canvas: Canvas, height: float) -> None:
        self.canvas, self.height = canvas, height

    def text(
        self, x: float, y: float, text: str, size: float, font: str = REGULAR, grey: float = INK, align: float = 0
    ) -> None:
        """`y` is the baseline. `align` is 0 for left, 0.5 for centred and 1 for right."""
        if not text:
            return
        if align:
            x -= align * lettering.width(text, font, size)
        line = self.canvas.beginText(x, self.height - y)
        line.setFillGray(grey)
        for each, run in lettering.runs(text, font):
            line.setFont(each, size)
            line.textOut(run)
        self.canvas.drawText(line)

    def line(self, x: float, y: float, to_x: float, to_y: float, grey: float = RULE, thick: float = 0.4) -> None:
        self.canvas.setStrokeGray(grey)
        self.canvas.setLineWidth(thick)
        self.canvas.line(x, self.height - y, to_x, self.height - to_y)

    def box(
        self, x: float, y: float, wide: float, high: float, fill: float | None = None, edge: float | None = None
    ) -> None:
        self._colours(fill, edge)
        self.canvas.rect(x, self.height - y - high, wide, high, stroke=edge is not None, fill=fill is not None)

    def polygon(self, points: Sequence[tuple[float, float]], fill: float) -> None:
        self._colours(fill, INK)
        path = self.canvas.beginPath()
        for number, (x, y) in enumerate(points):
            (path.lineTo if number else path.moveTo)(x, self.height - y)
        path.close()
        self.canvas.drawPath(path, stroke=1, fill=1)

    def _colours(self, fill: float | None, edge: float | None) -> None:
        if fill is not None:
            self.canvas.setFillGray(fill)
        if edge is not None:
            self.canvas.setStrokeGray(edge)
            self.canvas.setLineWidth(0.7)
