"""The table that every list uses. Cells are worked out only when they are drawn, so a long list costs little."""

from collections.abc import Callable, Hashable, Sequence
from math import ceil
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QPoint, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QAction, QFontMetrics, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from haversack.rules.report import Table
from haversack.ui.parts.charts import draw_empty
from haversack.ui.parts.commands import fill
from haversack.ui.parts.figures import scaled
from haversack.ui.parts.layout import LEFT, RIGHT, WRAPPED, tip
from haversack.ui.theme import colour

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_ROLE = Qt.ItemDataRole
_DISPLAY, _TOOLTIP, _ALIGNMENT = _ROLE.DisplayRole, _ROLE.ToolTipRole, _ROLE.TextAlignmentRole
_SELECTED, _ELIDE = QStyle.StateFlag.State_Selected, Qt.TextElideMode.ElideRight
_LEFT, _RIGHT = int(LEFT), int(RIGHT)


class Col(NamedTuple):
    title: str
    text: Callable[[Any], str]
    letters: int = 0  # its width; 0 shares out what is left
    right: bool = False
    order: Callable[[Any], Any] | None = None
    tip: Callable[[Any], str] | None = None


class Look(NamedTuple):
    shade: str = "text"
    bold: bool = False
    indent: int = 0
    aside: str = ""  # fainter words after the first cell's
    band: str = ""  # the colour behind a row whose first cell runs right across


PLAIN = Look()


class _Model(QAbstractTableModel):
    def __init__(self, rows: "Rows") -> None:
        super().__init__(rows)
        self.items: Sequence[Any] = ()
        self.columns: Sequence[Col] = ()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.items)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns)

    def data(self, index: Index, role: int = _DISPLAY) -> str | None:
        if role not in (_DISPLAY, _TOOLTIP):
            return None
        column, item = self.columns[index.column()], self.items[index.row()]
        if role == _DISPLAY:
            return column.text(item)
        return column.tip(item) if column.tip else tip(column.text(item))

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation == Qt.Orientation.Vertical or role not in (_DISPLAY, _ALIGNMENT):
            return None
        column = self.columns[section]
        return column.title if role == _DISPLAY else _RIGHT if column.right else _LEFT


class _Painter(QStyledItemDelegate):
    """One call into Python for a cell, where Qt's own painter makes seven."""

    def __init__(self, rows: "Rows") -> None:
        super().__init__(rows)
        self.rows = rows
        self.fonts = [(font, QFontMetrics(font)) for font in (rows.font(), scaled(rows.font(), 1, bold=True))]

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        place, item = index.column(), self.rows.items[index.row()]
        column, look, box = self.rows.columns[place], self.rows.look(item), QRect(option.rect)
        if look.band or option.state & _SELECTED:
            painter.fillRect(box, colour("chosen" if option.state & _SELECTED else look.band))
        text = column.text(item)
        if not text:
            return
        font, metrics = self.fonts[look.bold]
        box.adjust(6 + (0 if place else 14 * look.indent), 0, -6, 0)
        painter.setFont(font)
        painter.setPen(colour(look.shade))
        if look.band and not look.bold:
            painter.drawText(box, WRAPPED, text)
            return
        painter.drawText(box, _RIGHT if column.right else _LEFT, metrics.elidedText(text, _ELIDE, box.width()))
        if look.aside and not place:
            box.adjust(metrics.horizontalAdvance(text) + 8, 0, 0, 0)
            painter.setFont(self.fonts[0][0])
            painter.setPen(colour("muted"))
            painter.drawText(box, _LEFT, self.fonts[0][1].elidedText(look.aside, _ELIDE, box.width()))


class Rows(QTableView):
    chosen = Signal()
    reordered = Signal()
    opened = Signal()  # by Enter or a double click

    def __init__(
        self,
        name: str,
        columns: Sequence[Col],
        key: Callable[[Any], Hashable] = lambda item: item,
        look: Callable[[Any], Look] = lambda item: PLAIN,
        empty: str = "",
        many: bool = False,
    ) -> None:
        super().__init__()
        self.key, self.look, self.empty = key, look, empty
        self.items: Sequence[Any] = ()
        self.columns: Sequence[Col] = ()
        self._order: tuple[int, bool] | None = None
        self._model = _Model(self)
        self._loading = False
        self.setAccessibleName(name)
        self.setModel(self._model)
        self.setItemDelegate(_Painter(self))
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
        self.set_columns(columns)

    def set_columns(self, columns: Sequence[Col]) -> None:
        self._model.beginResetModel()
        self.columns = self._model.columns = columns
        self.items = self._model.items = ()
        self._model.endResetModel()
        header, modes = self.horizontalHeader(), QHeaderView.ResizeMode
        for place, column in enumerate(columns):
            header.setSectionResizeMode(place, modes.Interactive if column.letters else modes.Stretch)
            header.resizeSection(place, self.fontMetrics().horizontalAdvance("0") * column.letters + 14)

    def sort_by(self, place: int) -> None:
        if self.columns[place].order:
            self._order = (place, self._order == (place, False))
            arrow = " ▾" if self._order[1] else " ▴"
            self._model.columns = [c._replace(title=c.title + arrow * (n == place)) for n, c in enumerate(self.columns)]
            self._model.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(self.columns) - 1)
            self.reordered.emit()

    def ordered(self, items: Sequence[Any]) -> Sequence[Any]:
        """As the user has asked, by clicking a heading."""
        order = self.columns[self._order[0]].order if self._order else None
        return sorted(items, key=order, reverse=self._order[1]) if order and self._order else items

    def show_items(self, items: Sequence[Any], keep: bool = True) -> None:
        """With `keep`, the selection and the scrolling stay."""
        keys = {self.key(item) for item in self.selected} if keep else set()
        top = self.verticalScrollBar().value() if keep else 0
        self._loading = True
        self._model.beginResetModel()
        self.items = self._model.items = items
        self._model.endResetModel()
        flags = self.selectionModel().SelectionFlag
        for place, item in enumerate(items):
            if not keys:
                break
            if self.key(item) in keys:
                keys.remove(self.key(item))
                self.selectionModel().setCurrentIndex(self._model.index(place, 0), flags.Select | flags.Rows)
        self.verticalScrollBar().setValue(top)
        self._loading = False

    def _selected(self) -> None:
        if not self._loading:
            self.chosen.emit()

    @property
    def selected(self) -> list[Any]:
        spans = self.selectionModel().selection()
        places = {place for n in range(spans.count()) for place in range(spans.at(n).top(), spans.at(n).bottom() + 1)}
        return [self.items[place] for place in sorted(places)]

    @property
    def current(self) -> Any:
        return next(iter(self.selected), None)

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

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.opened.emit()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.items:
            with QPainter(self.viewport()) as painter:
                draw_empty(painter, QRectF(self.viewport().rect()), self.empty)


def cell(place: int) -> Callable[[Sequence[Any]], str]:
    return lambda cells: str(cells[place])


def table_view(table: Table) -> Rows:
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
