"""Make the sheets' fonts from the window's, since reportlab reads only TrueType outlines.

Run it with: uv run --with fonttools python -m tools.print_fonts
"""

from pathlib import Path

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont

FOLDER = Path(__file__).resolve().parent.parent / "resources" / "haversack_resources" / "fonts"
NAMES = ("Inter-Regular", "Inter-Bold", "BebasNeue-Bold", "RobotoSlab-Bold", "LeagueSpartan-Bold")
PRIVATE_USE = 0xE000


def convert(name):
    source = TTFont(FOLDER / f"{name}.otf")
    letters = {code: glyph for code, glyph in source.getBestCmap().items() if code < PRIVATE_USE}
    order, shapes, glyphs = list(dict.fromkeys([".notdef", *letters.values()])), source.getGlyphSet(), {}
    for glyph in order:
        pen = TTGlyphPen(None)
        shapes[glyph].draw(Cu2QuPen(pen, max_err=1, reverse_direction=True))
        glyphs[glyph] = pen.glyph()
    made, lines = FontBuilder(source["head"].unitsPerEm, isTTF=True), source["hhea"]
    made.setupGlyphOrder(order)
    made.setupCharacterMap(letters)
    made.setupGlyf(glyphs)
    made.setupHorizontalMetrics({glyph: (shapes[glyph].width, getattr(glyphs[glyph], "xMin", 0)) for glyph in order})
    made.setupHorizontalHeader(ascent=lines.ascent, descent=lines.descent)
    family = f"{name.replace('-', ' ')} Print"
    names = {"familyName": family, "styleName": "Regular", "fullName": family, "psName": f"{name}Print"}
    made.setupNameTable(names | {"copyright": source["name"].getDebugName(0) or ""})
    made.setupOS2(usWinAscent=lines.ascent, usWinDescent=-lines.descent, fsType=0)
    made.setupPost(keepGlyphNames=False)
    made.save(FOLDER / f"{name}.ttf")


if __name__ == "__main__":
    for each in NAMES:
        convert(each)
