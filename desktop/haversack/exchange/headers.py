"""Recognising a spreadsheet's column headings."""

import re
from collections.abc import Sequence
from functools import cache

from haversack.rules.interface.game import Game
from haversack.rules.values.amounts import COINS, UNITS
from haversack.rules.values.fields import fields_of
from haversack.rules.values.names import fold

_TRAILING = {*UNITS, *COINS, "$", "€", "£", "usd", "eur", "dollars", "in", "each", "ea", "per", "unit", "m"}


def _words(heading: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", heading[:200])
    return re.findall(r"[^\W_]+|[$€£]", fold(spaced))


@cache
def _known(game: Game) -> dict[str, tuple[int, str]]:
    """Each heading's rank, best first, and its field."""
    known: dict[str, tuple[int, str]] = {}
    for name, field in fields_of(game.item_type).items():
        for rank, heading in (*enumerate((field.label, *field.headers)), (99, name)):
            key = "".join(_words(heading))
            known[key] = min(known.get(key, (rank, name)), (rank, name))
    return known


def _field(heading: str, game: Game) -> tuple[int, str] | None:
    for words in (_words(heading), _words(re.sub(r"[(\[].*", "", heading))):
        while words:
            if found := _known(game).get("".join(words)):
                return found
            if words.pop() not in _TRAILING:
                break
    return None


def match_headings(headings: Sequence[object], game: Game) -> dict[int, str]:
    """Column numbers to fields. Where two columns could be one field, the closer name wins."""
    found = [(match, column) for column, text in enumerate(headings) if (match := _field(str(text), game))]
    columns: dict[int, str] = {}
    for (_, name), column in sorted(found):
        if name == "name" and "name" in columns.values() and fold(str(headings[column])) == "description":
            name = "notes" if all(match[1] != "notes" for match, _ in found) else name
        if name not in columns.values():
            columns[column] = name
    return dict(sorted(columns.items()))


def unit_in(heading: object) -> str:
    """The unit of weight or coin that a heading names, as in "Wt. (kg)"."""
    words = _words(str(heading))
    return next((UNITS.get(word, word) for word in words if word in UNITS or word in COINS), "")


def strange_unit(heading: str) -> str:
    """What a heading has in brackets, if that may be a unit and isn't one that is known."""
    inside = re.search(r"[(\[]([^)\]]*)", heading)
    return inside[1] if inside and not set(_words(inside[1])) <= {*_TRAILING, "us", "h", "b", "d"} else ""


def find_header(rows: Sequence[Sequence[object]], game: Game) -> tuple[int | None, int]:
    """The row that looks most like headings, below any title, and how many it has."""
    best: tuple[int | None, int] = (None, 0)
    for number, row in enumerate(rows[:50]):
        matched = match_headings(row, game)
        if len(matched) > best[1] and ("name" in matched.values() or len(matched) > 1):
            best = (number, len(matched))
    return best
