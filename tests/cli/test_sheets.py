"""The sheet command's options, and PDFs that carry their characters."""

import io
from pathlib import Path

import pytest
from pypdf import PdfReader, PdfWriter

from tests.cast import AWKWARD, FILES, pdf_pages, write, write_cast


@pytest.fixture(autouse=True)
def cast():
    write_cast()


def test_a_pdf_brings_its_characters_back_whole(run):
    write("odd.json", FILES["mei"] | {"name": AWKWARD})
    run("import dog-boy.json sergeant.json odd.json")
    names = ["Dog Boy", "Sergeant Nowak", AWKWARD]
    assert run("sheet", *names, "-o", "all.pdf").status == 0
    assert [each["name"] for each in run("--library other.sqlite import all.pdf --json").json] == names
    for name in names:
        run("export", name, "-o", "a.json")
        run("--library", "other.sqlite", "export", name, "-o", "b.json")
        assert Path("a.json").read_text(encoding="utf-8") == Path("b.json").read_text(encoding="utf-8")


def test_options_may_come_anywhere(run):
    assert run("sheet --layout cards mei.json -o cards.pdf --fillable pike.json").status == 0
    (page,) = pdf_pages("cards.pdf")
    assert all(name in page for name in ("Mei", "Nunchaku", "Pike"))
    assert PdfReader("cards.pdf").get_fields()


@pytest.mark.parametrize("game", ["car-wars", "twilight-2000", "welcome-to-the-city"])
def test_a_blank_form_is_one_page_with_nobody_on_it(run, game):
    assert run(f"sheet --blank --game {game} -o blank.pdf").status == 0
    (page,) = pdf_pages("blank.pdf")
    assert "Gear" in page
    assert not [each for each in ("Blank", "$", "Carried:") if each in page]
    assert not PdfReader("blank.pdf").attachments


@pytest.mark.parametrize("words", ["", "--blank mei.json", "--blank --layout cards", "--game twilight-2000 mei.json"])
def test_options_that_do_not_go_together_are_refused(run, words):
    assert (run(f"sheet -o out.pdf {words}").status, Path("out.pdf").exists()) == (2, False)


def carrying(content, password=""):
    writer, saved = PdfWriter(), io.BytesIO()
    writer.add_blank_page(100, 100)
    writer.add_attachment("x.json", content)
    if password:
        writer.encrypt(password)
    writer.write(saved)
    return saved.getvalue()


def test_a_pdf_with_no_sound_character_says_so(run, library_path):
    run("sheet mei.json -o bare.pdf --no-attach")
    run("sheet mei.json -o whole.pdf")
    for content, words in (
        (Path("bare.pdf").read_bytes(), "no character attached"),
        (Path("whole.pdf").read_bytes()[:900], "damaged"),
        (b"not a PDF", "damaged"),
        (carrying(b'{"haversack": 1, "game"'), "The character attached to it"),
        (carrying(Path("mei.json").read_bytes(), "secret"), "password"),
    ):
        Path("bad.pdf").write_bytes(content)
        ran = run("import bad.pdf")
        assert (ran.status, words in ran.err, ran.err.count("\n")) == (2, True, 1), ran.err
    assert not library_path.exists()
