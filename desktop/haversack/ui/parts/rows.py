"""The table that every list uses. Cells are worked out only when they are drawn, so a long list costs little."""

from collections.abc import Callable, Hashable, Sequence
from itertools import groupby, islice
from math import ceil
from typing import Generic, NamedTuple

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QRect,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import QAction, QFont, QFontMetrics, QKeyEvent, QPainter, QPaintEvent, QResizeEvent, QStaticText
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QMenu,
    QTableView,
)

from haversack.rules.values.blocks import Table
from haversack.rules.values.errors import Refused
from haversack.ui.parts.charts import draw_empty
from haversack.ui.parts.commands import fill
from haversack.ui.parts.figures import scaled
from haversack.ui.parts.layout import LEFT, RIGHT, WRAPPED, tip
from haversack.ui.parts.types import Sortable, T
from haversack.ui.theme import Colour, colour

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_ROLE = Qt.ItemDataRole
_DISPLAY, _TOOLTIP, _ALIGNMENT = _ROLE.DisplayRole, _ROLE.ToolTipRole, _ROLE.TextAlignmentRole
PAD = 6
_NEAR = 200  # rows
_LEFT, _RIGHT = int(LEFT), int(RIGHT)


class Col(NamedTuple, Generic[T]):
    title: str
    text: Callable[[T], str]
    letters: int = 0  # its width; 0 shares out what is left
    right: bool = False
    order: Callable[[T], Sortable] | None = None
    tip: Callable[[T], str] | None = None


class Look(NamedTuple):
    shade: Colour = "text"
    bold: bool = False
    indent: int = 0
    aside: str = ""  # fainter words after the first cell's
    band: Colour | None = None  # behind a heading, or, if it isn't bold, behind a sentence that runs right across


PLAIN = Look()


class _Model(QAbstractTableModel, Generic[T]):
    def __init__(self, rows: QTableView, columns: Sequence[Col[T]]) -> None:
        super().__init__(rows)
        self.items: Sequence[T] = ()
        self.columns = columns

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.items)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns)

    def data(self, index: Index, role: int = _DISPLAY) -> str | None:
        if role not in (_DISPLAY, _TOOLTIP):
            return None
        try:
            column, item = self.columns[index.column()], self.items[index.row()]
        except Refused as refusal:
            return str(refusal) if role == _DISPLAY else None
        if role == _DISPLAY:
            return column.text(item)
        return column.tip(item) if column.tip else tip(column.text(item))

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> str | int | None:
        if orientation == Qt.Orientation.Vertical or role not in (_DISPLAY, _ALIGNMENT):
            return None
        column = self.columns[section]
        return column.title if role == _DISPLAY else _RIGHT if column.right else _LEFT


class _Lettering:
    """Remembers how each text is laid out, which is most of the cost of drawing it."""

    def __init__(self, font: QFont) -> None:
        self.font, self.metrics = font, QFontMetrics(font)
        self.high = self.metrics.height()
        self._laid: dict[tuple[str, int], tuple[QStaticText, int]] = {}

    def lay(self, text: str, room: int) -> tuple[QStaticText, int]:
        """The text, shortened to fit, and its width."""
        if (text, room) not in self._laid:
            if len(self._laid) > 3000:
                self._laid.clear()
            shown = self.metrics.elidedText(" ".join(text[:400].split()), Qt.TextElideMode.ElideRight, room)
            laid = QStaticText(shown)
            laid.setTextFormat(Qt.TextFormat.PlainText)
            self._laid[text, room] = laid, self.metrics.horizontalAdvance(shown)
        return self._laid[text, room]


