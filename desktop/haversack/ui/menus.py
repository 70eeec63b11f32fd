"""The menu bar, and the commands that belong to the window as a whole."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from haversack.rules.games.registry import GAMES
from haversack.ui.pages import Page
from haversack.ui.parts.commands import Command, Keys, fill
from haversack.ui.parts.layout import literal
from haversack.ui.theme import THEMES

if TYPE_CHECKING:
    from haversack.ui.window import Window

_KEY = QKeySequence.StandardKey


class Menus:
    def __init__(self, window: "Window") -> None:
        self.window, self.session = window, window.session
        self._needs: dict[Command, str] = {}
        anyhow, person, campaign = (partial(self._command, needs) for needs in ("", "character", "campaign"))
        self.new_character = anyhow("New character…", "managing:new_character", _KEY.New)
        self.new_campaign = anyhow("New campaign…", "managing:new_campaign", "Ctrl+Shift+N")
        self.samples = [anyhow(title, "managing:add_sample", "", game) for game, (_, title) in GAMES.items()]
        self.bring_in = anyhow("Import…", "sharing:choose_import", _KEY.Open)
        self.backups = anyhow("Backups…", "backups:show_backups")
        self.sheet = person("Sheet…", "printing:character_sheet", _KEY.Print)
        self.calculator = campaign("Calculator…", "fighting.calculator:Calculator", "Ctrl+K")
        self.undo = Command(window, "Undo", window.undo, _KEY.Undo)
        self.redo = Command(window, "Redo", self.session.redo, _KEY.Redo)
        self.of_character = [
            self.sheet,
            person("Compare…", "fighting.compare:compare_loadouts"),
            None,
            person("Rename character…", "managing:rename_character"),
            person("Duplicate character", "managing:duplicate_character", "Ctrl+D"),
            person("Delete character", "managing:delete_character"),
            None,
            person("Copy as plain text", "sharing:copy_character", "", False),
            person("Copy as Markdown", "sharing:copy_character", "", True),
            person("Export character…", "sharing:export_character"),
            person("Export inventory…", "sharing:export_inventory"),
        ]
        self.of_campaign = [
            campaign("Party sheet…", "printing:party_sheet"),
            campaign("Everyone's sheets…", "printing:all_sheets"),
            campaign("Rules reference…", "printing:rules_reference"),
            None,
            campaign("Rename campaign…", "managing:rename_campaign"),
            campaign("Delete campaign…", "managing:delete_campaign"),
            None,
            campaign("Export whole campaign…", "sharing:export_campaign", "", True),
            campaign("Export settings and gear for players…", "sharing:export_campaign", "", False),
        ]
        self._build(anyhow)

    def _command(self, needs: str, text: str, path: str, keys: Keys = "", *more: Any) -> Command:
        """`path` is "module:function" under haversack.ui, imported on first use to keep the start quick."""
        module, _, name = path.partition(":")

        def work() -> None:
            getattr(import_module(f"haversack.ui.{module}"), name)(self.window, self.session, *more)

        command = Command(self.window, text, work, keys)
        self._needs[command] = needs
        return command

    def _build(self, anyhow: Callable[..., Command]) -> None:
        window, bar = self.window, self.window.menuBar()
        file = fill(bar.addMenu("&File"), (self.new_character, self.new_campaign))
        fill(file.addMenu("Add a sample campaign"), self.samples)
        fill(file, (None, self.bring_in, self.backups, None, Command(window, "Quit", window.close, "Ctrl+Q")))
        find = Command(window, "Find a character", lambda: window.roster.search.setFocus(), _KEY.Find)
        fill(bar.addMenu("&Edit"), (self.undo, self.redo, None, find))
        self._view = bar.addMenu("&View")
        themes = QActionGroup(window)
        for theme, text in THEMES.items():
            choice = themes.addAction(Command(window, f"{text} theme", partial(window.set_theme, theme)))
            choice.setCheckable(True)
            choice.setChecked(theme == window.theme)
        self._tabs = [Command(window, "", partial(self._show_tab, place), f"Ctrl+{place + 1}") for place in range(9)]
        fill(self._view, (*self._tabs, None, *themes.actions()))
        fill(bar.addMenu("&Character"), self.of_character)
        opening = Command(window, "Open the campaign", self._open_campaign, "Ctrl+0")
        self._needs[opening] = "campaign"
        fill(bar.addMenu("Ca&mpaign"), (opening, self.calculator, None, *self.of_campaign))
        self.actions: QMenu = bar.addMenu("&Actions")
        self.actions.aboutToShow.connect(self._list_actions)
        fill(bar.addMenu("&Help"), (anyhow("About Haversack", "about:show_about"),))

    def _open_campaign(self) -> None:
        if self.session.campaign:
            self.session.open(self.session.campaign.id)

    def _show_tab(self, place: int) -> None:
        if isinstance(page := self.window.page, Page):
            page.tabs.setCurrentIndex(place)
            page.tabs.setFocus()

    def _list_actions(self) -> None:
        """Whatever can be done in the tab that is showing."""
        self.actions.clear()
        page = self.window.page
        commands = page.tabs.current_view().findChildren(Command) if isinstance(page, Page) else []
        fill(self.actions, (each for each in commands if len(each.text()) > 1 and each.isVisible()))
        if self.actions.isEmpty():
            self.actions.addAction("This tab has no actions").setEnabled(False)

    def follow(self) -> None:
        session, page = self.session, self.window.page
        missing = {"character": not session.character, "campaign": not session.campaign, "": False}
        for command, needs in self._needs.items():
            command.unless(f"Open a {needs} first." if missing[needs] else "")
        for command, verb, steps in (
            (self.undo, "Undo", session.library.done),
            (self.redo, "Redo", session.library.undone),
        ):
            command.setText(f"{verb}: {literal(steps[-1].label)}" if steps else verb)
        self.redo.unless("" if session.library.undone else "Nothing has been undone.")
        names = list(page.tabs.views) if isinstance(page, Page) else []
        for place, command in enumerate(self._tabs):
            command.setVisible(place < len(names))
            command.setText(names[place] if place < len(names) else "")
