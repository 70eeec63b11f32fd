"""A catalog's items, with search, categories and sorting. The shop and the catalog editor both use it."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from haversack.library.library import Campaign
from haversack.rules.gear.item import Item
from haversack.rules.gear.stack import Stack
from haversack.rules.values.amounts import money, number
from haversack.rules.values.fields import MARKS, SOURCES, fields_of
from haversack.rules.values.names import fold, listed
from haversack.ui.parts.editors import Combo, same
from haversack.ui.parts.form import source_words
from haversack.ui.parts.layout import Piece, column, row, tip
from haversack.ui.parts.rows import PLAIN, Col, Look, Rows


class Listed(NamedTuple):
    item: Item
    category: str
    words: str  # to search in
    cost: Fraction | None
    weight: Fraction | None
    rough: float  # the cost, to rule most items in or out quickly


def sources(item: Item) -> str:
    """Where an item's figures come from, in words."""
    fields = fields_of(type(item))
    others: dict[str, list[str]] = {}
    for name, source in item.sources:
        others.setdefault(source, []).append(fields[name].label if name in fields else name)
    return " ".join(
        [f"{source_words(item.source)}.", *(f"{listed(each)}: {SOURCES[key].lower()}." for key, each in others.items())]
    )


def mark(item: Item) -> str:
    return "/".join(MARKS[each] for each in dict.fromkeys((item.source, *dict(item.sources).values())))


def _amount_order(amount: Fraction | None) -> tuple[float, Fraction | int]:
    return (float("inf"), 0) if amount is None else (amount.numerator / amount.denominator, amount)


def columns_for(unit: str) -> dict[str, Col[Listed]]:
    def shown(amount: Fraction | None, show: Callable[[Fraction], str]) -> str:
        return "—" if amount is None else show(amount)

    return {
        "name": Col("Item", lambda each: each.item.name, order=lambda each: each.words),
        "cost": Col("Cost", lambda each: shown(each.cost, money), 9, True, lambda each: _amount_order(each.cost)),
        "weight": Col(unit, lambda each: shown(each.weight, number), 6, True, lambda each: _amount_order(each.weight)),
        "source": Col(
            "Source",
            lambda each: mark(each.item),
            6,
            order=lambda each: mark(each.item),
            tip=lambda each: tip(sources(each.item)),
        ),
    }


class ItemList(QWidget):
    chosen = Signal()

    def __init__(
        self,
        name: str,
        columns: Sequence[Col[Listed]],
        *filters: Piece,
        look: Callable[[Listed], Look] = lambda each: PLAIN,
    ) -> None:
        super().__init__()
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setAccessibleName(f"Search the {name.lower()}")
        self.category = Combo[str]("Category")
        empty = "Nothing matches. Clear the search or the filters."
        self.rows = Rows(name, columns, lambda each: each.item.name, look, empty, many=True)
        self._source: object = None
        self._all: Sequence[Listed] = ()
        self._sorted: Sequence[Listed] = ()
        self._searched: tuple[object, str, Sequence[Listed]] = (None, "", ())
        self.narrow: Callable[[Sequence[Listed]], Sequence[Listed]] = lambda found: found
        self.search.textChanged.connect(self.sift)
        self.search.returnPressed.connect(self.rows.setFocus)
        self.search.installEventFilter(self)
        self.category.currentIndexChanged.connect(self.sift)
        self.rows.reordered.connect(self._sort)
        self.rows.chosen.connect(self.chosen)
        self.setLayout(column(row((self.search, 2), (self.category, 3), *filters), self.rows, spacing=6))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The arrow keys walk the list without leaving the search box."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            step = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}.get(Qt.Key(event.key()), 0)
            if step and self.rows.items:
                self.rows.select_place(max(0, min(len(self.rows.items) - 1, self.rows.currentIndex().row() + step)))
                return True
        return False

    def stock(self, source: object, items: Callable[[], Sequence[Item]], campaign: Campaign, on_sale: bool) -> bool:
        """Lists `items` unless `source` is what it was. On sale, figures are at the campaign's tech level."""
        if source is self._source:
            return False
        self._source = source
        highest, found = campaign.settings.tech_level, []
        for item in items():
            cost, weight, category = item.cost, item.weight, campaign.game.category(item)
            if on_sale and item.tech_rule != "none" and (item.tech_level or 0) > highest:
                lower = Stack(item=item, tech_level=highest)
                cost, weight = cost and lower.cost, weight and lower.weight
            words = fold(" ".join((item.name, *item.aliases, category, item.calibre)))
            found.append(Listed(item, category, words, cost, weight, _amount_order(cost)[0]))
        self._all = found
        self.category.offer({"": "All categories"} | same(sorted({each.category for each in found})))
        self._sorted = self.rows.ordered(found)
        self.sift(keep=True)
        return True

    def _sort(self) -> None:
        self._sorted = self.rows.ordered(self._all)
        self.sift()

    def sift(self, *_: object, keep: bool = False) -> None:
        wanted, (among, before, found) = fold(self.search.text()), self._searched
        if among is not self._sorted or not wanted.startswith(before):  # one more letter only narrows what was found
            found = self._sorted
        for word in wanted.split():
            found = [each for each in found if word in each.words]
        self._searched = (self._sorted, wanted, found)
        if category := self.category.value:
            found = [each for each in found if each.category == category]
        found = self.narrow(found)
        self.rows.show_items(found, keep)
        if found and not self.rows.selected:
            named = (n for n, each in enumerate(found[:300]) if wanted and fold(each.item.name) == wanted)
            self.rows.select_place(next(named, 0))
        else:
            self.chosen.emit()

    @property
    def items(self) -> list[Item]:
        """Those selected."""
        return [each.item for each in self.rows.selected]
