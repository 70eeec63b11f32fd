"""One table's rows as figures: joining what is split over columns, and telling sections and totals from items."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from haversack.exchange.cells import ColumnReader, Uncalculated, is_amount, is_blank
from haversack.exchange.finding import COIN, DICE_BONUS, DICE_COUNT, PARTS, WEIGHT_UNIT, Layout, is_complete, reader_for
from haversack.exchange.grid import Cell, Grid, cell_at, shown
from haversack.exchange.headers import field_named
from haversack.rules.interface.game import Game
from haversack.rules.values.amounts import Ambiguous
from haversack.rules.values.codec import Json
from haversack.rules.values.errors import Refused
from haversack.rules.values.names import fold, quote

_TOTALS = re.compile(r"(grand |sub ?-?)?(totals?|sum|summe|gesamt)( weight| cost)?( ?\(.*\))?:?")
_RULING = re.compile(r"[-:=`+ ]{3,}")
_LONGEST_SECTION = 60
SECTION, RULED = "heads a section", "is only a ruled line"


class Read(NamedTuple):
    given: Mapping[str, Json]
    faults: Sequence[str] = ()
    skipped: str = ""  # why it isn't an item


class TableReader:
    def __init__(self, grid: Grid, layout: Layout, game: Game, mark: str | None) -> None:
        self.grid, self.layout, self.game = grid, layout, game
        self.complete = is_complete(layout.columns, game)
        self.readers: dict[str, dict[int, ColumnReader]] = {}
        for column, name in layout.columns.items():
            if name not in PARTS:
                self.readers.setdefault(name, {})[column] = reader_for(grid, layout, column, name, game, mark)
        self.parts = {name: column for column, name in layout.columns.items() if name in PARTS}
        self.names = next(iter(self.readers["name"]))
        self._sums = {name: self._are_parts(name) for name in ("cost", "weight") if len(self.readers.get(name, ())) > 1}
        self._section = self._title()
        self.noted: set[str] = set()  # headings of columns with a word where a figure should be

    @property
    def remarks(self) -> set[str]:
        found = {each for readers in self.readers.values() for reader in readers.values() for each in reader.remarks}
        return found | {f"Words in {quote(title)} that aren't a figure went into the notes." for title in self.noted}

    def _title(self) -> str:
        """A line such as "## Lights" above the headings."""
        above = self.grid.rows[max(0, (self.layout.header or 0) - 2) : self.layout.header or 0]
        titles = (shown(row[0]) for row in above if len(row) == 1 and shown(row[0]).startswith("##"))
        return next(titles, "").strip("# ")[:_LONGEST_SECTION]

    def _are_parts(self, name: str) -> bool:
        """Gold and silver are parts of one price. Grams and ounces may be one weight given twice."""
        same = 0
        for row in self.grid.rows[self.layout.start : self.layout.end][:200]:
            with suppress(Refused):
                values = [
                    each for column, reader in self.readers[name].items() if (each := reader.read(cell_at(row, column)))
                ]
                if values[1:]:
                    same += 1 if max(values) < min(values) * Fraction(5, 4) else -1
        return same <= 0

    def _part(self, row: Sequence[Cell], name: str) -> str:
        cell = cell_at(row, self.parts[name]) if name in self.parts else ""
        return "" if is_blank(cell) else shown(cell)

    def _dice(self, row: Sequence[Cell], cell: Cell) -> Cell:
        count, bonus = self._part(row, DICE_COUNT), self._part(row, DICE_BONUS)
        if count and re.fullmatch(r"[dD]?\d+", shown(cell)):
            cell = f"{count}d{shown(cell).lstrip('dD')}"
        if bonus.strip("+0") and not is_blank(cell):
            cell = f"{shown(cell)}{'' if bonus[0] in '+-−' else '+'}{bonus}"
        return cell

    def _values(self, row: Sequence[Cell], name: str, notes: list[str]) -> Iterator[tuple[str, Json]]:
        for column, reader in self.readers[name].items():
            cell, title = cell_at(row, column), self.layout.title(column)
            if cell == "":
                continue
            if name == "notes":
                is_own = field_named(title, self.game) in ("notes", "name")
                notes += (
                    [reader.read(cell) if is_own else f"{title}: {reader.read(cell)}"]
                    if self.complete or not is_blank(cell)
                    else []
                )
            elif reader.field.shares_cell_with and isinstance(cell, str):
                first, _, second = cell.partition("/")
                yield from (
                    (name, reader.read(first.strip())),
                    (reader.field.shares_cell_with, reader.read(second.strip())),
                )
            else:
                cell, rest = reader.split(cell)
                cell = self._dice(row, cell) if name == "damage" else cell
                notes += [f"{title}: {shown(cell)} {rest}"] if rest else []
                try:
                    yield name, reader.read(cell, self._part(row, {"weight": WEIGHT_UNIT, "cost": COIN}.get(name, "")))
                except Refused as refusal:
                    is_word = not re.search(r"\d", shown(cell)) and not isinstance(refusal, Uncalculated)
                    if self.complete or name in ("name", "cost", "weight") or not is_word:
                        raise
                    notes.append(f"{title}: {shown(cell)}")
                    self.noted.add(title)

    def _figures(self, row: Sequence[Cell]) -> Read:
        given: dict[str, Json] = {}
        faults, notes = [], list[str]()
        for name, readers in self.readers.items():
            try:
                for key, value in self._values(row, name, notes):
                    if value is not None:
                        given[key] = (
                            given[key] + value if key in given and self._sums.get(key) else given.get(key, value)
                        )
            except Refused as refusal:
                mend = " Say which decimal mark the file uses." if isinstance(refusal, Ambiguous) else ""
                faults.append(f"{next(iter(readers.values())).field.label.lower()}: {refusal}{mend}")
        if self.layout.headings and len(row) > max(len(self.layout.headings), max(self.layout.columns) + 1):
            faults.append(f"it has more cells than there are headings, up to {quote(shown(row[-1]))}.")
        if "name" not in given and not any(fault.startswith("name") for fault in faults):
            faults.append("name: it is empty.")
        return Read(given | ({"notes": "\n".join(notes)} if notes else {}), faults)

    def _lone_words(self, index: int) -> str:
        """What a row that has a single cell is, if not an item."""
        rows, layout = self.grid.rows, self.layout
        ((column, text),) = ((column, shown(cell)) for column, cell in enumerate(rows[index]) if cell != "")
        following = next((row for row in rows[index + 1 : min(layout.end, index + 4)] if row), [])
        leads = sum(cell != "" for cell in following) > 1
        if (
            len(text) > _LONGEST_SECTION
            or re.match(r"[*†‡] ?\w[^*]*$|notes?:|source:", text.lower())
            or is_amount(text)
        ):
            return (
                "is a remark, and was skipped"
                if len(layout.columns) > 1 and (column != self.names or not is_amount(text))
                else ""
            )
        is_marked = text.isupper() or text.endswith(":") or text[0] in "#*-=["
        is_apart = (
            index == layout.start or not rows[index - 1] or _RULING.fullmatch("".join(map(shown, rows[index - 1])))
        )
        if column != self.names or (leads and (is_marked or is_apart or self._section)):
            self._section = text.strip("#*-=[]:_ ")
            return SECTION
        return ""

    def read(self, index: int) -> Read:
        """Rows must be read in order, since a section goes on until the next."""
        row = self.grid.rows[index]
        filled = [shown(cell) for cell in row if cell != ""]
        named = {"name": shown(cell_at(row, self.names)) or filled[0]}
        if not self.complete:
            if _TOTALS.fullmatch(fold(named["name"])):
                return Read(named, skipped="looks like a total, and was skipped")
            if _RULING.fullmatch("".join(filled)):
                return Read({}, skipped=RULED)
            if len(filled) == 1 and (reason := self._lone_words(index)):
                return Read(named, skipped=reason)
        if self.layout.header is not None and row == self.grid.rows[self.layout.header]:
            return Read(named, skipped="repeats the headings, and was skipped")
        found = self._figures(row)
        return found._replace(given={"category": self._section, **found.given}) if self._section else found
