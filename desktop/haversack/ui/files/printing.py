"""Previewing, saving and printing PDFs."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer, QByteArray, QLocale, QRectF, Qt
from PySide6.QtGui import QPageSize, QPainter
from PySide6.QtPdf import QPdfDocument
from PySide6.QtPdfWidgets import QPdfView
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QWidget

from haversack.exchange import files
from haversack.library.library import Campaign
from haversack.rules.characters.character import Character
from haversack.rules.reports import sheet
from haversack.rules.values.amounts import counted
from haversack.rules.values.errors import Progress, Refused
from haversack.sheets.pdf import render
from haversack.ui.parts.commands import Button, Command
from haversack.ui.parts.dialogs import Dialog
from haversack.ui.parts.editors import Combo, Editor
from haversack.ui.parts.file_choosers import SaveChooser
from haversack.ui.parts.job import Job
from haversack.ui.parts.layout import Line, captioned
from haversack.ui.session import Session

PRINT_DPI = 300
_ZOOMS = {QPdfView.ZoomMode.FitToWidth: "Page width", QPdfView.ZoomMode.FitInView: "Whole page"}


class Preview(Dialog):
    help_topic = "getting-started.md#printing"

    def __init__(self, parent: QWidget, session: Session, name: str, pages: Callable[[], Sequence[sheet.Page]]) -> None:
        """`pages` runs on another thread."""
        super().__init__(parent, name, (900, 900))
        self.session, self.name, self.pages, self.pdf = session, name, pages, b""
        self.document, self._buffer = QPdfDocument(self), QBuffer(self)
        self.view = QPdfView(self)
        self.view.setAccessibleName("Preview")
        self.view.setPageMode(QPdfView.PageMode.MultiPage)
        self.view.setZoomMode(QPdfView.ZoomMode.FitToWidth)
        self.view.setDocument(self.document)
        self.paper, zoom = Combo("Paper", {"letter": "Letter", "a4": "A4"}, 5), Combo("Zoom", _ZOOMS)
        usual = "letter" if QLocale().name() == "C" or QLocale().name().endswith(("US", "CA", "MX")) else "a4"
        self.paper.choose(session.library.preferences().get("paper", usual))
        self.paper.currentIndexChanged.connect(self._render)
        zoom.currentIndexChanged.connect(lambda: self.view.setZoomMode(zoom.require()))
        self.job, self.status = Job(self._show), Line("", "muted")
        self.job.failed.connect(self.problem.say)
        self.commands = (
            Command(self, "Print…", self._print, "Ctrl+P"),
            Command(self, "Save PDF…", self._save, "Ctrl+S"),
        )
        buttons = (Button(self.commands[0]), Button(self.commands[1], "primary"))
        self.lay_out(
            (self.view, 1), self.job, buttons=(captioned("Paper", self.paper), zoom, (self.status, 1), *buttons)
        )
        self._render()
        self.open()

    def _render(self) -> None:
        paper, pages = self.paper.require(), self.pages

        def work(progress: Progress) -> bytes:
            return render(pages(), paper, progress)

        for command in self.commands:
            command.unless("The pages aren't ready.")
        self.job.start(work)

    def _show(self, pdf: bytes) -> None:
        self.pdf = pdf
        self.document.close()
        self._buffer.close()
        self._buffer.setData(QByteArray(pdf))
        self._buffer.open(QBuffer.OpenModeFlag.ReadOnly)
        self.document.load(self._buffer)
        self.status.setText(counted(self.document.pageCount(), "page"))
        self.session.prefer(paper=self.paper.require())
        for command in self.commands:
            command.unless("")

    def _save(self) -> None:
        def save(path: Path) -> None:
            files.write(path, self.pdf)
            self.problem.say("")
            self.status.setText(f"Saved as {path}")

        SaveChooser(self, "Save PDF", ["PDF (*.pdf)"], save, files.file_name(self.name, ".pdf"))

    def _print(self) -> None:
        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        sizes = QPageSize.PageSizeId
        printer.setPageSize(QPageSize(sizes.A4 if self.paper.require() == "a4" else sizes.Letter))
        printer.setDocName(self.name)
        dialog = QPrintDialog(printer, self)
        dialog.setMinMax(1, self.document.pageCount())
        if dialog.exec():  # on Windows and macOS it is the system's own, which only runs this way
            self.send(printer)

    def send(self, printer: QPrinter) -> None:
        printer.setFullPage(True)
        painter = QPainter()
        if not painter.begin(printer):
            raise Refused("The printer can't be reached. Save the PDF, and print that.")
        first, last = max(1, printer.fromPage()) - 1, printer.toPage() or self.document.pageCount()
        for page in range(first, last):
            if page > first:
                printer.newPage()
            size = self.document.pagePointSize(page)
            box = QRectF(printer.paperRect(QPrinter.Unit.DevicePixel))
            box.setSize(size.scaled(box.size(), Qt.AspectRatioMode.KeepAspectRatio))
            painter.drawImage(box, self.document.render(page, (size * PRINT_DPI / 72).toSize()))
        painter.end()
        self.status.setText("Sent to the printer")


def character_sheet(parent: QWidget, session: Session) -> None:
    Editor.settle_all()
    campaign, character = session.campaign, session.require_character()
    assert campaign
    page = sheet.character_page(campaign.game, character, campaign.settings, campaign.name)
    Preview(parent, session, character.name, lambda: [page])


def _party(session: Session) -> tuple[Campaign, list[Character]]:
    Editor.settle_all()
    assert session.campaign
    characters = list(session.library.party(session.campaign.id).values())
    if not characters:
        raise Refused(f"{session.campaign.name} has no characters yet.")
    return session.campaign, characters


def all_sheets(parent: QWidget, session: Session) -> None:
    (_, name, game, settings), characters = _party(session)
    Preview(parent, session, name, lambda: [sheet.character_page(game, each, settings, name) for each in characters])


def party_sheet(parent: QWidget, session: Session) -> None:
    (_, name, game, settings), characters = _party(session)
    Preview(parent, session, f"{name} party", lambda: [sheet.party_page(game, characters, settings, name)])


def rules_reference(parent: QWidget, session: Session) -> None:
    Editor.settle_all()
    assert session.campaign
    _, name, game, settings = session.campaign
    Preview(parent, session, f"{name} rules", lambda: [sheet.reference_page(game, settings, name)])
