"""Tab goes in reading order. Qt's own order is that of making, which suits no view that grows as it is used."""

from collections.abc import Iterator
from itertools import pairwise
from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLayout, QScrollArea, QTabWidget, QWidget


def _in_layout(layout: QLayout) -> Iterator[QWidget]:
    places = list(range(layout.count()))
    if isinstance(layout, QGridLayout):
        places.sort(key=lambda place: cast(tuple[int, ...], layout.getItemPosition(place)))
    for item in filter(None, map(layout.itemAt, places)):
        if widget := item.widget():
            yield from _controls(widget)
        elif inner := item.layout():
            yield from _in_layout(inner)


def _controls(widget: QWidget | None) -> Iterator[QWidget]:
    if widget is None or not widget.isVisible():
        return
    if isinstance(widget, QTabWidget):
        yield widget.tabBar()
        yield from _controls(widget.currentWidget().findChild(QWidget))
    elif isinstance(widget, QScrollArea):
        yield from _controls(widget.widget())
    elif widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield widget
    elif layout := widget.layout():
        yield from _in_layout(layout)


def follow_the_layout(root: QWidget | None) -> None:
    for first, second in pairwise(list(_controls(root))):
        QWidget.setTabOrder(first, second)
