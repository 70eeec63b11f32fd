"""Type, and sizes. Both are given for the usual system font, and grow with it."""

from functools import cache
from typing import Literal

from PySide6.QtGui import QFont, QFontDatabase, QFontInfo
from PySide6.QtWidgets import QApplication

from haversack.ui.look.style import Face
from haversack_resources import FOLDER

Weight = Literal["regular", "semibold", "bold"]
TEXT_FAMILY = "Inter"
BODY, TABLE, CAPTION, VALUE = 13, 12, 11, 15
_USUAL = 13.5  # pixels, of a system font that needs nothing enlarged
_WEIGHTS = {"regular": QFont.Weight.Normal, "semibold": QFont.Weight.DemiBold, "bold": QFont.Weight.Bold}
_scale = 1.0


def px(size: float) -> int:
    return round(size * _scale)


@cache
def _load(file: str) -> None:
    QFontDatabase.addApplicationFont(str(FOLDER / "fonts" / file))


def follow_system_font(system: QFont) -> None:
    """Use our own type throughout, as large as the user's."""
    global _scale
    _scale = max(1.0, QFontInfo(system).pixelSize() / _USUAL)
    for weight in ("Regular", "SemiBold", "Bold"):
        _load(f"Inter-{weight}.otf")
    if not QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese):
        _load("wqy-microhei.ttc")
    QApplication.setFont(text_font())


@cache
def _font(family: str, pixels: int, weight: Weight, tabular: bool) -> QFont:
    font = QFont()
    font.setFamilies(list(dict.fromkeys((family, TEXT_FAMILY))))
    font.setPixelSize(pixels)
    font.setWeight(_WEIGHTS[weight])
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    if tabular:
        font.setFeature(QFont.Tag("tnum"), 1)
    return font


def text_font(size: float = BODY, weight: Weight = "regular", tabular: bool = False) -> QFont:
    """Shared, so copy it before changing it."""
    return _font(TEXT_FAMILY, px(size), weight, tabular)


def face_font(face: Face, size: float) -> QFont:
    _load(face.file)
    return _font(face.family, px(size), "bold", False)
