"""What a table's rows say, and how one is painted."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Generic, NamedTuple

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QStaticText

from haversack.ui.look.colours import Colour
from haversack.ui.look.fonts import CAPTION, TABLE, px, text_font
from haversack.ui.look.icons import draw_icon
from haversack.ui.look.theme import colour
from haversack.ui.parts.layout import WRAPPED
from haversack.ui.parts.painted import badge_width, draw_badge, draw_box
from haversack.ui.parts.types import Sortable, T

PAD = 6


class Sign(NamedTuple):
    """A small icon beside a cell's text. Its words are in the tooltip."""

    icon: str
    shade: Colour
    words: str


class Col(NamedTuple, Generic[T]):
    title: str
    text: Callable[[T], str]
    letters: int = 0  # its width; 0 shares out what is left
    right: bool = False
    order: Callable[[T], Sortable] | None = None
    tip: Callable[[T], str] | None = None
    hint: str = ""  # what the title means
    sign: Callable[[T], Sign | None] | None = None
    bar: Callable[[T], Fraction | None] | None = None  # a share of one, drawn before the text
    least: int = 170  # the width that it should have, if it shares out what is left
    spare: int = 0  # in a narrow table these give way, the highest first


class Look(NamedTuple):
    shade: Colour = "text"
    bold: bool = False
    indent: int = 0
    aside: str = ""  # fainter words after the first cell's
    band: Colour | None = None  # behind a heading, or, if it isn't bold, behind a sentence that runs right across
    icon: str = ""
    badge: str = ""
    where: str = ""  # what the indent shows, in words for a screen reader


PLAIN = Look()


class Cell(NamedTuple):
    text: str
    sign: Sign | None = None
    bar: Fraction | None = None


class RowContents(NamedTuple):
    look: Look
    cells: Sequence[Cell]


def cell_of(column: Col[T], item: T) -> Cell:
    return Cell(column.text(item), column.sign(item) if column.sign else None, column.bar(item) if column.bar else None)


def spoken(cell: Cell, look: Look) -> str:
    """All that is painted in a cell."""
    return ", ".join(
        filter(None, (cell.text, look.badge, look.aside, look.where, cell.sign.words if cell.sign else ""))
    )


@lru_cache(maxsize=4096)
def _laid_out(text: str, room: int, pixels: int, bold: bool, tabular: bool) -> tuple[QStaticText, int, int, QFont]:
    """Shortened to fit, with its size. Laying text out is most of the cost of drawing it, so it is remembered."""
    font = QFont(text_font(TABLE, "semibold" if bold else "regular", tabular))
    font.setPixelSize(pixels)
    metrics = QFontMetrics(font)
    shown = metrics.elidedText(" ".join(text[:400].split()), Qt.TextElideMode.ElideRight, room)
    laid = QStaticText(shown)
    laid.setTextFormat(Qt.TextFormat.PlainText)
    return laid, metrics.horizontalAdvance(shown), metrics.height(), font


class RowPainter:
    """Paints whole rows. Qt's own painting makes a dozen calls into Python for each cell, and takes a frame."""

    def __init__(self, painter: QPainter, columns: Sequence[tuple[int, int, bool]]) -> None:
        """Each column is its left edge, its width, and whether it is set to the right."""
        self._painter, self._columns = painter, columns
        self._font: QFont | None = None
        self._shade: Colour | None = None
        self._pixels, self._icon, self._gap = px(TABLE), px(15), px(PAD)

    def _write(
        self, text: str, left: int, room: int, middle: int, shade: Colour, bold: bool, right: bool, pixels: int = 0
    ) -> int:
        """Gives the width that it took."""
        laid, wide, high, font = _laid_out(text, room, pixels or self._pixels, bold, right)
        if self._font != font:
            self._font = font
            self._painter.setFont(font)
        if shade != self._shade:
            self._shade = shade
            self._painter.setPen(colour(shade))
        self._painter.drawStaticText(left + room - wide if right else left, middle - high // 2, laid)
        return wide

    def _first_cell(self, cell: Cell, look: Look, middle: int) -> None:
        left, room, right = self._columns[0]
        end, left = left + room, left + px(14) * look.indent
        if look.icon:
            draw_icon(self._painter, look.icon, left, middle, self._icon, colour("accent" if look.bold else "muted"))
            left += self._icon + self._gap
        kept = self._icon + self._gap if cell.sign else 0
        left += self._write(cell.text, left, end - left - kept, middle, look.shade, look.bold, right) + self._gap
        if cell.sign:
            draw_icon(self._painter, cell.sign.icon, left - px(2), middle, px(13), colour(cell.sign.shade))
            left += self._icon
        if look.badge and left + badge_width(look.badge) <= end:
            draw_badge(self._painter, left, middle, look.badge, colour("accent"), colour("chosen"))
            left += badge_width(look.badge) + self._gap
            self._font = self._shade = None
        if look.aside and end - left > px(30):
            self._write(look.aside, left, end - left, middle, "muted", False, False, px(CAPTION))

    def _bar(self, share: Fraction, left: int, room: int, middle: int) -> None:
        track = QRectF(left, middle - px(3), room, px(6))
        draw_box(self._painter, track, colour("rule"), 3)
        track.setWidth(room * float(share))
        draw_box(self._painter, track, colour("accent"), 3)
        self._shade = None

    def paint(self, contents: RowContents, box: QRect) -> None:
        look, middle = contents.look, box.top() + box.height() // 2
        if look.band and not look.bold:
            self._painter.setFont(text_font(TABLE))
            self._painter.setPen(colour(look.shade))
            self._font = self._shade = None
            self._painter.drawText(
                box.adjusted(self._gap + px(14) * look.indent, 0, -self._gap, 0), WRAPPED, contents.cells[0].text
            )
            return
        self._first_cell(contents.cells[0], look, middle)
        for cell, (left, room, right) in zip(contents.cells[1:], self._columns[1:], strict=True):
            if not cell.text or room <= 0:
                continue
            wide = self._write(
                cell.text, left, room, middle, cell.sign.shade if cell.sign else look.shade, look.bold, right
            )
            if cell.sign:
                at = left + room - wide - self._icon if right else left + wide + px(2)
                draw_icon(self._painter, cell.sign.icon, at, middle, px(13), colour(cell.sign.shade))
            if cell.bar is not None:
                self._bar(cell.bar, left, room - px(38), middle)
