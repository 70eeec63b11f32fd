"""Rows of cells into catalog items: which column is which, and which rows are new, changed or faulty."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace as with_changes
from typing import NamedTuple

from msgspec.structs import replace

from haversack.exchange.headers import find_header, match_headings, strange_unit, unit_in
from haversack.exchange.tables import Cell, Grid
from haversack.rules.gear.catalog import Catalog, revised
from haversack.rules.gear.item import Item
from haversack.rules.interface.game import Game
from haversack.rules.values.amounts import (
    COINS,
    KILOGRAMS,
    Ambiguous,
    counted,
    in_coins,
    number,
    plain,
    read_number,
    read_weight,
)
from haversack.rules.values.codec import Json
from haversack.rules.values.errors import Progress, Refused, quietly
from haversack.rules.values.fields import Choice, Field, Number, Text, fields_of
from haversack.rules.values.names import fold, listed, quote

NEW, CHANGED, SAME, FAULTY, SKIPPED = "new", "changed", "unchanged", "faulty", "skipped"
_UNKNOWN = {"-", "--", "–", "—", "?", "n/a", "na", "none", "null", "unknown"}
_TOTALS = re.compile(r"(grand |sub ?-?)?(totals?|sum|summe|gesamt)( weight| cost)?( ?\(.*\))?:?")
_RULING = re.compile(r"[-:=`+ ]{3,}")
_SOURCE_MARK = re.compile(r"\s*\([HBD]\)$")
_DIGITS = re.compile(r"[\d.,]*\d")


class Layout(NamedTuple):
    header: int | None  # the row of headings
    columns: Mapping[int, str]  # to fields of the item
    mark: str | None = None  # the decimal mark, if the user has said


class Line(NamedTuple):
    index: int  # type: ignore[assignment]
    number: int  # as the file's author counts rows
    status: str
    name: str = ""
    item: Item | None = None
    given: Mapping[str, Json] = {}
    faults: Sequence[str] = ()
    remark: str = ""


class Preview(NamedTuple):
    rows: Sequence[Line]
    warnings: list[str]

    @property
    def changes(self) -> list[Item]:
        return [row.item for row in self.rows if row.item and row.status != SAME]

    @property
    def summary(self) -> str:
        counts = Counter(row.status for row in self.rows)
        return ", ".join(
            f"{number(counts[each])} {each}" for each in (NEW, CHANGED, SAME, FAULTY, SKIPPED) if counts[each]
        )


def guess_layout(grid: Grid, game: Game) -> Layout:
    header = find_header(grid.rows, game)[0]
    return Layout(header, {} if header is None else match_headings(grid.rows[header], game))


def shown(cell: Cell) -> str:
    return cell if isinstance(cell, str) else plain(cell)


def _marks_used(cells: Sequence[Cell]) -> set[str]:
    """The decimal marks that some number can't do without."""
    found = set()
    numbers = {each for cell in cells if isinstance(cell, str) for each in _DIGITS.findall(cell[:80])}
    for digits in {re.sub("[1-9]", "1", each) for each in numbers}:  # only their shapes matter
        if "." in digits or "," in digits:
            readable = []
            for mark in ".,":
                try:
                    read_number(digits, mark, strict=True)
                    readable.append(mark)
                except Refused:
                    continue
            found |= set(readable) if len(readable) == 1 else set()
    return found


class ColumnReader:
    """Reads one column's cells as one field."""

    def __init__(
        self, field: Field, game: Game, heading: Cell = "", mark: str | None = ".", stated: bool = False
    ) -> None:
        self.field, self.game, self.mark, self.stated = field, game, mark, stated
        self.unit = unit_in(heading)
        self.weighs = isinstance(field, Number) and field.unit == "weight"
        self.coins = False

    def read(self, cell: Cell) -> object:
        """None where the cell gives nothing."""
        field = self.field
        if isinstance(cell, str) and not isinstance(field, Text):
            cell = _SOURCE_MARK.sub("", cell)
            if cell.lower() in _UNKNOWN and not (isinstance(field, Choice) and cell in field.options):
                return None
        if cell == "":
            return None
        if not isinstance(field, Number):
            return field.read(shown(cell))
        text, mark = (cell, self.mark) if isinstance(cell, str) else (plain(cell), ".")
        if text.startswith(("$", "£")) and not self.stated:
            mark = None if mark == "," else "."  # these signs go with a point, so $1,250 is never taken for 1.25
        if self.weighs:
            written = self.unit if self.unit in KILOGRAMS else ""
            return field.checked(read_weight(text, self.game.unit, mark, written=written))
        if field.unit == "$":
            if self.unit in COINS and not in_coins(text):
                text = f"{text} {self.unit}"
            self.coins = self.coins or in_coins(text)
        elif field.unit == "bulk":
            field = with_changes(field, unit=self.game.bulk_unit)
        return field.read(text, mark)


