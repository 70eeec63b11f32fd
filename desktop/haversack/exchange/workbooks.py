"""The visible sheets of an .xlsx or .ods workbook, with each cell meaning what it shows.

The XML is read directly: openpyxl refuses styles that Excel writes, and can't tell an empty result from none.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from xml.etree.ElementTree import Element, iterparse

from haversack.exchange.grid import MOST_CELLS, MOST_COLUMNS, MOST_ROWS, Cell, Formula, limited, past_the_limits, shown
from haversack.rules.values.amounts import exact
from haversack.rules.values.errors import Refused

MOST_UNPACKED = 256 * 2**20
_LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].')
Rows = list[list[Cell]]


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _attributes(element: Element) -> dict[str, str]:
    return {name.rpartition("}")[2]: value for name, value in element.attrib.items()}


def _each(archive: zipfile.ZipFile, name: str, *tags: str) -> Iterator[Element]:
    """Each is emptied once it has been looked at, so that a large part is never held whole."""
    if name not in archive.namelist():
        return
    with archive.open(name) as part:
        if b"<!DOCTYPE" in part.read(4096):
            raise ValueError("no spreadsheet declares entities")
    with archive.open(name) as part:
        for _, element in iterparse(part):
            if _tag(element) in tags:
                yield element
                element.clear()


def _number(text: str) -> Cell:
    try:
        return exact(Decimal(f"{float(text):.15g}"))
    except (Refused, ValueError, InvalidOperation):
        return text


def _with_unit(value: Cell, unit: str) -> Cell:
    """A cell that holds 2 and shows "2 kg" means what it shows."""
    if isinstance(value, str) or not re.search(r"[^\W\d_]|%", unit):
        return value
    digits = shown(value * 100 if unit == "%" else value)
    return f"{digits}{'0' * (len(digits.partition('.')[2]) == 3)} {unit}"  # 1.125 could be read as thousands


def _format_unit(code: str) -> str:
    first = re.split(r';(?=(?:[^"]*"[^"]*")*[^"]*$)', code[:200])[0]
    bare = _LITERAL.sub("", first)
    if "%" in bare:
        return "%"
    is_scaled = bare.rstrip().endswith(",")  # 0,"k" shows 5000 as 5k
    return "" if is_scaled else "".join("".join(parts) for parts in _LITERAL.findall(first)).strip(" ()-")


def _fill_down(rows: Rows, column: int, top: int, bottom: int) -> None:
    """Cells that are merged down a column all have the first one's value."""
    if top < len(rows) and column < len(rows[top]):
        for row in filter(None, rows[top + 1 : bottom + 1]):
            row += [""] * (column + 1 - len(row))
            row[column] = rows[top][column]


class _Excel:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format

        self.archive = archive
        self.strings = [self._text(each) for each in _each(archive, "xl/sharedStrings.xml", "si")]
        codes, used = dict(BUILTIN_FORMATS), list[int]()
        for element in _each(archive, "xl/styles.xml", "numFmts", "cellXfs"):
            if _tag(element) == "numFmts":
                codes |= {int(each.attrib["numFmtId"]): each.attrib["formatCode"] for each in element}
            else:
                used = [int(each.get("numFmtId", 0)) for each in element]
        formats = (codes.get(each, "") for each in used)
        self.formats = [(_format_unit(code), is_date_format(_LITERAL.sub("", code))) for code in formats]
        found = [(_tag(each), _attributes(each)) for each in _each(archive, "xl/workbook.xml", "sheet", "calcPr")]
        self.is_stale = any(each.get("fullCalcOnLoad") in ("1", "true") for _, each in found)
        self.listed = [each for tag, each in found if tag == "sheet" and each.get("state", "visible") == "visible"]

    @staticmethod
    def _text(element: Element) -> str:
        from openpyxl.utils.escape import unescape

        parts = (part for child in element if _tag(child) != "rPh" for part in child.iter() if _tag(part) == "t")
        return "\n".join(unescape("".join(part.text or "" for part in parts)).strip().splitlines())

    def _cell(self, element: Element) -> Cell:
        from openpyxl.utils.datetime import from_excel

        parts, kind = {_tag(each): each for each in element}, element.get("t", "n")
        text = (parts["v"].text or "") if "v" in parts else ""
        if kind == "inlineStr":
            return self._text(parts["is"]) if "is" in parts else ""
        if "f" in parts and kind == "n" and (not text or (text == "0" and self.is_stale)):
            return Formula(f"={parts['f'].text or ''}")
        if kind == "s" and text:
            return self.strings[int(text)]
        if kind != "n" or not text:
            return {"0": "no", "1": "yes"}.get(text, text) if kind == "b" else text.strip()
        style = int(element.get("s", 0))
        unit, is_date = self.formats[style] if style < len(self.formats) else ("", False)
        return (
            str(from_excel(float(text)))[:10]
            if is_date and 1 <= float(text) < 10**6
            else _with_unit(_number(text), unit)
        )

    def _rows(self, name: str) -> Rows:
        from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

        rows, count, cells = Rows(), 0, 0
        for element in _each(self.archive, name, "row", "mergeCell"):
            if _tag(element) == "mergeCell":
                left, top, _, bottom = range_boundaries(element.attrib["ref"])
                _fill_down(rows, (left or 1) - 1, (top or 1) - 1, min((bottom or 1) - 1, (top or 1) + 1000))
                continue
            row, column, count = list[Cell](), 0, int(element.get("r", count + 1))
            for each in (each for each in element if _tag(each) == "c"):
                column = coordinate_to_tuple(each.attrib["r"])[1] if "r" in each.attrib else column + 1
                if (cell := self._cell(each)) != "":
                    row += [*[""] * (min(column, MOST_COLUMNS + 1) - 1 - len(row)), cell]
            if row and (count > MOST_ROWS or (cells := cells + len(row)) > MOST_CELLS):
                raise past_the_limits()
            rows += [*([] for _ in range(count - 1 - len(rows))), row] if row else ()
        return rows

    def sheets(self) -> Iterator[tuple[str, Rows]]:
        links = {
            each.attrib["Id"]: each.attrib["Target"]
            for each in _each(self.archive, "xl/_rels/workbook.xml.rels", "Relationship")
        }
        for each in self.listed:
            yield each["name"], self._rows(posixpath.normpath(posixpath.join("xl", links[each["id"]])).lstrip("/"))


