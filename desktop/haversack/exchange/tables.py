"""A gear list of any format, as rows of cells."""

import csv
import html
import io
import re
from pathlib import Path
from typing import Any

from haversack.exchange import files, gcs, workbooks
from haversack.exchange.finding import find_header, unstacked
from haversack.exchange.grid import MOST_COLUMNS, Cell, Grid, limited, shown
from haversack.rules.interface.game import Game
from haversack.rules.values.errors import Refused
from haversack.rules.values.names import listed, quote

FORMULA_STARTS = "=+-@'"
_SEPARATORS = "\t,;|"


def _unguarded(cell: str) -> str:
    """An export puts an apostrophe before text that a spreadsheet would run as a formula."""
    cell = cell.strip()
    return cell[1:] if len(cell) > 1 and cell[0] == "'" and cell[1] in FORMULA_STARTS else cell


def _split(line: str, separator: str) -> list[Cell]:
    return [*next(csv.reader([line[:20_000]], delimiter=separator, skipinitialspace=True), [])]


def _separators(text: str, game: Game) -> tuple[str, str]:
    """Of the headings and of the rows, which differ where rows were pasted under a typed line."""
    lines = text[:200_000].splitlines()[:50]
    heads = {each: [[shown(cell).strip() for cell in _split(line, each)] for line in lines] for each in _SEPARATORS}
    counts = {each: sum(len(row) > 1 for row in head) for each, head in heads.items()}
    first = max(_SEPARATORS, key=lambda each: (find_header(heads[each], game)[1], counts[each]))
    is_pasted = (
        first != "\t"
        and counts["\t"] > (sum(map(bool, lines)) - 1) * 0.8
        and all("\t" not in line for line in lines[:1])
    )
    most = "\t" if is_pasted else max((first, *_SEPARATORS), key=counts.__getitem__)
    return first, most if is_pasted or (counts[first] <= 1 < counts[most] and most != ",") else first


def _without_markdown(cell: str) -> str:
    cell = re.sub(r"\[([^\]]{1,200})\]\([^)]{0,500}\)", r"\1", cell)
    cell = re.sub(r"<sup>[^<]{0,20}</sup>|~~[^~]{1,200}~~", "", cell)  # footnote marks, and what is struck out
    cell = re.sub(r"&#?\w{2,8};", lambda entity: html.unescape(entity[0]), cell)
    cell = re.sub(r"(\*\*|__|`)(.{1,200}?)\1", r"\2", cell).strip()
    return re.sub(r"^\*([^*]+)\*(?=$| \()", r"\1", cell) if cell.count("*") == 2 else cell


def from_text(text: str, game: Game) -> Grid:
    if len(text) > files.MOST_BYTES:
        raise Refused(f"It is larger than the limit of {files.MOST_BYTES // 2**20} MiB.")
    text = text.rstrip("\x1a")
    if not re.search(r"[\t;|]|,(?!\d{3}| )", text[:20_000]) and re.search(r"\S {2,}\S", text[:20_000]):
        text = re.sub(r"(?<=\S) {2,}", "\t", text)  # columns that are lined up with spaces
    stated = re.match(r'"?sep=([^\r\n"])"?[\r\n]', text, re.IGNORECASE)
    of_headings, separator = (stated[1], stated[1]) if stated else _separators(text, game)
    if any(line.count(separator) > 50_000 for line in io.StringIO(text, newline="")):
        raise Refused(f"It is past the limit of {MOST_COLUMNS} columns.")

    def read(strict: bool) -> Any:
        return csv.reader(
            io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=separator != " ", strict=strict
        )

    tidy = _without_markdown if separator == "|" else _unguarded
    try:
        rows = limited([tidy(cell) for cell in row] for row in read(strict=False))
    except csv.Error:
        raise Refused("A cell is far too long. Look for a quotation mark that is never closed.") from None
    if any("\n" in str(cell) or "\r" in str(cell) for row in rows for cell in row):
        _check_quotes(read(strict=True))
    if stated:
        rows[0] = []
    if of_headings != separator and (first := next((row for row in rows if row), None)) and len(first) == 1:
        first[:] = (shown(cell).strip() for cell in _split(shown(first[0]), of_headings))
    return Grid(rows, mark="." if separator == "," else None)


def _check_quotes(reader: Any) -> None:
    """A stray quotation mark would swallow the rows after it without a word."""
    line = 0
    try:
        for _ in reader:
            line = reader.line_num
    except csv.Error:
        raise Refused(f"Line {line + 1} has a quotation mark that isn't closed properly. Mend or remove it.") from None


def _from_workbook(data: bytes, game: Game) -> Grid:
    """Every sheet that has a gear list, one under the other."""
    sheets = workbooks.read(data)
    known = {name: find_header(rows, game)[1] for name, rows in sheets}
    lists = [(name, rows) for name, rows in sheets if known[name] >= min(2, max(known.values()))]
    lists = lists if max(known.values(), default=0) else lists[:1]
    grids = [unstacked(Grid(rows), game) for _, rows in lists]
    origins = [
        (name if lists[1:] else "", grid.origin(index)[1])
        for (name, _), grid in zip(lists, grids, strict=True)
        for index in range(len(grid.rows))
    ]
    others = [quote(name) for name in known if name not in dict(lists)]
    warnings = (
        [f"No gear list was found on {listed(others)}, so {'they were' if others[1:] else 'it was'} left out."]
        if others
        else []
    )
    return Grid(limited(row for grid in grids for row in grid.rows), warnings, origins=origins)


def from_bytes(data: bytes, game: Game) -> Grid:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refused("It is an old or locked Excel file. Save it as .xlsx or CSV, with no password.")
    if data.startswith(b"PK\x03\x04"):
        return _from_workbook(data, game)
    text, assumed = files.as_text(data)
    if text.lstrip().startswith("{"):
        rows, notes = gcs.read(files.parse_json(text))
        return Grid(limited(rows), notes, ".", [("", count) for count in range(len(rows))])
    note = "The file isn't UTF-8, so it was read as Western European text. Check any accented names."
    return unstacked(from_text(text, game), game)._replace(warnings=[note] if assumed else [])


def read_table(path: Path, game: Game) -> Grid:
    return from_bytes(files.read_bytes(path), game)
