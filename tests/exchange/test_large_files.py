"""Whatever is exported can be imported."""

import io
import random

import pytest
from msgspec.structs import replace
from PIL import Image

from haversack.exchange import files
from haversack.exchange.campaign_file import campaign_data
from haversack.exchange.portraits import checked_portrait
from haversack.library import campaigns, sharing
from haversack.rules.values.errors import Refused
from tests.cast import CAR_WARS


def test_a_campaign_with_75_large_portraits_comes_back_in(library, tmp_path):
    saved = io.BytesIO()
    Image.frombytes("RGB", (520, 520), random.Random(1).randbytes(520 * 520 * 3)).save(saved, "PNG")
    portrait = checked_portrait(saved.getvalue())
    campaign = campaigns.save_campaign(library, "Gallery", CAR_WARS)
    sitter = replace(CAR_WARS.new_character("Sitter", campaign.settings), portrait=portrait)
    campaigns.add_characters(library, campaign, [sitter] * 75, "Add")
    path = tmp_path / "gallery.json"
    files.write(path, files.json_text(campaign_data(sharing.bundle(library, campaign, whole=True))))
    assert path.stat().st_size > 75 * 2**20
    read = sharing.read_bundle(files.read_json(path))
    assert [each.portrait for each in read.characters.values()] == [portrait] * 75


@pytest.mark.parametrize(("limit", "cause"), [("MOST_OWN_BYTES", "larger than"), ("MOST_VALUES", "more than")])
def test_what_could_not_be_imported_is_not_exported(monkeypatch, limit, cause):
    monkeypatch.setattr(files, limit, 20)
    with pytest.raises(Refused, match=f"won't fit.*{cause}.*Save a copy"):
        files.json_text(list(range(30)))


def test_commas_in_notes_are_not_values(monkeypatch):
    monkeypatch.setattr(files, "MOST_VALUES", 20)
    notes = {"notes": 'one, "two", ' * 30}
    assert files.parse_json(files.json_text(notes)) == notes


@pytest.mark.parametrize(("start", "most"), [(b'{"haversack": 2,', 300), (b"Name,Cost", 100)])
def test_only_our_own_files_may_pass_the_usual_size(monkeypatch, tmp_path, start, most):
    monkeypatch.setattr(files, "MOST_BYTES", 100)
    monkeypatch.setattr(files, "MOST_OWN_BYTES", 300)
    path = tmp_path / "file"
    path.write_bytes(start.ljust(most))
    assert files.read_bytes(path) == start.ljust(most)
    path.write_bytes(start.ljust(most + 1))
    with pytest.raises(Refused, match="larger than the limit"):
        files.read_bytes(path)