def _readers(grid: Grid, layout: Layout, game: Game, body: Sequence[Sequence[Cell]]) -> dict[int, ColumnReader]:
    fields = fields_of(game.item_type)
    headings = dict(enumerate(grid.rows[layout.header] if layout.header is not None else ()))
    numeric = [column for column, name in layout.columns.items() if isinstance(fields[name], Number)]
    used = {column: _marks_used([row[column] for row in body if column < len(row)]) for column in numeric}
    anywhere = set().union(*used.values())
    readers = {}
    for column, name in layout.columns.items():
        evidence = used.get(column) or anywhere | set(grid.mark or "")
        mark = layout.mark or (min(evidence) if len(evidence) == 1 else None)
        readers[column] = ColumnReader(fields[name], game, headings.get(column, ""), mark, bool(layout.mark))
    return readers


def _kind(given: Mapping[str, Json], game: Game) -> str:
    """From a kind or category that names one, or else from the figures that are there."""
    said = fold(given.get("kind") or given.get("category") or "").removesuffix("s")
    for kind, about in game.kinds.items():
        if said in (kind, fold(about.label).removesuffix("s")):
            return kind
    return str(given.get("kind") or game.guess_kind(given))


class _Importer:
    def __init__(self, grid: Grid, layout: Layout, game: Game, catalog: Catalog) -> None:
        self.grid, self.layout, self.game, self.catalog = grid, layout, game, catalog
        self.start = 0 if layout.header is None else layout.header + 1
        self.headings = [] if layout.header is None else grid.rows[layout.header]
        self.readers = _readers(grid, layout, game, grid.rows[self.start :])
        # Our own exports have every column, and there an empty cell means the usual value.
        self.complete = set(layout.columns.values()) >= fields_of(game.item_type).keys()
        self.namesakes: dict[str, list[tuple[Mapping[str, Json], int]]] = {}
        self.taken: set[str] = set()
        self.assumed: dict[tuple[str, object], list[str]] = {}  # a figure and its value, to the items that lacked it
        names = next(column for column, name in layout.columns.items() if name == "name")
        self.written = {fold(shown(row[names])) for row in grid.rows[self.start :] if names < len(row)}

    def _cells(self, row: Sequence[Cell]) -> tuple[dict[str, Json], list[str]]:
        given: dict[str, Json] = {}
        faults = []
        for column, reader in self.readers.items():
            cells = {self.layout.columns[column]: row[column]} if column < len(row) else {}
            if cells and reader.field.shares_cell_with and isinstance(row[column], str):
                first, _, second = shown(row[column]).partition("/")
                cells = {self.layout.columns[column]: first.strip(), reader.field.shares_cell_with: second.strip()}
            try:
                given |= {name: value for name, cell in cells.items() if (value := reader.read(cell)) is not None}
            except Refused as refusal:
                mend = " Say which decimal mark the file uses." if isinstance(refusal, Ambiguous) else ""
                faults.append(f"{reader.field.label.lower()}: {refusal}{mend}")
        if self.headings and len(row) > max(len(self.headings), max(self.readers) + 1):
            faults.append(f"it has more cells than there are headings, up to {quote(shown(row[-1]))}.")
        if "name" not in given and not any(fault.startswith("name") for fault in faults):
            faults.append("name: it is empty.")
        return given, faults

    def line(self, index: int, row: Sequence[Cell]) -> Line:
        given, faults = self._cells(row)
        line = Line(index, index + self.grid.first_number, SKIPPED, given.get("name", ""), given=given)
        if not self.complete and _TOTALS.fullmatch(fold(line.name or shown(next(cell for cell in row if cell != "")))):
            return line._replace(remark="looks like a total, and was skipped")
        if not self.complete and _RULING.fullmatch("".join(map(shown, row))):
            return line._replace(name="", remark="is only a ruled line, and was skipped")
        if list(row) == list(self.headings):
            return line._replace(remark="repeats the headings, and was skipped")
        if faults:
            return line._replace(status=FAULTY, faults=faults)
        earlier = self.namesakes.setdefault(fold(line.name), [])
        figures = {key: value for key, value in given.items() if key != "name"}
        if twin := next((number for other, number in earlier[-200:] if other == figures), None):
            return line._replace(remark=f"repeats row {twin}, and was skipped")
        name, number = line.name, len(earlier)
        while earlier and (fold(name) in self.written or fold(name) in self.taken):
            number += 1
            name = f"{line.name[:190]} ({number})"
        try:
            item, status = self._item(given | {"name": name})
        except Refused as refusal:
            return line._replace(status=FAULTY, faults=[str(refusal)[0].lower() + str(refusal)[1:]])
        remark = (
            f"has the name of row {earlier[0][1]} and other figures, so it is kept as {quote(name)}" if earlier else ""
        )
        remark = remark or ("" if figures else "has a name and nothing else")
        if status == NEW and (known := self.catalog.get(name)):
            remark = remark or f"is a new item, so that name no longer stands for {known.name}"
        earlier.append((figures, line.number))
        self.taken.add(fold(name))
        return line._replace(status=status, name=name, item=item, remark=remark)

    def _item(self, given: dict[str, Json]) -> tuple[Item, str]:
        old = self.catalog.entries.get(fold(given["name"]))
        if old is None or self.complete:
            kind = _kind(given, self.game)
            guessed = {} if self.complete else self.game.guess_figures(kind, given)
            figures: dict[str, Json] = guessed | given | {"kind": kind}
            item = self.game.checked_item(self.game.item_type(**figures))
            for name in () if self.complete else self.game.kinds[kind].essentials:
                if name not in given:
                    self.assumed.setdefault((name, getattr(item, name)), []).append(item.name)
        else:
            kind = _kind(given, self.game) if "kind" in given or old.kind == "gear" else old.kind
            item = self.game.checked_item(replace(old, **given | {"name": old.name, "kind": kind}))
            item = item if item == old else revised(old, item)
        return item, NEW if old is None else SAME if item == old else CHANGED


