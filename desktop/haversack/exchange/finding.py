"""Finding the tables in a grid, and which column is which. A column is judged by its cells as well as its heading."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from haversack.exchange.cells import (
    COIN_NAMES,
    CURRENCIES,
    ColumnReader,
    Uncalculated,
    is_amount,
    is_blank,
    marks_used,
    money_words,
)
from haversack.exchange.grid import Cell, Grid, cell_at, shown, trimmed
from haversack.exchange.headers import candidates, field_named, match_headings, unit_in
from haversack.rules.interface.game import Game
from haversack.rules.values.amounts import UNITS, Ambiguous
from haversack.rules.values.errors import Refused
from haversack.rules.values.fields import Number, fields_of
from haversack.rules.values.names import fold, one_of, quote

# What a column can be besides a field: the rest of a figure that is in another.
WEIGHT_UNIT, COIN, DICE_COUNT, DICE_BONUS = "weight_unit", "coin", "dice_count", "dice_bonus"
PARTS = {
    WEIGHT_UNIT: "Unit of the weight",
    COIN: "Coin of the cost",
    DICE_COUNT: "Number of dice",
    DICE_BONUS: "Added to the dice",
}
SEVERAL = ("notes", "cost", "weight")  # fields that more than one column can go to
_NONE: Mapping[str, str] = {}
_TWO_WEIGHTS = re.compile(r"\d+\.\d+/[\d.]+|\d+/\d*\.\d+")  # no fraction has a point in it
_SAMPLE, _LOOKED_OVER = 300, 60  # cells of a column, and rows in which the first headings may be
_COUNTS = re.compile(r"(#|no\.?|num|number)? ?(of )?((damage|dmg) )?(dice|die)( ?(count|#|num|number|qty))?")
_SIDES = re.compile(r"((dice|die|damage) ?)?(sides|faces)|((damage|dmg) )?die|(dice|die) ?(size|type)")
_BONUS = re.compile(r"((damage|dmg|dam) ?)(mod|modifier|bonus|\+)|mod|bonus|adds|\+")


class Layout(NamedTuple):
    """Of one table."""

    header: int | None  # the row of headings
    start: int
    end: int
    headings: Sequence[str]
    columns: Mapping[int, str]  # to fields of the item, or PARTS
    warnings: Sequence[str] = ()

    @property
    def top(self) -> int:
        return self.start if self.header is None else self.header

    def title(self, column: int) -> str:
        return shown(cell_at(self.headings, column)) or f"Column {column + 1}"


def is_complete(columns: Mapping[int, str], game: Game) -> bool:
    """Our own exports have every column, and there an empty cell means the usual value."""
    return set(columns.values()) >= fields_of(game.item_type).keys()


def _is_clear_heading(row: Sequence[Cell], game: Game, amounts: int = 0) -> bool:
    """`amounts` is how many of its cells may be numbers."""
    if len(row) < 2 or sum(1 for _ in islice(filter(is_amount, row), amounts + 1)) > amounts:
        return False
    fields = set(match_headings(row, game).values())
    has_figures = bool(fields & {"cost", "weight"}) or ("name" in fields and len(fields) > 2)
    return has_figures and len(fields) >= 2 + amounts


def find_header(rows: Sequence[Sequence[Cell]], game: Game) -> tuple[int | None, int]:
    """The first row of headings, below any title, and how many of them are known."""
    head = rows[:_LOOKED_OVER]
    for amounts in (0, 2):
        if found := [nth for nth, row in enumerate(head) if _is_clear_heading(row, game, amounts)]:
            # A line such as "Total cost, Weight" above the table is narrower than its headings.
            near = [
                nth
                for nth in found
                if not any(sum(map(is_amount, row)) > 1 and not is_amount(row[0]) for row in head[found[0] : nth])
            ]
            first = next(nth for nth in near if "name" in match_headings(head[nth], game).values() or nth == near[-1])
            return first, len(match_headings(head[first], game))
    wide = max((sum(cell != "" for cell in row) for row in head), default=0)
    for nth, row in enumerate(head):
        if any(map(is_amount, row)):
            break
        if sum(cell != "" for cell in row) >= min(2, wide) > 0:
            known = len(match_headings(row, game))
            if known or (head[nth + 1 :] and any(map(is_amount, head[nth + 1]))):
                return nth, known
    return None, 0


def unstacked(grid: Grid, game: Game) -> Grid:
    """With tables that stand side by side put one under the other."""
    header = find_header(grid.rows, game)[0]
    headings = [fold(shown(each)) for each in grid.rows[header]] if header is not None else []
    figures = [column for column, name in candidates(headings, game) if name in ("cost", "weight")]
    names = sorted(column for column, name in candidates(headings, game) if name == "name")
    repeated = sorted(each for each in figures if headings[each] == headings[figures[0]])
    cuts = [next((name for name in names if left < name < right), 0) for left, right in pairwise(repeated)]
    if not cuts or not all(cuts):
        return grid
    spans = list(pairwise((0, *cuts, None)))
    rows = [trimmed(row[left:right]) for left, right in spans for row in grid.rows]
    return grid._replace(rows=rows, origins=[grid.origin(index) for _ in spans for index in range(len(grid.rows))])


def reader_for(grid: Grid, layout: Layout, column: int, name: str, game: Game, mark: str | None = None) -> ColumnReader:
    """`mark` is the decimal mark, if the user has said."""
    fields, body = fields_of(game.item_type), grid.rows[layout.start : layout.end]
    reader = ColumnReader(fields[name], game, unit_in(cell_at(layout.headings, column)), mark, bool(mark))
    if isinstance(reader.field, Number) and not mark:
        numeric = [each for each, field in layout.columns.items() if isinstance(fields.get(field), Number)]
        evidence = marks_used([cell_at(row, column) for row in body])
        evidence = evidence or marks_used([cell_at(row, each) for row in body for each in numeric]) | set(
            grid.mark or ""
        )
        reader.mark = min(evidence) if len(evidence) == 1 else None
    if reader.weighs:
        reader.paired = any(_TWO_WEIGHTS.fullmatch(shown(cell_at(row, column))) for row in body[:_SAMPLE])
    if reader.costs:
        priced = [
            cell for row in body[:_SAMPLE] if isinstance(cell := cell_at(row, column), str) and re.search(r"\d", cell)
        ]
        words = [word for cell in priced for word in money_words(cell)]
        if (
            len(set(words)) == 1
            and len(words) > max(1, len(priced) / 2)
            and words[0] not in {*COIN_NAMES, *UNITS, "m", "s", "c"}
        ):
            reader.currency = words[0]
    return reader


def _is_unit(cell: Cell) -> bool:
    return shown(cell).lower().rstrip(".") in UNITS


def _is_coin(cell: Cell) -> bool:
    return not re.search(r"\d", shown(cell)) and " ".join(money_words(shown(cell))) in {
        *COIN_NAMES,
        *CURRENCIES,
    }


def _is_weight(cell: Cell) -> bool:
    return is_amount(cell) and bool(set(re.findall("[a-z]+", shown(cell).lower())) & UNITS.keys() - {"t", "g"})


def _is_price(cell: Cell) -> bool:
    return is_amount(cell) and bool(
        re.search("[$€£¥]", shown(cell)) or set(money_words(shown(cell))) & {*COIN_NAMES, "cr", "eb"}
    )


class _Guess:
    def __init__(self, grid: Grid, layout: Layout, game: Game) -> None:
        self.grid, self.layout, self.game = grid, layout, game
        body = (row for row in grid.rows[layout.start : layout.end] if sum(cell != "" for cell in row) > 1)
        sample = list(islice(body, _SAMPLE)) or grid.rows[layout.start : layout.end][:_SAMPLE]
        sample = [
            row
            for row in sample
            if list(map(shown, row)) != list(layout.headings)
            and not all(re.fullmatch("[-:= ]*", shown(cell)) for cell in row)
        ]
        wide = max(len(layout.headings), *map(len, sample), 0)
        self.cells = [[cell for row in sample if not is_blank(cell := cell_at(row, column))] for column in range(wide)]
        self.columns, self.warnings = dict[int, str](), list[str]()

    def _share(self, column: int, test: Callable[[Cell], object]) -> float:
        return sum(map(bool, map(test, self.cells[column]))) / max(1, len(self.cells[column]))

    def _free(self) -> list[int]:
        return [column for column, cells in enumerate(self.cells) if cells and column not in self.columns]

    def _column_of(self, name: str) -> int | None:
        return next((column for column, each in self.columns.items() if each == name), None)

    def _could_be_names(self, column: int) -> bool:
        cells = self.cells[column]
        is_long = self._share(column, lambda cell: len(shown(cell)) > 80 or "://" in shown(cell)) > 0.5
        is_figure = self._share(column, lambda cell: is_amount(cell) or _is_unit(cell) or _is_coin(cell)) > 0.7
        return bool(cells) and not (is_figure or is_long) and len(set(cells)) > len(cells) / 3

    def _names(self, headed: Sequence[int]) -> None:
        """A column headed "Description" gives way to one before it that has no known heading."""
        known = dict(candidates(self.layout.headings, self.game))
        others = [each for each in self._free() if each not in known and self._could_be_names(each)]
        weak = [
            each for each in headed if fold(self.layout.title(each)) == "description" and others and others[0] < each
        ]
        good = [each for each in headed if self._could_be_names(each) and each not in weak]
        if (column := next(iter((*good, *others, *headed)), None)) is not None:
            self.columns[column] = "name"
            if column not in headed:
                self.warnings.append(
                    f"No column is headed as names, so they were taken from {quote(self.layout.title(column))}."
                )
        self.columns |= {
            each: "notes" for each in headed if each != column and fold(self.layout.title(each)) == "description"
        }

    def _fits(self, column: int, name: str) -> bool:
        reader = reader_for(self.grid, self.layout._replace(end=self.layout.start + _SAMPLE), column, name, self.game)

        def fails(cell: Cell) -> bool:
            try:
                reader.read(reader.split(shown(cell).partition("/")[0] if reader.field.shares_cell_with else cell)[0])
            except (Ambiguous, Uncalculated):
                return False
            except Refused:
                return True
            return False

        if name in ("cost", "weight"):  # a few bad cells are better mended than lost in the notes
            return len(self.cells[column]) < 3 or self._share(column, fails) <= 0.6
        return self._share(column, fails) <= 1 / 3

    def _by_headings(self) -> None:
        found = [
            (column, name) for column, name in candidates(self.layout.headings, self.game) if column not in self.columns
        ]
        if "name" not in self.columns.values():
            self._names([column for column, name in found if name == "name"])
        for column, name in (each for each in found if each[1] != "name" and each[0] not in self.columns):
            if name in ("cost", "weight") and max(self._share(column, _is_unit), self._share(column, _is_coin)) > 0.7:
                continue  # it is the unit of another column
            units = [unit_in(self.layout.title(each)) for each, field in self.columns.items() if field == name]
            unit = unit_in(self.layout.title(column))
            if units and name != "notes" and not (name in SEVERAL and unit and all(units) and unit not in units):
                continue
            self.columns[column] = name if self._fits(column, name) else "notes"
            if self.columns[column] != name:
                label, title = fields_of(self.game.item_type)[name].label, quote(self.layout.title(column))
                self.warnings.append(
                    f"{title} doesn't hold what Haversack means by {quote(label)}, so it went into the notes."
                )

    def _by_cells(self) -> None:
        """Units in a column of their own, and figures that their units give away."""

        for name, test in (("weight", _is_weight), ("cost", _is_price)):
            fitting = [each for each in self._free() if self._share(each, test) > 0.7]
            if (
                len(fitting) == 1
                and name not in self.columns.values()
                and not re.search("(?i)total|sum|capacity|max|carr", self.layout.title(fitting[0]))
            ):
                self.columns[fitting[0]] = name
                self.warnings.append(f"By its units, {quote(self.layout.title(fitting[0]))} was taken as the {name}.")
        for name, part, test in (("weight", WEIGHT_UNIT, _is_unit), ("cost", COIN, _is_coin)):
            if (figure := self._column_of(name)) is None or part in self.columns.values():
                continue
            if name == "weight" and unit_in(self.layout.title(figure)) in UNITS:
                continue  # a shop's "Grams" are grams, whatever unit it shows its customers
            others = (
                each
                for each, cells in enumerate(self.cells)
                if cells and self.columns.get(each, "notes") in ("notes", "category")
            )
            for column in sorted(others, key=lambda each: abs(each - figure - 0.6)):
                is_headed = re.search(r"(?i)\bunits?\b|_unit|uom|currency|coin|denomination", self.layout.title(column))
                is_beside = abs(column - figure) == 1 and column not in self.columns
                if self._share(column, test) > (0 if is_headed else 0.7) and (
                    is_headed or is_beside or (name == "weight" and column not in self.columns)
                ):
                    self.columns[column] = part
                    break

    def _split_dice(self) -> None:
        def headed(pattern: re.Pattern[str]) -> list[int]:
            return [each for each in self._free() if pattern.fullmatch(fold(self.layout.title(each).replace("_", " ")))]

        if "damage" not in fields_of(self.game.item_type):
            return
        whole = [
            each
            for each in headed(_COUNTS)
            if self._share(each, lambda cell: re.match(r"\d*[dD]\d", shown(cell))) > 0.7
        ]
        if (damage := self._column_of("damage")) is None and (sides := headed(_SIDES) or whole):
            self.columns[damage := sides[0]] = "damage"
        if damage is not None and self._share(damage, lambda cell: re.fullmatch(r"[dD]?\d+", shown(cell))) > 0.7:
            self.columns |= dict.fromkeys(headed(_COUNTS)[:1], DICE_COUNT)
        if damage is not None:
            self.columns |= {each: DICE_BONUS for each in headed(_BONUS) if each - damage in (1, 2)}

    def made(self, given: Mapping[int, str]) -> Layout:
        """`given` are the user's own choices, with "" for a column to leave out."""
        self.columns = dict(given)
        self._by_headings()
        self._by_cells()
        self._split_dice()
        return self.layout._replace(
            columns={column: name for column, name in sorted(self.columns.items()) if name}, warnings=self.warnings
        )


