"""Blocks cut into horizontal strips. A page takes whole strips, so nothing is ever cut through."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from haversack.rules.reports.sheet import INDENT
from haversack.rules.values.blocks import Beside, Block, Boxes, Cell, Column, Diagram, Prose, Table, Tiles
from haversack.rules.values.working import Figure
from haversack.sheets.lettering import BOLD, REGULAR, fitted, wrap
from haversack.sheets.pen import INK, PAPER, RULE, SOFT, TINT, Pen

SIZE, LEADING, PAD, GAP, GUTTER = 8.2, 10.6, 4, 9, 14
BOX, BOX_STEP, MOST_BOXES = 7.2, 9.2, 40
TALLEST_PAIR = 660  # side-by-side columns can't break across pages, so longer ones go one under the other
TILE = 34
Draw = Callable[[Pen, float, float], None]


class Strip(NamedTuple):
    height: float
    draw: Draw
    stays: bool = False  # with the strip after it
    repeat: Sequence["Strip"] = ()  # the headings to repeat if a page starts here


def _nothing(pen: Pen, x: float, y: float) -> None:
    """Space between blocks."""


def height_of(strips: Sequence[Strip]) -> float:
    return sum(strip.height for strip in strips)


def draw_all(strips: Sequence[Strip], pen: Pen, x: float, y: float) -> float:
    for strip in strips:
        strip.draw(pen, x, y)
        y += strip.height
    return y


def _heading(title: str, wide: float) -> list[Strip]:
    lines = wrap(title, BOLD, 9, wide)

    def draw(pen: Pen, x: float, y: float) -> None:
        for number, line in enumerate(lines):
            pen.text(x, y + 9 + 11 * number, line, 9, BOLD)
        pen.line(x, y + 11 * len(lines) + 2, x + wide, y + 11 * len(lines) + 2, INK, 1.1)

    return [Strip(11 * len(lines) + 2.6, draw, stays=True)] if title else []


def _boxes(first: int, number: int, ticked: int, pen: Pen, x: float, y: float) -> None:
    for place in range(number):
        left = x + place * BOX_STEP + 2.5 * (place // 5)
        pen.box(left, y - BOX + 0.6, BOX, BOX, edge=INK)
        if first + place < ticked:
            pen.line(left, y + 0.6, left + BOX, y - BOX + 0.6, INK, 0.9)
            pen.line(left, y - BOX + 0.6, left + BOX, y + 0.6, INK, 0.9)


def _words(line: str, size: float, offset: float, align: float, pen: Pen, x: float, y: float) -> None:
    pen.text(x + offset, y, line, size, align=align)


def _cell(cell: Cell, column: Column, room: float) -> list[Draw]:
    """One drawing for each of the cell's lines."""
    if isinstance(cell, Boxes) and cell.number > MOST_BOXES:
        cell = f"{cell.ticked or '____'} of {cell.number}"
    if isinstance(cell, Boxes):
        across = max(1, int((room + 2) // (BOX_STEP + 0.4)))
        across -= across % 5 if 5 < across < cell.number else 0
        starts = range(0, cell.number, across)
        return [partial(_boxes, first, min(across, cell.number - first), cell.ticked) for first in starts]
    if column.right and " " not in cell:
        return [partial(_words, cell, fitted(cell, REGULAR, SIZE, room), room, 1)]
    indent = 9 * (len(cell) - len(cell.lstrip(INDENT)))
    lines = wrap(cell, REGULAR, SIZE, room - indent)
    return [partial(_words, line, SIZE, room if column.right else indent, int(column.right)) for line in lines]


def _table(table: Table, wide: float) -> list[Strip]:
    if not table.rows:
        return _prose(Prose(table.title, table.empty), wide)
    widths = [wide * column.share / sum(each.share for each in table.columns) for column in table.columns]
    lefts = [0.0, *accumulate(widths)]

    def header(pen: Pen, x: float, y: float) -> None:
        pen.box(x, y, wide, 12, fill=TINT)
        for column, left, room in zip(table.columns, lefts, widths, strict=False):
            size = fitted(column.title, BOLD, 7, room - 2 * PAD)
            pen.text(
                x + left + (room - PAD if column.right else PAD), y + 8.6, column.title, size, BOLD, SOFT, column.right
            )

    def row(cells: list[list[Draw]], high: float, pen: Pen, x: float, y: float) -> None:
        for left, lines in zip(lefts, cells, strict=False):
            for number, line in enumerate(lines):
                line(pen, x + left + PAD, y + 9.7 + number * LEADING)
        pen.line(x, y + high, x + wide, y + high)

    titles = Strip(12, header, stays=True)
    strips = [*_heading(table.title, wide), titles]
    again = (*_heading(f"{table.title}, continued", wide), titles)
    for values in table.rows:
        cells = list(map(_cell, values, table.columns, (room - 2 * PAD for room in widths)))
        for start in range(0, max(1, *map(len, cells)), 20):  # a row taller than a page goes on over the next
            part = [lines[start : start + 20] for lines in cells]
            high = max(1, *map(len, part)) * LEADING + 3
            strips.append(Strip(high, partial(row, part, high), repeat=again))
    return strips


def _prose(prose: Prose, wide: float) -> list[Strip]:
    """Without a title it is a footnote to the block above."""
    size, grey = (SIZE, INK) if prose.title else (7.2, SOFT)

    def draw(line: str, pen: Pen, x: float, y: float) -> None:
        pen.text(x + PAD, y + size + 0.5, line, size, grey=grey)

    again = (*_heading(f"{prose.title}, continued", wide), Strip(2, _nothing)) if prose.title else ()
    lines = [
        Strip(size * 1.33, partial(draw, line), repeat=again)
        for line in wrap(prose.text, REGULAR, size, wide - 2 * PAD)
    ]
    return [*_heading(prose.title, wide), Strip(2, _nothing, stays=True), *lines]


def tiles(figures: Sequence[Figure], wide: float) -> Strip:
    each = (wide - 5 * (len(figures) - 1)) / max(1, len(figures))

    def draw(pen: Pen, x: float, y: float) -> None:
        for number, figure in enumerate(figures):
            left, label = x + number * (each + 5), figure.label.upper()
            pen.box(left, y, each, TILE, fill=TINT)
            pen.text(left + each / 2, y + 11, label, fitted(label, BOLD, 6, each - 6), BOLD, SOFT, 0.5)
            pen.text(left + each / 2, y + 27, figure.text, fitted(figure.text, BOLD, 12.5, each - 8), BOLD, align=0.5)

    return Strip(TILE, draw)


def _diagram(diagram: Diagram, wide: float) -> list[Strip]:
    scale = 0.78

    def draw(pen: Pen, x: float, y: float) -> None:
        left, top = x + wide / 2 - 50 * scale, y + 7
        for part in diagram.parts:
            shade = (PAPER, 0.9, 0.75, 0.55, 0.3)[part.severity]
            pen.polygon([(left + across * scale, top + down * scale) for across, down in part.outline], shade)
        for part in diagram.parts:
            edge = left - 6 if part.left else left + 100 * scale + 6
            level = top + part.anchor[1] * scale
            pen.line(edge + (3 if part.left else -3), level, left + part.anchor[0] * scale, level, RULE)
            pen.text(edge, level - 1, part.name, 7.4, BOLD, align=part.left)
            for number, line in enumerate(part.lines, 1):
                size = fitted(line, REGULAR, 7, wide / 2 - 50 * scale - 7)
                pen.text(edge, level - 1 + 8.6 * number, line, size, align=part.left)

    return [*_heading(diagram.title, wide), Strip(200 * scale + 10, draw)]


def _beside(pair: Beside, wide: float) -> list[Strip]:
    narrow = (wide - GUTTER) * pair.share
    left, right = cut(pair.left, narrow), cut(pair.right, wide - GUTTER - narrow)
    high = max(height_of(left), height_of(right))
    if high > TALLEST_PAIR:
        return cut([*pair.left, *pair.right], wide)

    def draw(pen: Pen, x: float, y: float) -> None:
        draw_all(left, pen, x, y)
        draw_all(right, pen, x + narrow + GUTTER, y)

    return [Strip(high, draw)]


def cut(blocks: Sequence[Block], wide: float) -> list[Strip]:
    strips: list[Strip] = []
    for block in blocks:
        if strips and not (isinstance(block, Prose) and not block.title):
            strips.append(Strip(GAP, _nothing, stays=True))
        match block:
            case Table():
                strips += _table(block, wide)
            case Prose():
                strips += _prose(block, wide)
            case Tiles():
                strips.append(tiles(block.figures, wide))
            case Diagram():
                strips += _diagram(block, wide)
            case Beside():
                strips += _beside(block, wide)
    return strips
