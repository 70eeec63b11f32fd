import base64
import json
import os
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import pytest

from haversack.exchange import files
from haversack.exchange.upgrades.chain import VERSION
from haversack.rules.values.errors import Refused
from tests.cast import CAR_WARS, FILES, NOWAK, carries, picture, typed, wears, write

MEI = FILES["mei"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (MEI | {"haversack": VERSION + 1}, "newer"),
        (MEI | {"skils": {}}, 'Did you mean "skills"'),
        (MEI | {"gear": [carries("Knife", quantity=-1)]}, "Quantity"),
        (MEI | {"gear": [carries("Knife", quantty=1)]}, '"quantity"'),
        (MEI | {"gear": [carries("Knif")]}, '"Knife"'),
        (MEI | {"gear": [wears("Armor A", lighten=4)]}, "can't be lightened by 4"),
        (MEI | {"gear": [wears("Armor A", tech_level=9)]}, "above the campaign's"),
        (MEI | {"gear": [wears("Backpack", quantity=2, contents=[carries("Knife")])]}, "quantity must be 1"),
        (MEI | {"portrait": base64.b64encode(picture()[:60]).decode()}, "portrait is broken"),
        (FILES["sergeant"] | {"attributes": NOWAK | {"STR": 11}}, "STR"),
        (FILES["thug"] | {"damage_rank": 7}, "Damage rank"),
        (MEI | {"gear": [carries("Rifle", contents=[carries("Bayonet", quantity=3)])]}, "only one bayonet"),
        (MEI | {"gear": [wears("Backpack", contents=[carries("Knife", use="stored")])]}, "can't be stored"),
        ([], "isn't a Haversack file"),
    ],
)
def test_a_bad_file_is_refused_by_name_and_cause(run, data, cause):
    ran = run("check", write("bad.json", data))
    assert ran.status == 2
    assert "bad.json" in ran.err
    assert cause in ran.err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_from_any_editor(run, encoding):
    Path("a.json").write_bytes(
        json.dumps(MEI | {"name": "Zoë", "game": " Car-Wars"}, ensure_ascii=False).encode(encoding)
    )
    assert run("check a.json --json").json["name"] == "Zoë"


def test_a_key_given_twice_is_refused(run):
    Path("a.json").write_text(json.dumps(MEI)[:-1] + ', "gear": []}')
    assert '"gear" is there twice' in run("check a.json").err


def test_slips_that_break_no_rule_are_noted(run):
    data = typed(CAR_WARS, "Slip", carries("Armor G", use="wielded", quantity=1.0), skills={"Blade": 1})
    notes = " ".join(run("check", write("a.json", data), "--json").json["notes"])
    assert 'Did you mean "Blades"?' in notes
    assert "protects only when it is worn" in notes


def vast_picture():
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    head = chunk(b"IHDR" + struct.pack(">IIBBBBB", 60_000, 60_000, 8, 2, 0, 0, 0))
    return base64.b64encode(b"\x89PNG\r\n\x1a\n" + head + chunk(b"IDAT" + zlib.compress(b"\0" * 99))).decode()


def with_gear(text):
    return json.dumps(typed(CAR_WARS, "Vast", "GEAR")).replace('"GEAR"', text)


VAST = {
    "nested": (with_gear('{"item":"Backpack","contents":[' * 5000 + "]}" * 5000), "nested"),
    "quantity": (with_gear('{"item":"Knife","quantity":1e999999999}'), "too large|whole number"),
    "cost": (with_gear('{"item":"Knife","cost":1e999999999}'), "too large"),
    "digits": (with_gear('{"item":"Knife","quantity":' + "9" * 150_000 + "}"), "larger|too large|range"),
    "dice": (with_gear('{"item":"Maul","figures":{"kind":"melee","damage":"999999999d6"}}'), "at most 60 dice"),
    "portrait": (json.dumps(MEI | {"portrait": vast_picture()}), "million pixels"),
    "values": (with_gear("[]," * 3_000_000 + "[]"), "limit of 6,000,000"),
    "values, just within the limit": (with_gear("[]," * 2_999_000 + "[]"), 'needs an "item"'),
}


@pytest.mark.skipif(sys.platform != "linux", reason="the memory limit is set in Linux's way")
@pytest.mark.parametrize("kind", VAST)
def test_a_vast_file_is_refused_within_a_gibibyte(kind):
    import re
    import resource

    Path("vast.json").write_text(VAST[kind][0])
    done = subprocess.run(
        [sys.executable, "-m", "haversack", "check", "vast.json"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2
    assert re.search(VAST[kind][1], done.stderr)
    assert len(done.stderr) < 500


def test_a_failed_export_leaves_the_old_file(monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    files.write(Path("out.txt"), "old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(Refused, match="No space left"):
        files.write(Path("out.txt"), "new")
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("out.txt", "old")]


def test_an_export_never_overwrites_a_library(library):
    with pytest.raises(Refused, match="is a library"):
        files.write(library.path, "text")


def test_a_name_makes_a_safe_file_name():
    assert [files.file_name(name, ".pdf") for name in ("../a/b", "CON", "<b>?")] == ["_a_b.pdf", "CON_.pdf", "_b__.pdf"]
