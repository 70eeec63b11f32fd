"""Tabs whose views are made when they are first shown."""

from collections.abc import Mapping

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from haversack.ui.session import Session, ViewFactory


class _Frame(QWidget):
    """Holds a view without a layout. Through one, any change of a label would have Qt repaint the whole tab."""

    view: QWidget | None = None

    def hold(self, view: QWidget) -> None:
        self.view = view
        view.setParent(self)
        self.resizeEvent(None)
        view.show()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        if self.view:
            self.view.setGeometry(self.rect().adjusted(0, 8, 0, 0))


class LazyTabs(QTabWidget):
    def __init__(self, session: Session, views: Mapping[str, ViewFactory]) -> None:
        super().__init__()
        self.session, self.views = session, views
        self.setMinimumSize(740 if session.character else 920, 520)
        self.tabBar().setAccessibleName("Tabs")
        for name in views:
            self.addTab(_Frame(), name)
        self.currentChanged.connect(self.current_view)

    def current_view(self) -> QWidget:
        frame = self.currentWidget()
        assert isinstance(frame, _Frame)
        view = frame.view or self.views[self.tabText(self.currentIndex())](self.session)
        if frame.view is None:
            frame.hold(view)
        return view
