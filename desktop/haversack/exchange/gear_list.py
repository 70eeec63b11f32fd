"""A gear list's tables into catalog items: which rows are new, changed or faulty."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, count, islice
from typing import NamedTuple

from msgspec.structs import replace

from haversack.exchange.finding import Layout
from haversack.exchange.grid import Grid, cell_at, shown
from haversack.exchange.headers import strange_unit
from haversack.exchange.list_rows import RULED, SECTION, TableReader
from haversack.rules.gear.catalog import Catalog, revised
from haversack.rules.gear.item import Item
from haversack.rules.interface.game import Game
from haversack.rules.values.amounts import (
    counted,
    number,
)
from haversack.rules.values.codec import Json
from haversack.rules.values.errors import Progress, Refused, quietly
from haversack.rules.values.fields import fields_of
from haversack.rules.values.names import fold, listed, quote

NEW, CHANGED, SAME, FAULTY, SKIPPED = "new", "changed", "unchanged", "faulty", "skipped"
_MOST_MATCHED = 200  # namesakes
_MOST_NAMED = 3  # rows, where many have the same fault


class Line(NamedTuple):
    index: int  # type: ignore[assignment]
    place: str  # as the file's author counts rows
    status: str
    name: str = ""
    item: Item | None = None
    given: Mapping[str, Json] = {}
    faults: Sequence[str] = ()
    remark: str = ""
    is_complete: bool = False  # from one of our own exports


class Preview(NamedTuple):
    rows: Sequence[Line]
    warnings: list[str]

    @property
    def changes(self) -> list[Item]:
        return [row.item for row in self.rows if row.item and row.status != SAME]

    @property
    def faults(self) -> list[str]:
        return _gathered(((row, fault) for row in self.rows for fault in row.faults), ", ")

    @property
    def summary(self) -> str:
        counts = Counter(row.status for row in self.rows)
        return ", ".join(
            f"{number(counts[each])} {each}" for each in (NEW, CHANGED, SAME, FAULTY, SKIPPED) if counts[each]
        )


def _some(things: Sequence[str]) -> str:
    more = len(things) - _MOST_NAMED
    return listed([*things[:_MOST_NAMED], f"{number(more)} more"] if more > 1 else things)


def _gathered(notes: Iterable[tuple[Line, str]], between: str) -> list[str]:
    """Sentences about rows. Many that differ only in what they quote become one, which has the first as its example."""
    alike: dict[str, list[tuple[Line, str]]] = {}
    for line, words in notes:
        alike.setdefault(re.sub(r'".*"|\d[\d.,]*', "", words), []).append((line, words))
    found = []
    for group in alike.values():
        first, words = group[0]
        if len(group) > _MOST_NAMED:
            found.append(
                f"Row {first.place}{between}{words} Rows {_some([line.place for line, _ in group[1:]])} are like it."
            )
        else:
            found += (f"Row {line.place}{between}{words}" for line, words in group)
    return found


def _kind(given: Mapping[str, Json], game: Game) -> str:
    """From a kind or category that names one, or else from the figures that are there."""
    said = fold(given.get("kind") or given.get("category") or "").removesuffix("s")
    for kind, about in game.kinds.items():
        if said in (kind, fold(about.label).removesuffix("s")):
            return kind
    return str(given.get("kind") or game.guess_kind(given))


class _Importer:
    def __init__(self, game: Game, catalog: Catalog, lines: Sequence[Line]) -> None:
        self.game, self.catalog = game, catalog
        self.assumed: dict[tuple[str, object], list[str]] = {}  # a figure and its value, to the items that lacked it
        self._written = {fold(line.name) for line in lines}

    def _family(self, name: str) -> Iterator[str]:
        """The names that rows with this one are kept under."""
        numbered = (f"{name[:190]} ({nth})" for nth in count(2))
        return chain([name], (each for each in numbered if fold(each) not in self._written))

    def _is_kept_as(self, line: Line, name: str) -> bool:
        old = self.catalog.entries.get(fold(name))
        return old is not None and all(getattr(old, key) == value for key, value in line.given.items() if key != "name")

    def namesakes(self, lines: Sequence[Line]) -> Iterator[Line]:
        """Rows that have one name. Each keeps the name that it had before, whatever their order is now."""
        firsts: dict[str, Line] = {}
        for line in lines:
            twin = (
                firsts.setdefault(repr(sorted(each for each in line.given.items() if each[0] != "name")), line)
                if lines[1:]
                else firsts.setdefault("", line)
            )
            if twin is not line:
                yield line._replace(status=SKIPPED, remark=f"repeats row {twin.place}, and was skipped")
        free, names = list(islice(self._family(lines[0].name), len(firsts))), dict[int, str]()
        for line in firsts.values() if 1 < len(firsts) <= _MOST_MATCHED else ():
            if name := next((each for each in free if self._is_kept_as(line, each)), None):
                names[line.index] = free.pop(free.index(name))
        rest = iter(free)
        for line in firsts.values():
            yield self._line(line, names.get(line.index) or next(rest))

    def _line(self, line: Line, name: str) -> Line:
        try:
            item, status = self._item({**line.given, "name": name}, line.is_complete)
        except Refused as refusal:
            return line._replace(status=FAULTY, faults=[str(refusal)[0].lower() + str(refusal)[1:]])
        remark = "" if len(line.given) > 1 else "has a name and nothing else"
        if fold(name) != fold(line.name):
            remark = f"has another row's name and other figures, so it is kept as {quote(name)}"
        elif status == NEW and (known := self.catalog.get(name)):
            remark = remark or f"is a new item, so that name no longer stands for {known.name}"
        return line._replace(status=status, name=name, item=item, remark=remark)

    def _item(self, given: dict[str, Json], is_complete: bool) -> tuple[Item, str]:
        old = self.catalog.entries.get(fold(given["name"]))
        if old is None or is_complete:
            kind = _kind(given, self.game)
            guessed = {} if is_complete else self.game.guess_figures(kind, given)
            figures: dict[str, Json] = guessed | given | {"kind": kind}
            item = self.game.checked_item(self.game.item_type(**figures))
            for name in () if is_complete else self.game.kinds[kind].essentials:
                if name not in given:
                    self.assumed.setdefault((name, getattr(item, name)), []).append(item.name)
        else:
            kind = _kind(given, self.game) if "kind" in given or old.kind == "gear" else old.kind
            item = self.game.checked_item(replace(old, **given | {"name": old.name, "kind": kind}))
            item = item if item == old else revised(old, item)
        return item, NEW if old is None else SAME if item == old else CHANGED


def _table_warnings(table: TableReader, game: Game) -> Iterator[str]:
    layout = table.layout
    yield from layout.warnings
    if unused := [quote(text) for n, text in enumerate(layout.headings) if text and n not in layout.columns]:
        yield f"These columns weren't used: {listed(unused)}."
    for column, heading in enumerate(layout.headings):
        if layout.columns.get(column) in ("cost", "weight") and (strange := strange_unit(heading)):
            unit = game.unit if layout.columns[column] == "weight" else "dollars"
            yield f"{quote(strange)} in {quote(heading)} isn't a known unit. Its numbers were read as {unit}."
    yield from sorted(table.remarks)


def _lines(table: TableReader, skipped: Collection[int], progress: Progress) -> Iterator[Line]:
    grid = table.grid
    for index in range(table.layout.start, table.layout.end):
        progress(index, len(grid.rows))
        if index in skipped:
            yield Line(index, grid.place(index), SKIPPED, shown(cell_at(grid.rows[index], table.names)))
        elif grid.rows[index]:
            given, faults, reason = table.read(index)
            status, name = SKIPPED if reason else FAULTY if faults else NEW, given.get("name", "")
            yield Line(
                index, grid.place(index), status, name, None, {} if reason else given, faults, reason, table.complete
            )


def preview(
    grid: Grid,
    layouts: Sequence[Layout],
    game: Game,
    catalog: Catalog,
    skipped: Collection[int] = (),
    mark: str | None = None,
    progress: Progress = quietly,
) -> Preview:
    """What importing would do. The user may have `skipped` rows, by index, and stated the decimal `mark`."""
    tables = [TableReader(grid, each, game, mark) for each in layouts if "name" in each.columns.values()]
    if not tables:
        raise Refused('No column of item names was found. Head one "Name", in a row above the items.')
    read = {line.index: line for table in tables for line in _lines(table, skipped, progress)}
    if not read:
        raise Refused("There are no items below the headings.")
    importer, families = _Importer(game, catalog, list(read.values())), dict[str, list[Line]]()
    for line in (each for each in read.values() if each.status == NEW):
        families.setdefault(fold(line.name), []).append(line)
    for done, family in enumerate(families.values()):
        progress(done, len(families))
        read |= {line.index: line for line in importer.namesakes(family)}
    lines, warnings = list(read.values()), list(grid.warnings)
    within = sum(bool(row) for each in tables for row in grid.rows[each.layout.top : each.layout.end])
    if outside := sum(map(bool, grid.rows)) - within:
        warnings.append(f"Left out {counted(outside, 'row')} above the headings, or in no table of items.")
    warnings += dict.fromkeys(each for table in tables for each in _table_warnings(table, game))
    for (name, value), names in importer.assumed.items():
        field = fields_of(game.item_type)[name]
        warnings.append(
            f"No {quote(field.label)} is given for {_some(names)}, so it is taken as {field.show(value) or 'none'}."
        )
    if sections := [quote(line.name) for line in lines if line.remark == SECTION]:
        warnings.append(f"Rows with only a heading were taken as categories: {_some(sections)}.")
    remarks = (
        (line, f"{f'({quote(line.name)}) ' if line.name else ''}{line.remark}.")
        for line in lines
        if line.remark not in ("", SECTION, RULED)
    )
    return Preview(lines, [*warnings, *_gathered(remarks, " ")])
