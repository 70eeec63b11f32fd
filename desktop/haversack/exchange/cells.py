"""Reading a gear list's cells as an item's figures."""

import re
from collections.abc import Sequence
from dataclasses import replace as with_changes
from fractions import Fraction
from math import gcd
from typing import Any

from haversack.exchange.grid import Cell, Formula, shown
from haversack.rules.chance.dice_fields import DiceText
from haversack.rules.interface.game import Game
from haversack.rules.values.amounts import COINS, KILOGRAMS, in_coins, plain, read_number, read_weight
from haversack.rules.values.errors import Refused
from haversack.rules.values.fields import Choice, Field, Number, Text, Whole
from haversack.rules.values.names import quote

_UNKNOWN = {"-", "--", "---", "–", "—", "?", "n/a", "na", "none", "null", "unknown", "neg", "neg.", "negligible", "*"}
_SOURCE_MARK = re.compile(r"\s*\([HBD]\)$")
_DIGITS = re.compile(r"[\d.,]*\d")
_METALS = {"platinum": "pp", "gold": "gp", "electrum": "ep", "silver": "sp", "copper": "cp"}
COIN_NAMES = _METALS | {coin: coin for coin in COINS} | {"gc": "gp"}
# Money of other games, in dollars.
CURRENCIES = dict.fromkeys(
    ("cr", "credit", "credits", "eb", "nuyen", "caps", "cash", "coin", "coins", "usd", "eur", "gbp"), 1
)
CURRENCIES |= {"k": 1000, "kcr": 1000, "mcr": 1_000_000, "thousands": 1000}
_DICE = re.compile(r"(\d*\s?d\s?\d*(?:\s?[+−–-]\s?\d+(?![\dd]))?|\d+(?![\d.,/–-]|\s*d))(.*)", re.IGNORECASE | re.DOTALL)
_DOTTED_COIN = re.compile(r"(?<![a-z])([pgesc])\.\s?p\b\.?")
_EXPONENT = re.compile(r"(?<=\d)[eE][+-]?\d+")
_FOOTNOTES = "*†‡⁰¹²³⁴⁵⁶⁷⁸⁹ "
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_USUAL_PARTS = (2, 3, 4, 5, 8, 10, 16)  # that a whole is cut into


class Uncalculated(Refused):
    """A formula that has no saved result."""


def is_blank(cell: Cell) -> bool:
    return isinstance(cell, str) and (not cell or cell.lower() in _UNKNOWN)


def is_amount(cell: Cell) -> bool:
    """Whether it looks like a number, with at most a short unit."""
    return (
        not isinstance(cell, str)
        or isinstance(cell, Formula)
        or bool(
            re.fullmatch(r"(?:[^\w\s]|[MK]?Cr)? ?[+-]?[\d.,/ ½¼¾]*[\d½¼¾][ .a-zA-Z€$£¥%]{0,5}", _EXPONENT.sub("", cell))
        )
    )


def marks_used(cells: Sequence[Cell]) -> set[str]:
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


def money_words(text: str) -> list[str]:
    """The coins or currencies that a price names."""
    joined = _EXPONENT.sub("", _DOTTED_COIN.sub(r"\1p", text[:80].lower()))
    return [word for word in re.findall(r"[^\W\d_]+", joined) if word not in ("and", "each", "ea", "piece", "pieces")]


def _day_and_month(text: str) -> tuple[int, int] | None:
    if found := re.fullmatch(r"\d{4}-(\d\d)-(\d\d)", text):
        return int(found[1]), int(found[2])
    found = re.fullmatch(r"(\d\d?)[-. ]+([a-z]{3})|([a-z]{3})[-. ]+(\d\d?)", text.lower())
    month = found and (found[2] or found[3])
    return (int(found[1] or found[4]), _MONTHS.index(month) + 1) if found and month in _MONTHS else None