def _paragraph(element: Element) -> str:
    inner = (
        (" " if _tag(each) in ("s", "tab", "line-break") else _paragraph(each)) + (each.tail or "") for each in element
    )
    return (element.text or "") + "".join(inner)


def _open_cell(element: Element) -> Cell:
    """An .ods keeps what a cell shows beside what it holds."""
    given, text = _attributes(element), "\n".join(_paragraph(each) for each in element if _tag(each) == "p").strip()
    if "date-value" in given:
        return given["date-value"][:10]
    if "value" not in given:
        return (
            Formula(given["formula"]) if "formula" in given and not len(element) and "value-type" not in given else text
        )
    unit = "%" if given.get("value-type") == "percentage" else re.sub(r"\d[Ee][+-]?\d+|[\d.,/\s()+−-]", "", text)
    return _with_unit(_number(given["value"]), unit)


def _open_sheets(archive: zipfile.ZipFile) -> Iterator[tuple[str, Rows]]:
    rows, hidden, merges, count, cells = Rows(), set[str](), list[tuple[int, int, int]](), 0, 0
    for element in _each(archive, "content.xml", "style", "table-row", "table"):
        given = _attributes(element)
        if _tag(element) == "style":
            hidden |= {given["name"] for each in element if _attributes(each).get("display") == "false"}
        elif _tag(element) == "table":
            for merge in merges:
                _fill_down(rows, *merge)
            if given.get("style-name") not in hidden:
                yield given.get("name", ""), rows
            rows, merges, count = [], [], 0
        else:
            row, column, times = list[Cell](), 0, int(given.get("number-rows-repeated", 1))
            for each in element:
                cell, own = _open_cell(each), _attributes(each)
                across = int(own.get("number-columns-repeated", 1))
                if cell != "":
                    row += [""] * (min(column, MOST_COLUMNS) - len(row)) + [cell] * min(across, MOST_COLUMNS + 1)
                    merges.append((column, count, count + min(1000, int(own.get("number-rows-spanned", 1)) - 1)))
                column += across
            if row and (count + times > MOST_ROWS or (cells := cells + times * len(row)) > MOST_CELLS):
                raise past_the_limits()
            rows += [*([] for _ in range(count - len(rows))), *(list(row) for _ in range(times))] if row else ()
            count += times


def read(data: bytes) -> list[tuple[str, Rows]]:
    """Those with anything on them, each with its name."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED:
                raise Refused(f"It unpacks to more than the limit of {MOST_UNPACKED // 2**20} MiB.")
            if not {"content.xml", "xl/workbook.xml"} & set(archive.namelist()):
                raise ValueError("it is some other archive")
            sheets = _open_sheets(archive) if "content.xml" in archive.namelist() else _Excel(archive).sheets()
            found, total = [], 0
            for name, rows in sheets:
                if (total := total + len(rows)) > MOST_ROWS:
                    raise past_the_limits()
                found += [(name, limited(rows))] if rows else []
            return found
    except Refused:
        raise
    except Exception:  # a damaged archive can raise nearly anything
        raise Refused("It isn't a sound .xlsx or .ods workbook. Save it again as .xlsx or CSV.") from None
