"""A gear list as rows of cells, whatever its format was."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from haversack.rules.values.amounts import number, plain
from haversack.rules.values.errors import Refused

MOST_ROWS, MOST_COLUMNS, MOST_CELLS = 100_000, 200, 4_000_000
Cell = str | Fraction  # a workbook's numbers need no reading


class Formula(str):
    """A cell whose result was never worked out."""


class Grid(NamedTuple):
    rows: list[list[Cell]]
    warnings: Sequence[str] = ()
    mark: str | None = None  # the decimal mark that the format implies, for numbers that don't settle it
    origins: Sequence[tuple[str, int]] = ()  # each row's sheet and number, where they don't just count from 1

    def origin(self, index: int) -> tuple[str, int]:
        return self.origins[index] if self.origins else ("", index + 1)

    def place(self, index: int) -> str:
        """As the file's author would find it."""
        sheet, count = self.origin(index)
        return f"{count} of {sheet}" if sheet else str(count)


def shown(cell: Cell) -> str:
    return cell if isinstance(cell, str) else plain(cell)


def cell_at(row: Sequence[Cell], column: int) -> Cell:
    return row[column] if column < len(row) else ""


def trimmed(row: Iterable[Cell]) -> list[Cell]:
    used = list(row)
    while used and used[-1] == "":
        used.pop()
    return used


def past_the_limits() -> Refused:
    return Refused(
        f"It is past the limits of {number(MOST_ROWS)} rows, {MOST_COLUMNS} columns and {number(MOST_CELLS)} cells."
    )


def limited(rows: Iterable[Sequence[Cell]]) -> list[list[Cell]]:
    kept: list[list[Cell]] = []
    cells = 0
    for count, row in enumerate(map(trimmed, rows), 1):
        cells += len(row)
        if (row and count > MOST_ROWS) or count > 12 * MOST_ROWS or len(row) > MOST_COLUMNS or cells > MOST_CELLS:
            raise past_the_limits()
        if count <= MOST_ROWS:
            kept.append(row)
    return kept
