"""Light and dark. Widgets that paint themselves take their colours from `colour`."""

from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

from haversack_resources import FOLDER

Theme = Literal["system", "light", "dark"]
Colour = Literal[
    "window", "base", "tint", "text", "muted", "faint", "line", "accent", "primary", "chosen", "bad", "bad_tint", "mark"
]
LabelStyle = Literal["", "title", "heading", "muted", "mark", "problem"]
ButtonStyle = Literal["", "primary", "quiet"]

ICONS = FOLDER / "icons"
THEMES: dict[Theme, str] = {"system": "&System", "light": "&Light", "dark": "&Dark"}

_COLOURS: dict[Colour, tuple[str, str]] = {  # light, dark
    "window": ("#f3f1ec", "#1d2024"),
    "base": ("#ffffff", "#282c32"),
    "tint": ("#f6f4f0", "#31363d"),
    "text": ("#22252a", "#e9e7e2"),
    "muted": ("#62676f", "#a4a9b1"),
    "faint": ("#9a9da3", "#737881"),
    "line": ("#d8d4cb", "#41474f"),
    "accent": ("#2b6a5a", "#6cc4ab"),
    "primary": ("#2b6a5a", "#2f7d69"),
    "chosen": ("#d6e9e2", "#2d4f48"),
    "bad": ("#ad241c", "#ffa198"),
    "bad_tint": ("#fbe9e6", "#472b2b"),
    "mark": ("#855700", "#e6bb6a"),
}
_Role = QPalette.ColorRole
_ROLES: dict[Colour, tuple[QPalette.ColorRole, ...]] = {
    "window": (_Role.Window,),
    "base": (_Role.Base, _Role.Button, _Role.ToolTipBase, _Role.Light),
    "tint": (_Role.AlternateBase, _Role.Midlight),
    "text": (_Role.Text, _Role.WindowText, _Role.ButtonText, _Role.ToolTipText, _Role.HighlightedText),
    "muted": (_Role.PlaceholderText,),
    "line": (_Role.Mid, _Role.Dark),
    "accent": (_Role.Link, _Role.Accent),
    "chosen": (_Role.Highlight,),
}
_SHEET = """
QToolTip { color: @text; background: @base; border: 1px solid @line; padding: 5px; }
#card { background: @base; border: 1px solid @line; border-radius: 6px; }
#title { font-size: 15pt; font-weight: bold; }
#heading { font-weight: bold; }
#muted { color: @muted; }
#mark { color: @mark; }
#problem { color: @bad; background: @bad_tint; border-radius: 4px; padding: 5px 7px; }
QPushButton { background: @base; border: 1px solid @line; border-radius: 4px; padding: 4px 9px; outline: none; }
QPushButton:hover { background: @tint; border-color: @faint; }
QPushButton:pressed { background: @chosen; }
QPushButton:focus { border-color: @accent; background: @chosen; }
QPushButton#primary { background: @primary; border-color: @primary; color: white; font-weight: bold; }
QPushButton#primary:hover, QPushButton#primary:focus { border-color: @text; }
QPushButton#quiet { border-color: transparent; background: transparent; color: @muted; padding: 2px 6px; }
QPushButton#quiet:hover, QPushButton#quiet:focus { border-color: @accent; }
QPushButton:disabled, QPushButton#primary:disabled { background: transparent; border-color: @line; color: @faint; }
QPushButton[menu="true"] { padding-right: 20px; }
QPushButton::menu-indicator { image: url(@down); width: 10px; subcontrol-position: right center; right: 6px; }
QLineEdit, QPlainTextEdit, QAbstractSpinBox, QComboBox {
    background: @base; border: 1px solid @line; border-radius: 4px; padding: 3px 4px;
    selection-background-color: @primary; selection-color: white; placeholder-text-color: @muted;
}
QLineEdit, QAbstractSpinBox, QComboBox { min-height: 17px; }
QLineEdit:focus, QPlainTextEdit:focus, QAbstractSpinBox:focus, QComboBox:focus { border-color: @accent; }
QComboBox { combobox-popup: 0; padding-left: 6px; }
QComboBox::drop-down { border: none; width: 18px; }
QComboBox::down-arrow, QAbstractSpinBox::down-arrow { image: url(@down); width: 10px; height: 10px; }
QComboBox QAbstractItemView { background: @base; selection-background-color: @chosen; selection-color: @text; }
QAbstractSpinBox::up-arrow { image: url(@up); width: 10px; height: 10px; }
QAbstractSpinBox::up-button, QAbstractSpinBox::down-button { border: none; width: 18px; }
QCheckBox { outline: none; padding: 2px 0; }
QCheckBox::indicator { width: 14px; height: 14px; border: 1px solid @faint; border-radius: 3px; background: @base; }
QCheckBox::indicator:checked { background: @primary; border-color: @primary; image: url(@tick); }
QCheckBox::indicator:focus { border-color: @text; }
QCheckBox:focus { color: @accent; }
QTableView, QTreeView { background: @base; border: 1px solid @line; outline: none; gridline-color: @line; }
QTableView:focus, QTreeView:focus { border-color: @accent; }
QTreeView::item { padding: 4px 0; }
QTreeView::item:selected { background: @chosen; color: @text; }
QHeaderView { background: @base; }
QHeaderView::section { background: @base; color: @muted; padding: 4px 6px; }
QHeaderView::section { border: none; border-bottom: 1px solid @line; }
QTabWidget::pane { border: none; border-top: 1px solid @line; }
QTabBar { outline: none; }
QTabBar::tab { color: @muted; padding: 6px 14px; border-bottom: 2px solid transparent; }
QTabBar::tab:hover { color: @text; }
QTabBar::tab:selected { color: @text; border-bottom-color: @accent; }
QTabBar::tab:focus { background: @chosen; }
QScrollBar { background: transparent; border: none; }
QScrollBar:vertical { width: 11px; }
QScrollBar:horizontal { height: 11px; }
QScrollBar::handle { background: @faint; border-radius: 3px; margin: 2px; }
QScrollBar::handle:vertical { min-height: 24px; }
QScrollBar::handle:horizontal { min-width: 24px; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: transparent; }
QProgressBar { background: @line; border: none; border-radius: 3px; max-height: 6px; }
QProgressBar::chunk { background: @accent; border-radius: 3px; }
"""
_in_use: dict[Colour, QColor] = {}