class Rows(QTableView, Generic[T]):
    chosen = Signal()
    reordered = Signal()
    opened = Signal()  # by Enter or a double click

    def __init__(
        self,
        name: str,
        columns: Sequence[Col[T]],
        key: Callable[[T], Hashable] = lambda item: item,
        look: Callable[[T], Look] = lambda item: PLAIN,
        empty: str = "",
        many: bool = False,
    ) -> None:
        super().__init__()
        self.key, self.look, self.empty = key, look, empty
        self.items: Sequence[T] = ()
        self.columns = columns
        self._order: tuple[int, bool] | None = None
        self._model = _Model(self, columns)
        self._loading = False
        self.setAccessibleName(name)
        self.setModel(self._model)
        self._lettering = [_Lettering(scaled(self.font(), 1, bold)) for bold in (False, True)]
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.ExtendedSelection if many else self.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().sectionClicked.connect(self.sort_by)
        self.selectionModel().selectionChanged.connect(self._selected)
        self.doubleClicked.connect(self.opened)
        header, modes = self.horizontalHeader(), QHeaderView.ResizeMode
        for place, column in enumerate(columns):
            header.setSectionResizeMode(place, modes.Interactive if column.letters else modes.Stretch)
            header.resizeSection(place, self.fontMetrics().horizontalAdvance("0") * column.letters + 14)

    def sort_by(self, place: int) -> None:
        if self.columns[place].order:
            self._order = (place, self._order == (place, False))
            arrow = " ▾" if self._order[1] else " ▴"
            columns = list(self.columns)
            columns[place] = columns[place]._replace(title=columns[place].title + arrow)
            self._model.columns = columns
            self._model.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(self.columns) - 1)
            self.reordered.emit()

    def ordered(self, items: Sequence[T]) -> Sequence[T]:
        """As the user has asked, by clicking a heading."""
        order = self.columns[self._order[0]].order if self._order else None
        return sorted(items, key=order, reverse=self._order[1]) if order and self._order else items

    def show_items(self, items: Sequence[T], keep: bool = True, lazy: bool = False) -> None:
        """With `keep`, the selection and the scrolling stay.

        `lazy` items are read as they are asked for, so the selection is looked for only near where it was.
        """
        reach = max((span.stop for span in self._spans()), default=0) + _NEAR if lazy else None
        keys = {self.key(item) for item in self.selected} if keep else set()
        top = self.verticalScrollBar().value() if keep else 0
        in_sight = 0 <= self.rowViewportPosition(self.currentIndex().row()) < self.viewport().height()
        self._loading = True
        if len(items) == len(self.items):  # a reset would lay the whole table out again
            self.items = self._model.items = items
            self.selectionModel().clear()
            self.viewport().update()
        else:
            self._model.beginResetModel()
            self.items = self._model.items = items
            self._model.endResetModel()
        found = (place for place, item in enumerate(islice(items, reach)) if self.key(item) in keys)
        places = list(islice(found, len(keys)))
        self.verticalScrollBar().setValue(top)
        if places:
            self._reselect(places, scroll=in_sight)
        self._loading = False

    def _reselect(self, places: list[int], scroll: bool) -> None:
        """By runs, since selecting thousands of rows one at a time takes seconds."""
        selection, model, top = QItemSelection(), self.selectionModel(), self.verticalScrollBar().value()
        for _, pairs in groupby(enumerate(places), lambda pair: pair[1] - pair[0]):
            run = [place for _, place in pairs]
            selection.select(self._model.index(run[0], 0), self._model.index(run[-1], len(self.columns) - 1))
        model.select(selection, model.SelectionFlag.Select)
        model.setCurrentIndex(self._model.index(places[0], 0), model.SelectionFlag.NoUpdate)
        self.verticalScrollBar().setValue(top)
        if scroll and len(places) == 1:
            self.scrollTo(self.currentIndex())

    def _selected(self) -> None:
        if not self._loading:
            self.chosen.emit()

    def _spans(self) -> list[range]:
        spans = self.selectionModel().selection()
        return [range(span.top(), span.bottom() + 1) for span in map(spans.at, range(spans.count()))]

    @property
    def selected(self) -> list[T]:
        return [self.items[place] for place in sorted(set().union(*self._spans()))]

    @property
    def current(self) -> T | None:
        return next(iter(self.selected), None)

    def require(self) -> T:
        """The current item, for a command that is only enabled while there is one."""
        if (item := self.current) is None:
            raise Refused("Select something in the list first.")
        return item

    def select(self, key: Hashable) -> None:
        place = next((place for place, item in enumerate(self.items) if self.key(item) == key), None)
        if place is not None:
            self.select_place(place)

    def select_place(self, place: int) -> None:
        flags = self.selectionModel().SelectionFlag
        self.selectionModel().setCurrentIndex(self._model.index(place, 0), flags.ClearAndSelect | flags.Rows)

    def fit_height(self, most: int = 12) -> None:
        rows = min(most, max(1, len(self.items))) * self.verticalHeader().defaultSectionSize()
        self.setFixedHeight(rows + self.horizontalHeader().sizeHint().height() + 3)

    def offer(self, commands: Sequence[QAction | None]) -> None:
        """Its context menu."""
        menu = fill(QMenu(self), commands)

        def show(at: QPoint) -> None:
            menu.popup(self.viewport().mapToGlobal(at))

        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(show)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The current row stays in sight when something below grows."""
        top = self.rowViewportPosition(self.currentIndex().row())
        super().resizeEvent(event)
        if self.currentIndex().isValid() and 0 <= top < event.oldSize().height():
            self.scrollTo(self.currentIndex())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.opened.emit()
        elif event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End) and not event.modifiers():
            self.select_place(0 if event.key() == Qt.Key.Key_Home else len(self.items) - 1)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        """By the row. Qt's own painting makes a dozen calls into Python for each cell, and takes a frame to do it."""
        with QPainter(self.viewport()) as painter:
            if not self.items:
                draw_empty(painter, QRectF(self.viewport().rect()), self.empty)
                return
            first, last = self.rowAt(event.rect().top()), self.rowAt(event.rect().bottom())
            edges = [
                (self.columnViewportPosition(n) + PAD, self.columnWidth(n) - 2 * PAD) for n in range(len(self.columns))
            ]
            chosen, wide = self._spans(), self.viewport().width()
            for place in range(first, last + 1 if last >= 0 else len(self.items)) if first >= 0 else ():
                box = QRect(0, self.rowViewportPosition(place), wide, self.rowHeight(place))
                try:
                    self._paint_row(painter, self.items[place], box, edges, any(place in span for span in chosen))
                except Refused as refusal:  # a lazy item that can't be read; the rest are still painted
                    painter.setPen(colour("muted"))
                    painter.drawText(box.adjusted(PAD, 0, -PAD, 0), LEFT, str(refusal))

    def _paint_row(self, painter: QPainter, item: T, box: QRect, edges: list[tuple[int, int]], chosen: bool) -> None:
        look = self.look(item)
        lettering, indent = self._lettering[look.bold], 14 * look.indent
        if chosen:
            painter.fillRect(box, colour("chosen"))
        elif look.band:
            painter.fillRect(box, colour(look.band))
        painter.setFont(lettering.font)
        painter.setPen(colour(look.shade))
        if look.band and not look.bold:
            painter.drawText(box.adjusted(PAD + indent, 0, -PAD, 0), WRAPPED, self.columns[0].text(item))
            return
        top, used = box.top() + (box.height() - lettering.high) // 2, 0
        edges = [(edges[0][0] + indent, edges[0][1] - indent), *edges[1:]]
        for column, (left, room) in zip(self.columns, edges, strict=True):
            laid, wide = lettering.lay(column.text(item), room)
            painter.drawStaticText(left + room - wide if column.right else left, top, laid)
            used = used or wide + 8
        if look.aside and edges[0][1] > used + 20:
            painter.setFont(self._lettering[0].font)
            painter.setPen(colour("muted"))
            painter.drawStaticText(edges[0][0] + used, top, self._lettering[0].lay(look.aside, edges[0][1] - used)[0])


def cell(place: int) -> Callable[[Sequence[object]], str]:
    return lambda cells: str(cells[place])


def table_view(table: Table) -> Rows[Sequence[object]]:
    texts = zip((each.title for each in table.columns), *table.rows, strict=True)
    metrics = QFontMetrics(QApplication.font())
    widths = [
        ceil(max(metrics.horizontalAdvance(str(t)) for t in each) / metrics.horizontalAdvance("0")) for each in texts
    ]
    columns = [Col(each.title, cell(place), widths[place], each.right) for place, each in enumerate(table.columns)]
    rows = Rows(table.title, columns, key=id, empty=table.empty)
    rows.horizontalHeader().setMinimumSectionSize(20)
    rows.horizontalHeader().setStretchLastSection(True)
    rows.show_items(table.rows)
    rows.fit_height()
    return rows