def _is_row_of_units(row: Sequence[Cell]) -> bool:
    words = [shown(cell).lower().strip("()[]. ") for cell in row if cell != ""]
    return (
        bool(words)
        and row[0] == ""
        and any(each in {*UNITS, *COIN_NAMES, *CURRENCIES, "$", "€", "£"} for each in words)
        and not any(map(is_amount, row))
    )


def table_at(
    grid: Grid, header: int | None, start: int, end: int, game: Game, given: Mapping[str, str] = _NONE
) -> Layout:
    """`given` has fields by folded heading, or by the column's number."""
    headings = [] if header is None else list(map(shown, grid.rows[header]))
    start = start if header is None else header + 1
    if header is not None and start < end and _is_row_of_units(below := grid.rows[start]):
        spanning = ""
        for column, unit in enumerate(below):  # a heading may span its units: Cost, over gp and sp
            headings += [""] * (column + 1 - len(headings))
            spanning = headings[column] or spanning
            headings[column] = f"{spanning} ({shown(unit)})" if unit != "" else headings[column]
        start += 1
    layout = Layout(header, start, end, headings, match_headings(headings, game))
    if is_complete(layout.columns, game) and not given:
        return layout
    guess = _Guess(grid, layout, game)
    titles = {
        key: column for column in range(len(guess.cells)) for key in (str(column + 1), fold(layout.title(column)))
    }
    return guess.made({titles[heading]: name for heading, name in given.items() if heading in titles})


