"""A gear list of any format, as rows of cells."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from haversack.exchange import files, gcs
from haversack.exchange.headers import find_header
from haversack.rules.interface.game import Game
from haversack.rules.values.amounts import exact, number
from haversack.rules.values.errors import Refused
from haversack.rules.values.names import listed, quote

MOST_ROWS, MOST_COLUMNS, MOST_CELLS = 100_000, 200, 4_000_000
MOST_UNPACKED = 256 * 2**20
Cell = str | Fraction  # a workbook's numbers need no reading
_FORMAT_UNIT = re.compile(r"""["'] ?(kg|g|lbs?|oz)\.? ?["']""", re.IGNORECASE)
FORMULA_STARTS = "=+-@'"


class Grid(NamedTuple):
    rows: list[list[Cell]]
    warnings: Sequence[str] = ()
    mark: str | None = None  # the decimal mark that the format implies, for numbers that don't settle it
    first_number: int = 1  # of the first row, as its author would count


def _limited(rows: Iterable[Sequence[Cell]]) -> list[list[Cell]]:
    kept: list[list[Cell]] = []
    cells = 0
    for count, row in enumerate(rows, 1):
        used = list(row)
        while used and used[-1] == "":
            used.pop()
        cells += len(used)
        if (used and count > MOST_ROWS) or count > 12 * MOST_ROWS or len(used) > MOST_COLUMNS or cells > MOST_CELLS:
            raise Refused(
                f"It is past the limits of {number(MOST_ROWS)} rows, {MOST_COLUMNS} columns "
                f"and {number(MOST_CELLS)} cells."
            )
        if count <= MOST_ROWS:
            kept.append(used)
    return kept


def _unguarded(cell: str) -> str:
    """An export puts an apostrophe before text that a spreadsheet would run as a formula."""
    cell = cell.strip()
    return cell[1:] if len(cell) > 1 and cell[0] == "'" and cell[1] in FORMULA_STARTS else cell


def from_text(text: str, game: Game) -> Grid:
    if len(text) > files.MOST_BYTES:
        raise Refused(f"It is larger than the limit of {files.MOST_BYTES // 2**20} MiB.")
    text = text.rstrip("\x1a")
    stated = re.match(r'"?sep=(.)"?[\r\n]', text, re.IGNORECASE)

    def score(separator: str) -> tuple[int, int]:
        lines = text[:200_000].splitlines()[:50]
        head = [next(csv.reader([line[:20_000]], delimiter=separator, skipinitialspace=True), []) for line in lines]
        return find_header(head, game)[1], sum(len(row) > 1 for row in head)

    separator = stated[1] if stated and stated[1] != '"' else max("\t,;|", key=score)
    if any(line.count(separator) > 50_000 for line in io.StringIO(text, newline="")):
        raise Refused(f"It is past the limit of {MOST_COLUMNS} columns.")

    def read(strict: bool) -> Any:
        return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict)

    try:
        rows = _limited([_unguarded(cell) for cell in row] for row in read(strict=False))
    except csv.Error:
        raise Refused("A cell is far too long. Look for a quotation mark that is never closed.") from None
    if any("\n" in str(cell) or "\r" in str(cell) for row in rows for cell in row):
        _check_quotes(read(strict=True))
    if stated:
        rows[0] = []
    return Grid(rows, mark="." if separator == "," else None)


def _check_quotes(reader: Any) -> None:
    """A stray quotation mark would swallow the rows after it without a word."""
    line = 0
    try:
        for _ in reader:
            line = reader.line_num
    except csv.Error:
        raise Refused(f"Line {line + 1} has a quotation mark that isn't closed properly. Mend or remove it.") from None


def _workbook_cell(value: object, formula: object) -> Cell:
    if value is None:
        return str(formula or "")  # a formula that was never calculated is shown, not taken for empty
    if isinstance(value, int | float) and not isinstance(value, bool):
        try:
            return exact(Decimal(f"{value:.15g}"))
        except Refused:
            return str(value)
    return str(value).strip()


def _with_unit(cell: Any) -> object:
    """A cell that holds 2 and shows "2 kg" means what it shows."""
    unit = isinstance(cell.value, int | float) and _FORMAT_UNIT.search(cell.number_format)
    if not unit:
        return cell.value
    return f"{Decimal(f'{cell.value:.15g}'):.15f} {unit[1]}"  # so many places that the point can't be for thousands


def _from_workbook(data: bytes, game: Game) -> Grid:
    import openpyxl

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED:
            raise Refused(f"It unpacks to more than the limit of {MOST_UNPACKED // 2**20} MiB.")
        sheets = (name for name in archive.namelist() if name.startswith("xl/worksheets/"))
        styles = b"".join(archive.read(name) for name in archive.namelist() if name == "xl/styles.xml")
        has_units = _FORMAT_UNIT.search(styles.decode(errors="replace").replace("&quot;", '"'))
        has_formulas = any(re.search(rb"<f[ >]", archive.read(name)) for name in sheets)
    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    written = openpyxl.load_workbook(io.BytesIO(data), read_only=True) if has_formulas else None

    def rows(source: Any, title: str) -> Any:
        source[title].reset_dimensions()  # some programs state a size that is wrong
        if has_units:
            return ([_with_unit(cell) for cell in row] for row in source[title].iter_rows())
        return source[title].iter_rows(values_only=True)

    titles = [sheet.title for sheet in book.worksheets]
    heads = {
        title: [[cell or "" for cell in row[:MOST_COLUMNS]] for row in islice(rows(book, title), 50)]
        for title in titles
    }
    title = max(titles, key=lambda each: find_header(heads[each], game)[1])
    others = [quote(each) for each in titles if each != title and any(map(any, heads[each]))]
    formulas = rows(written, title) if written else None
    cells = (
        [_workbook_cell(*pair) for pair in zip(row, next(formulas) if formulas else row, strict=True)]
        for row in rows(book, title)
    )
    return Grid(_limited(cells), [f"Only the sheet {quote(title)} was read, not {listed(others)}."] if others else [])


def from_bytes(data: bytes, game: Game) -> Grid:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refused("It is an old or locked Excel file. Save it as .xlsx or CSV, with no password.")
    if data.startswith(b"PK\x03\x04"):
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                return _from_workbook(data, game)
        except Refused:
            raise
        except Exception:  # openpyxl has no error of its own for a broken file
            raise Refused("It isn't a sound .xlsx workbook. Save it again as .xlsx or CSV.") from None
    text, assumed = files.as_text(data)
    if text.lstrip().startswith("{"):
        rows, notes = gcs.read(files.parse_json(text))
        return Grid(_limited(rows), notes, ".", first_number=0)
    note = "The file isn't UTF-8, so it was read as Western European text. Check any accented names."
    return from_text(text, game)._replace(warnings=[note] if assumed else [])


def read_table(path: Path, game: Game) -> Grid:
    return from_bytes(files.read_bytes(path), game)
