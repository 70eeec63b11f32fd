"""The Character tab, with the game's own form under the name and portrait; and the Notes tab."""

from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QSize
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QPushButton

from haversack.rules.values.errors import about
from haversack.ui.parts.commands import Button, Command
from haversack.ui.parts.editors import PageEditor
from haversack.ui.parts.file_choosers import OpenChooser
from haversack.ui.parts.layout import card, column, row, scrolling
from haversack.ui.session import Session
from haversack.ui.view import CharacterView

SIDE = 88


class Profile(CharacterView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.form = self.form_for("name", "player")
        choose = Command(self, "Choose a portrait…", self._choose)
        self.remove = Command(self, "Remove the portrait", lambda: self._set_portrait(None))
        self.picture = QPushButton()
        self.picture.setAccessibleName("Portrait")
        self.picture.setFixedSize(SIDE + 6, SIDE + 6)
        self.picture.setIconSize(QSize(SIDE, SIDE))
        self.picture.setStyleSheet("padding: 0")
        self.picture.clicked.connect(choose.trigger)
        self._portrait: bytes | None = b""
        beside = column(self.form, row(Button(choose, "quiet"), Button(self.remove, "quiet"), None))
        own = session.game_ui(self.game).form(session)
        self.setLayout(column(scrolling(column(card("", row(self.picture, (beside, 1), spacing=12)), own, None))))

    def refresh(self) -> None:
        self.form.sync(self.character)
        portrait = self.character.portrait
        if portrait != self._portrait:
            self._portrait, picture = portrait, QPixmap()
            picture.loadFromData(portrait or b"")
            self.picture.setIcon(QIcon(picture))
            self.picture.setText("" if portrait else "No\nportrait")
            self.remove.unless("" if portrait else "There is no portrait.")

    def _set_portrait(self, portrait: bytes | None) -> None:
        self.edit("Change the portrait", lambda character: replace(character, portrait=portrait))

    def _choose(self) -> None:
        from haversack.exchange import files, portraits

        def use(path: Path) -> None:
            with about(path.name):
                portrait = portraits.checked_portrait(files.read_bytes(path))
            self._set_portrait(portrait)

        OpenChooser(self, "Choose a portrait", ["Pictures (*.png *.jpg *.jpeg *.gif *.bmp *.webp)"], use)


class Notes(CharacterView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.form = self.form_for("notes")
        editor = self.form.editors["notes"]
        assert isinstance(editor, PageEditor)
        editor.widget.setPlaceholderText(
            "History, debts, enemies… Notes are saved as you type, and printed on the sheet."
        )
        self.setLayout(column(self.form))

    def refresh(self) -> None:
        self.form.sync(self.character)