class ColumnReader:
    """Reads one column's cells as one field."""

    def __init__(self, field: Field, game: Game, unit: str = "", mark: str | None = ".", stated: bool = False) -> None:
        """`unit` is that of a bare number. `stated` says that the user gave the decimal `mark`."""
        self.field, self.game, self.unit, self.mark, self.stated = field, game, unit, mark, stated
        self.weighs = isinstance(field, Number) and field.unit == "weight"
        self.costs = isinstance(field, Number) and field.unit == "$"
        self.currency = ""  # an unknown one, which is the only one in the column
        self.paired = False  # a slash divides a gun's weight from its ammunition's, and isn't a fraction
        self.remarks: set[str] = set()  # for warnings

    def split(self, cell: Cell) -> tuple[Cell, str]:
        """Dice, and words after them such as a type of damage."""
        is_dice = isinstance(self.field, DiceText) or (isinstance(self.field, Number) and "d6" in self.field.decoration)
        if (
            is_dice
            and isinstance(cell, str)
            and (found := _DICE.fullmatch(_SOURCE_MARK.sub("", cell)))
            and re.search(r"\d", found[1])
        ):
            return re.sub(r"\s", "", found[1]), found[2].strip()
        return cell, ""

    def _undated(self, text: str) -> str:
        """A spreadsheet turns 1/2 into a day in January or February. Either way round it is a half."""
        if not (pair := _day_and_month(text)):
            return text
        top, bottom = sorted(pair)
        if isinstance(self.field, Whole) or top == bottom or bottom not in _USUAL_PARTS or gcd(top, bottom) > 1:
            raise Refused(f"{quote(text)} is a date. The spreadsheet may have made it one: format the cell as text.")
        self.remarks.add(f"A spreadsheet has turned {top}/{bottom} into a date. It was read as the fraction.")
        return f"{top}/{bottom}"

    def _price(self, text: str, unit: str) -> tuple[str, Fraction]:
        """As `read_money` takes it, and what to multiply that by."""
        if text.endswith("¢"):
            return text.removesuffix("¢").strip(), Fraction(1, 100)
        words, unit = money_words(text), unit.lower().replace(".", "")
        if not words and unit and re.search(r"\d", text) and not re.search("[$€£¥]", text):
            text, words = f"{text} {unit}", money_words(unit)
        text = _DOTTED_COIN.sub(r"\1p", text.lower())
        text = re.sub(r"\b(pieces?|each|ea)\b\.?|(?<=[a-z])[,;+]|\band\b", " ", text).strip(" /")
        if len(words) == 1 and (words[0] in CURRENCIES or words[0] == self.currency):
            if words[0] not in ("k", "thousands", "usd"):
                self.remarks.add("Prices in other money were counted as dollars, one for one.")
            return re.sub(rf"{words[0]}\.?", "", text), Fraction(CURRENCIES.get(words[0], 1))
        short = {"g": "gp", "s": "sp", "c": "cp"} if len(words) > 1 or words == ["g"] else {}
        text = re.sub(r"[a-z]+", lambda word: (COIN_NAMES | short).get(word[0], word[0]), text) if words else text
        if in_coins(text):
            self.remarks.add("Coin prices were counted as gp = 1, sp = 0.1 and cp = 0.01 (pp = 10, ep = 0.5).")
        return text, Fraction(1)

    def read(self, cell: Cell, unit: str = "") -> Any:
        """None where the cell gives nothing. `unit` is this row's own, from another column."""
        field = self.field
        if isinstance(cell, Formula):
            raise Uncalculated("its formula has never been worked out. Open the file in a spreadsheet, and save it.")
        if isinstance(cell, str) and not isinstance(field, Text):
            cell = _SOURCE_MARK.sub("", cell)
            if is_blank(cell) and not (isinstance(field, Choice) and cell in field.options):
                return None
        if cell == "":
            return None
        if not isinstance(field, Number):
            return field.read(shown(cell))
        text, mark = (
            (self._undated(cell.rstrip(_FOOTNOTES)), self.mark) if isinstance(cell, str) else (plain(cell), ".")
        )
        if re.fullmatch(rf"[\d.,]+{_EXPONENT.pattern}", text):
            text, mark = plain(read_number(text, mark)), "."
        if (text.startswith(("$", "£")) or text.endswith("gp")) and not self.stated:
            mark = None if mark == "," else "."  # these go with a point, so $1,250 is never taken for 1.25
        if self.weighs:
            if self.paired and "/" in text:
                self.remarks.add("Where a weight is two figures, as in 2.6/0.6, the first was taken.")
                text = text.partition("/")[0]
            text = f"{text} {unit}" if unit and not re.search("[a-zA-Z#]", text) else text
            return field.checked(read_weight(text, self.game.unit, mark, self.unit if self.unit in KILOGRAMS else ""))
        if self.costs:
            tidy, times = self._price(text, unit or ("" if self.unit in KILOGRAMS else self.unit))
            try:
                return field.checked(field.read(tidy, mark) * times)
            except Refused as refusal:
                if tidy != text and str(refusal).endswith("isn't a number."):
                    raise Refused(f"{quote(f'{text} {unit}'.strip())} isn't a number.") from None
                raise
        if field.unit == "bulk":
            field = with_changes(field, unit=self.game.bulk_unit)
        return field.read(text.removesuffix("%") if "percent" in field.help else text, mark)
