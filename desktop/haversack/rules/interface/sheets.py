"""What a game supplies for its sheets."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from haversack.rules.values.tables import Block


class SheetStyle(NamedTuple):
    font: str = "Inter-Bold.ttf"  # of headings
    scale: float = 1  # for a narrow font
    corner: float = 0
    headings: Literal["plain", "numbered", "barred"] = "plain"
    emblem: Literal["", "stripes", "chevrons", "skyline"] = ""
    form: str = ""  # what the sheet calls itself


class Tile(NamedTuple):
    label: str
    text: str = ""  # with none, it is a space to write in
    aside: str = ""
    share: float = 1
    inline: bool = False  # the text is large, and beside the label


class SheetParts(NamedTuple):
    tiles: Sequence[Sequence[Tile]]  # in rows, under the name
    across: Sequence[Block]  # the width of the page
    in_columns: Sequence[Block]  # before the gear
    reminders: Sequence[tuple[str, str]]  # the rules most used, each with a heading