def colour(name: Colour) -> QColor:
    return _in_use[name]


def theme_named(name: str) -> Theme:
    """The theme for a saved preference, or the system's if there is none of that name."""
    return next((theme for theme in THEMES if theme == name), "system")


def apply_theme(theme: Theme) -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    dark = theme == "dark" or (theme != "light" and app.styleHints().colorScheme() == Qt.ColorScheme.Dark)
    colours = {name: QColor(pair[dark]) for name, pair in _COLOURS.items()}
    if colours == _in_use:
        return
    if not _in_use:
        app.setStyle("Fusion")
        if not QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese):
            QFontDatabase.addApplicationFont(str(FOLDER / "fonts" / "wqy-microhei.ttc"))
    _in_use.update(colours)
    palette = QPalette(colours["window"])
    for name, roles in _ROLES.items():
        for role in roles:
            palette.setColor(role, colours[name])
            if name == "text":
                palette.setColor(QPalette.ColorGroup.Disabled, role, colours["faint"])
    values: dict[str, str] = {name: each.name() for name, each in colours.items()}
    values |= {name: f'"{ICONS.as_posix()}/{name}.png"' for name in ("down", "up", "tick")}
    sheet = _SHEET
    for key in sorted(values, key=len, reverse=True):
        sheet = sheet.replace(f"@{key}", values[key])
    app.setPalette(palette)
    app.setStyleSheet(sheet)
