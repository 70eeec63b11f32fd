"""Recognising a spreadsheet's column headings."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from haversack.exchange.cells import COIN_NAMES, CURRENCIES
from haversack.rules.interface.game import Game
from haversack.rules.values.amounts import COINS, UNITS
from haversack.rules.values.fields import fields_of
from haversack.rules.values.names import fold

_TRAILING = {*UNITS, *COINS, "$", "€", "£", "usd", "eur", "dollars", "in", "each", "ea", "per", "unit", "m"}
_TRAILING |= {*COIN_NAMES, *CURRENCIES}
_LOOSE = ("name", "cost", "weight", "notes", "damage")  # fields that are known by one word of a longer heading
_LOOSE_RANK = 200
_UNUSUAL_PRICE = {
    "sale",
    "discount",
    "discounted",
    "offer",
    "old",
    "used",
    "compare",
}  # taken only if there is no other
# With one of these, a heading is for something other than one item's own figure.
_OTHER = {
    "total",
    "extended",
    "sum",
    "subtotal",
    "max",
    "maximum",
    "min",
    "limit",
    "capacity",
    "carry",
    "carrying",
    "id",
}
_OTHER |= {"unit", "units", "type", "class", "category", "mod", "modifier", "bonus", "upkeep", "sell", "resale", "file"}
_OTHER |= {
    "ammo",
    "shot",
    "reload",
    "repair",
    "currency",
    "armor",
    "armour",
    "rating",
    "dice",
    "die",
    "per",
    "no",
    "number",
}
_MORE = {
    "name": ("title", "object", "product", "nom", "nombre", "nome", "objet", "objeto", "gegenstand", "bezeichnung"),
    "cost": ("prix", "precio", "prezzo", "costo", "coste", "coût", "kosten", "buy", *COIN_NAMES, "credits", "cr"),
    "weight": ("poids", "peso", "oz", "ounces", "pounds", "grams", "g", "kilograms", "kgs", "wght"),
    "notes": ("desc", "details", "properties", "special", "effect", "effects"),
}


def _words(heading: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", heading[:200])
    return re.findall(r"[^\W_]+|[$€£]", fold(spaced))


@cache
def _known(game: Game) -> dict[str, tuple[int, str]]:
    """Each heading's rank, best first, and its field."""
    known: dict[str, tuple[int, str]] = {}
    for name, field in fields_of(game.item_type).items():
        for rank, heading in (*enumerate((field.label, *field.headers, *_MORE.get(name, ()))), (99, name)):
            key = "".join(_words(heading))
            known[key] = min(known.get(key, (rank, name)), (rank, name))
    return known


@lru_cache(maxsize=4096)
def _field(heading: str, game: Game) -> tuple[int, str] | None:
    for words in (_words(heading), _words(re.sub(r"[(\[].*", "", heading))):
        while words:
            if found := _known(game).get("".join(words)):
                return found
            if words.pop() not in _TRAILING:
                break
    words = _words(re.sub(r"[(\[].*", "", heading))
    if 1 < len(words) <= 3 and not _OTHER & (set(words) - {"armor", "armour"} if "name" in words else set(words)):
        inner = (_known(game).get(word) for word in reversed(words) if len(word) > 2 or word == "wt")
        return next(
            (
                (_LOOSE_RANK * (2 if _UNUSUAL_PRICE & set(words) else 1) + each[0], each[1])
                for each in inner
                if each and each[1] in _LOOSE and (each[1] != "name" or "name" in words)
            ),
            None,
        )
    return None


def candidates(headings: Sequence[object], game: Game) -> list[tuple[int, str]]:
    """Each column that may be a field, with that field. The closer names come first."""
    found = [(match, column) for column, text in enumerate(headings) if (match := _field(str(text)[:200], game))]
    return [(column, name) for (_, name), column in sorted(found)]


def field_named(text: str, game: Game) -> str | None:
    found = _known(game).get("".join(_words(text)))
    return found[1] if found else None


def match_headings(headings: Sequence[object], game: Game) -> dict[int, str]:
    """Column numbers to fields, by their headings alone. Where two could be one field, the closer name wins."""
    best = {name: column for column, name in reversed(candidates(headings, game))}
    return dict(sorted((column, name) for name, column in best.items()))


def unit_in(heading: object) -> str:
    """The unit of weight or money that a heading names, as in "Wt. (kg)"."""
    units = UNITS | COIN_NAMES | {each: each for each in CURRENCIES}
    if re.search(r"(?<![\d.])1[,.]?000\b|'000|\b000s", str(heading)):
        return "thousands"
    return next((units[word] for word in _words(str(heading)) if word in units), "")


def strange_unit(heading: str) -> str:
    """What a heading has in brackets, if that may be a unit and isn't one that is known."""
    inside = re.search(r"[(\[]([^)\]]*)", heading)
    return inside[1] if inside and not set(_words(inside[1])) <= {*_TRAILING, "us", "h", "b", "d"} else ""