def _headers(grid: Grid, game: Game) -> Iterator[tuple[int | None, int]]:
    """Each table's row of headings, and its first row with any title."""
    sheets = [
        index for index in range(len(grid.rows)) if not index or grid.origin(index)[1] <= grid.origin(index - 1)[1]
    ]
    for top, end in pairwise((*sheets, len(grid.rows))):
        found = find_header(grid.rows[top : min(end, top + _LOOKED_OVER)], game)[0]
        yield (last := None if found is None else top + found), top
        if last is not None and is_complete(match_headings(grid.rows[last], game), game):
            continue
        for index in range(top if last is None else last + 1, end):
            if _is_clear_heading(grid.rows[index], game) and (last is None or grid.rows[index] != grid.rows[last]):
                above = next((each for each in range(index - 1, max(top, index - 3), -1) if grid.rows[each]), index)
                is_title = sum(cell != "" for cell in grid.rows[above]) == 1 and above != last
                yield (last := index), above if is_title else index


def find_tables(grid: Grid, game: Game, given: Mapping[str, str] = _NONE) -> list[Layout]:
    found = list(_headers(grid, game)) or [(None, 0)]
    ends = (*(top for _, top in found[1:]), len(grid.rows))
    layouts = [table_at(grid, header, top, end, game, given) for (header, top), end in zip(found, ends, strict=True)]
    return [each for each in layouts if each.header is not None] or layouts


def chosen_columns(grid: Grid, game: Game, named: Sequence[str], ignored: Collection[str]) -> dict[str, str]:
    """For `find_tables`, from texts such as "Preis=cost"."""
    layouts, wide = find_tables(grid, game), max(map(len, grid.rows), default=0)
    titles = [*(each.title(column) for each in layouts for column in range(wide)), *map(str, range(1, wide + 1))]
    given = {fold(one_of("column", heading, dict.fromkeys(titles))): "" for heading in ignored}
    for text in named:
        heading, is_split, field = text.rpartition("=")
        if not is_split:
            raise Refused(f"{quote(text)} should be a heading, an = and a field, as in Price=cost.")
        name = field_named(field, game) or one_of("field", field, (*fields_of(game.item_type), *PARTS))
        given[fold(one_of("column", heading, dict.fromkeys(titles)))] = name
    if twice := [
        name
        for name, count in Counter(given.values()).items()
        if name and count > 1 and name not in SEVERAL and len(layouts) == 1
    ]:
        raise Refused(f"Only one column can be the {twice[0]}.")
    return given
