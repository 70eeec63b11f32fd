"""Sheets and logs as plain text or Markdown, for a forum or a message."""

import re
from collections.abc import Iterator, Sequence

from haversack.rules.reports.sheet import INDENT, Page
from haversack.rules.values.blocks import Beside, Block, Boxes, Cell, Diagram, Prose, Table, Tiles


def escaped(text: str) -> str:
    """Users' text stays text."""
    text = re.sub(r"([\\`*_\[\]<>|#&~])", r"\\\1", text)
    return re.sub(r"(?m)^(\s*\d*)((?<!\d)[-+=]|(?<=\d)[.)](?=\s))", lambda found: f"{found[1]}\\{found[2]}", text)


def _cell(cell: Cell) -> str:
    if isinstance(cell, Boxes):
        return f"{cell.ticked} of {cell.number}"
    return "› " * (len(cell) - len(cell.lstrip(INDENT))) + " ".join(cell.split())


def _table(table: Table, markdown: bool) -> list[str]:
    rows = [[column.title for column in table.columns], *([_cell(cell) for cell in row] for row in table.rows)]
    if markdown:
        lines = [f"| {' | '.join(map(escaped, row))} |" for row in rows]
        return [lines[0], f"|{'|'.join('--:' if column.right else '---' for column in table.columns)}|", *lines[1:]]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    pads = [str.rjust if column.right else str.ljust for column in table.columns]
    return [
        "  ".join(pad(cell, wide) for pad, cell, wide in zip(pads, row, widths, strict=True)).rstrip() for row in rows
    ]


def _sections(blocks: Sequence[Block], markdown: bool) -> Iterator[tuple[str, list[str]]]:
    def lines(texts: Sequence[str], bullet: str = "") -> list[str]:
        return [f"{bullet}{escaped(text)}{'' if bullet else '  '}" if markdown else text for text in texts]

    for block in blocks:
        match block:
            case Table():
                yield block.title, _table(block, markdown) if block.rows else lines([block.empty])
            case Prose():
                yield block.title, lines(block.text.splitlines())
            case Tiles() if block.figures:
                yield "", lines([" · ".join(f"{figure.label} {figure.text}" for figure in block.figures)])
            case Diagram():
                yield block.title, lines([f"{part.name}: {', '.join(part.lines)}" for part in block.parts], "- ")
            case Beside():
                yield from _sections([*block.left, *block.right], markdown)


def as_post(page: Page, markdown: bool) -> str:
    lines = [f"# {escaped(page.title)}", "", escaped(page.subtitle)] if markdown else [page.title, page.subtitle]
    for title, body in _sections([Tiles(page.figures), *page.blocks], markdown):
        heading = [f"## {escaped(title)}", ""] if markdown else [title, "-" * len(title)]
        lines += ["", *(heading if title else ()), *body]
    return "\n".join(lines) + "\n"
