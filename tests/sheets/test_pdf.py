import base64
import io
import re

import pytest
from pypdf import PdfReader

from haversack.exchange.posts import as_post
from haversack.library import sharing
from haversack.rules.reports import sheet
from haversack.sheets.pdf import render
from tests.cast import AWKWARD, CAR_WARS, CITY, TWILIGHT, carries, made, pdf_pages, pedestrian, picture


def page_of(character):
    return sheet.character_page(CAR_WARS, character, CAR_WARS.settings_type())


def printed(character):
    return pdf_pages(render([page_of(character)]))


def test_the_sheet_has_the_characters_own_figures():
    (page,) = printed(made("dog-boy"))
    assert "Replica Sword 4+ 1d-1 4" in page
    assert "Armor D (tech level 7, lightened 3 lb) Worn 1 $128 31" in page


@pytest.mark.parametrize("game", [CAR_WARS, TWILIGHT, CITY])
@pytest.mark.parametrize(("paper", "width"), [("letter", 612), ("a4", 595)])
def test_every_sample_and_referees_page_fits_one_side(library, game, paper, width):
    campaign = sharing.add_sample(library, game)
    party = [each for each in library.characters(campaign.id).values() if not getattr(each, "life", None)]
    pages = [sheet.character_page(game, each, campaign.settings) for each in party]
    pages += [
        sheet.party_page(game, party, campaign.settings, "Party"),
        sheet.reference_page(game, campaign.settings, ""),
    ]
    pages.append(sheet.packing_list(game, party[0], party[0].inventory.active_id, campaign.settings))
    reader = PdfReader(io.BytesIO(render(pages, paper)))
    assert (len(reader.pages), int(reader.pages[0].mediabox.width)) == (len(pages), width)


def test_200_items_flow_on_under_repeated_headings():
    pages = printed(pedestrian(*(carries(f"Thing{n}", cost=1, weight=0.1) for n in range(200))))
    assert re.findall(r"Thing(\d+)", " ".join(pages)) == [str(n) for n in range(200)]
    assert len(pages) > 2
    assert all("continued Item Use Qty" in page for page in pages[1:])


def test_long_notes_and_a_long_name_are_never_cut():
    notes, name = " ".join(f"word{n}" for n in range(900)), "Wo" * 60
    text = " ".join(printed(pedestrian(name=name, notes=notes)))
    assert len(notes) > 6000
    assert re.findall(r"word\d+", text) == notes.split()
    assert name in text.replace(" ", "")
    assert "Nothing carried" in text


def test_any_alphabet_and_markup_print_as_typed():
    pdf = render([page_of(pedestrian(name=AWKWARD, portrait=base64.b64encode(picture()).decode()))])
    assert AWKWARD in pdf_pages(pdf)[0]
    assert len(PdfReader(io.BytesIO(pdf)).pages[0].images) == 1


def test_the_reference_follows_the_campaigns_settings():
    def reference(**rules):
        return pdf_pages(render([sheet.reference_page(CAR_WARS, CAR_WARS.settings_type(**rules), "")]))[0]

    assert "clear shot" in reference()
    assert "clear shot" not in reference(clear_shots=False)
    assert "The limit is 6 GE" in reference(encumbrance="ge")


def test_markdown_keeps_text_as_text():
    post = as_post(page_of(pedestrian(carries("a|b", cost=1, weight=1), name="*<b>*")), markdown=True)
    assert post.startswith(r"# \*\<b\>\*")
    assert r"| a\|b |" in post
