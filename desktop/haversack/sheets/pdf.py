"""Pages into a PDF."""

import io
from collections.abc import Sequence
from typing import Any

from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from haversack.rules.reports.sheet import Page
from haversack.rules.values.errors import Progress, quietly
from haversack.sheets.lettering import BOLD, REGULAR, fitted, register, wrap
from haversack.sheets.pen import INK, SOFT, Pen
from haversack.sheets.strips import TILE, Strip, cut, draw_all, height_of, tiles

PAPERS = {"letter": LETTER, "a4": A4}
MARGIN, FOOT, PORTRAIT = 38, 44, 84


def _masthead(page: Page, wide: float) -> Strip:
    indent = PORTRAIT + 12 if page.portrait else 0
    size = max(12, fitted(page.title, BOLD, 22, wide - indent - 1))
    title, subtitle = wrap(page.title, BOLD, size, wide - indent), wrap(page.subtitle, REGULAR, 9, wide - indent)
    words = len(title) * size * 1.2 + len(subtitle) * 12 + 2
    high = max(PORTRAIT if page.portrait else 0, words + (TILE + 8 if page.figures else 0))

    def draw(pen: Pen, x: float, y: float) -> None:
        if page.portrait:
            picture = ImageReader(io.BytesIO(page.portrait))
            across, down = (side * PORTRAIT / max(picture.getSize()) for side in picture.getSize())
            left, top = x + (PORTRAIT - across) / 2, y + (PORTRAIT - down) / 2
            pen.canvas.drawImage(picture, left, pen.height - top - down, across, down)
            pen.box(left, top, across, down, edge=INK)
        for number, line in enumerate(title):
            pen.text(x + indent, y + size * (0.85 + 1.2 * number), line, size, BOLD)
        for number, line in enumerate(subtitle):
            pen.text(x + indent, y + len(title) * size * 1.2 + 9 + 12 * number, line, 9, grey=SOFT)
        if page.figures:
            tiles(page.figures, wide - indent).draw(pen, x + indent, y + high - TILE)

    return Strip(high + 12, draw)


def _paginated(strips: Sequence[Strip], room: float) -> list[list[Strip]]:
    pages: list[list[Strip]] = [[]]
    used = 0.0
    group: list[Strip] = []
    for strip in strips:
        group.append(strip)
        if strip.stays:
            continue
        if pages[-1] and used + height_of(group) > room:
            pages.append(list(group[0].repeat))
            used = height_of(pages[-1])
        pages[-1] += group
        used += height_of(group)
        group = []
    return pages


def render(pages: Sequence[Page], paper: str = "letter", progress: Progress = quietly) -> bytes:
    across, down = PAPERS[paper]
    wide = across - 2 * MARGIN
    output = io.BytesIO()
    font: Any = register(REGULAR)  # the type stubs take a font's name for a number
    canvas = Canvas(output, pagesize=(across, down), initialFontName=font, pageCompression=1)
    canvas.setTitle(pages[0].title if len(pages) == 1 else "Character sheets")
    canvas.setCreator("Haversack")
    canvas.setAuthor("")
    pen = Pen(canvas, down)
    for done, page in enumerate(pages):
        progress(done, len(pages))
        sides = _paginated([_masthead(page, wide), *cut(page.blocks, wide)], down - MARGIN - FOOT)
        name, *rest = wrap(page.title, REGULAR, 7, wide - 150)
        for number, strips in enumerate(sides, 1):
            draw_all(strips, pen, MARGIN, MARGIN)
            pen.text(MARGIN, down - 28, f"{name}…" if rest else name, 7, grey=SOFT)
            pen.text(across - MARGIN, down - 28, f"Haversack · page {number} of {len(sides)}", 7, grey=SOFT, align=1)
            canvas.showPage()
    canvas.save()
    return output.getvalue()