def preview(
    grid: Grid,
    layout: Layout,
    game: Game,
    catalog: Catalog,
    skipped: Collection[int] = (),
    progress: Progress = quietly,
) -> Preview:
    """What importing would do. `skipped` holds the indexes of rows that the user has left out."""
    if "name" not in layout.columns.values():
        raise Refused('No column of item names was found. Head one "Name", in a row above the items.')
    importer = _Importer(grid, layout, game, catalog)
    lines = []
    for index in range(importer.start, len(grid.rows)):
        progress(index, len(grid.rows))
        if index in skipped:
            name = "".join(shown(cell) for n, cell in enumerate(grid.rows[index]) if layout.columns.get(n) == "name")
            lines.append(Line(index, index + grid.first_number, SKIPPED, name))
        elif grid.rows[index]:
            lines.append(importer.line(index, grid.rows[index]))
    if not lines:
        raise Refused("There are no items below the headings.")
    warnings = list(grid.warnings)
    if above := sum(map(bool, grid.rows[: layout.header or 0])):
        warnings.append(f"Left out {counted(above, 'row')} above the headings.")
    unused = [quote(shown(text)) for n, text in enumerate(importer.headings) if text != "" and n not in layout.columns]
    if unused:
        warnings.append(f"These columns weren't used: {listed(unused)}.")
    for column, heading in enumerate(map(shown, importer.headings)):
        if layout.columns.get(column) in ("cost", "weight") and (strange := strange_unit(heading)):
            unit = game.unit if layout.columns[column] == "weight" else "dollars"
            warnings.append(
                f"{quote(strange)} in {quote(heading)} isn't a known unit. Its numbers were read as {unit}."
            )
    for (name, value), names in importer.assumed.items():
        field, some = (
            fields_of(game.item_type)[name],
            listed([*names[:3], f"{number(len(names) - 3)} more"] if len(names) > 3 else names),
        )
        warnings.append(
            f"No {quote(field.label)} is given for {some}, so it is taken as {field.show(value) or 'none'}."
        )
    if any(reader.coins for reader in importer.readers.values()):
        warnings.append("Coin prices were counted as gp = 1, sp = 0.1 and cp = 0.01 (pp = 10, ep = 0.5).")
    for line in lines:
        if line.remark:
            row = f"Row {line.number} ({quote(line.name)})" if line.name else f"Row {line.number}"
            warnings.append(f"{row} {line.remark}.")
    return Preview(lines, warnings)
