"""The running program: its one window, and what happens when something goes wrong."""

import gc
import os
import signal
import sys
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QMessageLogContext, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from haversack.library.error_log import log_error
from haversack.library.library import Library
from haversack.rules.values.errors import Refused
from haversack.ui import system
from haversack.ui.games.registry import game_ui
from haversack.ui.look.theme import ICONS, apply_theme
from haversack.ui.session import Session
from haversack.ui.shell.window import Window


def _without_a_crash(kind: QtMsgType, context: QMessageLogContext, text: str) -> None:
    """Qt aborts when the display doesn't answer."""
    if kind == QtMsgType.QtFatalMsg:
        print(f"haversack: {system.NO_DISPLAY}", file=sys.stderr, flush=True)
        os._exit(2)


def catch_errors(window: Window) -> None:
    """Our own faults are logged and shown, and the program goes on."""

    def caught(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, Refused):
            window.refused(error)
        else:
            window.fault(log_error(error, window.session.library.path))

    sys.excepthook = caught


def stop_on_signals(window: Window) -> None:
    """Ctrl+C, a kill or a closed terminal saves what is being typed, and then ends the program."""

    def stop() -> None:
        if window.session.busy:
            QTimer.singleShot(50, window, stop)
            return
        window.shut_down()
        QApplication.exit()

    stops = [signal.SIGINT, signal.SIGTERM]
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
        stops.append(signal.SIGHUP)
    for each in stops:
        # A handler runs between any two lines of Python, so it leaves the work to the event loop.
        signal.signal(each, lambda *_: QTimer.singleShot(0, window, stop))


def _opened(path: Path, smoke_test: bool) -> Library | None:
    while True:
        try:
            library = Library(path)
            library.campaigns()
            return library
        except Refused as refusal:
            print(f"haversack: {refusal}", file=sys.stderr)
            if smoke_test:
                return None
            from haversack.ui.backups import Backups

            apply_theme("system")
            rescue = Backups(None, path, str(refusal))
            if not rescue.exec():
                return None
            path = rescue.path


def run(path: Path, smoke_test: bool) -> int:
    qInstallMessageHandler(_without_a_crash)
    app = QApplication(["haversack", "-style", "fusion"])
    qInstallMessageHandler(None)
    app.setApplicationName("Haversack")
    app.setDesktopFileName("haversack")
    app.setWindowIcon(QIcon(str(ICONS / "haversack.png")))
    library = _opened(path, smoke_test)
    if library is None:
        return 2
    window = Window(Session(library, game_ui))
    catch_errors(window)
    stop_on_signals(window)
    window.painted.connect(window.close if smoke_test else window.settle_in)
    window.show()
    gc.freeze()  # or every full collection would walk all that the imports made, and drop a frame
    status = app.exec()
    window.session.library.close()
    return status
