"""update, between two libraries."""

import json
from pathlib import Path

import pytest

from tests.cast import FILES, write, write_cast


@pytest.fixture
def sent(run):
    write_cast()
    run("import mei.json")
    run("export Mei -o sent.json")
    return json.loads(Path("sent.json").read_text(encoding="utf-8"))


def mei(run):
    run("export Mei -o now.json")
    return json.loads(Path("now.json").read_text(encoding="utf-8"))


def test_a_dry_run_changes_nothing_and_a_pdf_is_taken(run, sent, library_path):
    run("--library player.sqlite import sent.json")
    write("edited.json", sent | {"player": "Sam"})
    run("--library player.sqlite update edited.json")
    run("--library player.sqlite sheet Mei -o back.pdf")
    before = library_path.read_bytes()
    expected = {"name": "Mei", "changes": ["Player none to Sam"], "conflicts": [], "problems": []}
    assert (run("update back.pdf --dry-run --json").json, library_path.read_bytes()) == (expected, before)
    assert (run("update back.pdf --json").json, mei(run)["player"]) == (expected, "Sam")
    assert run("update back.pdf --json").json["changes"] == []


@pytest.mark.parametrize(("prefer", "wounds"), [("mine", 1), ("theirs", 2)])
def test_a_conflict_changes_nothing_until_a_side_is_preferred(run, sent, prefer, wounds):
    run("--library player.sqlite import sent.json")
    run("update", write("mine.json", sent | {"wounds": 1}))
    run("--library", "player.sqlite", "update", write("theirs.json", sent | {"wounds": 2, "prestige": 4}))
    run("--library player.sqlite export Mei -o back.json")
    ran = run("update back.json --json")
    assert (ran.status, ran.json["conflicts"], "prestige" in mei(run)) == (1, ["DP lost: 1 here, 2 in the file"], False)
    assert run(f"update back.json --prefer {prefer}").status == 0
    assert (mei(run)["wounds"], mei(run)["prestige"]) == (wounds, 4)


def test_a_typed_file_is_matched_by_name_and_never_taken_unasked(run, sent):
    assert run("update mei.json --json").json["conflicts"] == []
    write("typed.json", FILES["mei"] | {"skills": {"Martial Arts": 5}})
    assert (run("update typed.json").status, mei(run)["skills"]["Martial Arts"]) == (1, 2)
    assert (run("update typed.json --prefer theirs").status, mei(run)["skills"]["Martial Arts"]) == (0, 5)
    ran = run("update pike.json")
    assert (ran.status, "haversack import" in ran.err) == (2, True)
