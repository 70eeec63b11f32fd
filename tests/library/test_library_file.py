"""A library's file under everyday mishaps: lost while open, linked, read-only, locked, or on a full disk."""

import os
import shutil
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from msgspec.structs import replace

from haversack.exchange import files
from haversack.library import safekeeping, sharing
from haversack.library.errors import LibraryTrouble
from haversack.library.library import Library
from haversack.rules.values.errors import Refused
from haversack_db import backups, disk, library_file, snapshots
from haversack_db.library_file import REVISIONS, LibraryFile
from haversack_db.trouble import Trouble
from tests.cast import CAR_WARS, SAMPLED, SAMPLES

pytestmark = pytest.mark.skipif(os.name != "posix", reason="it needs links, limits, and open files that can be moved")
ELSEWHERE = """
import sys
from pathlib import Path
from msgspec.structs import replace
from haversack.library import safekeeping
from haversack.library.library import Library
path = Path(sys.argv[1])
library = Library(path)
def note(text):
    library.edit(library.roster()[0].id, "Note", lambda c: replace(c, notes=text))
"""


def elsewhere(path, script):
    return subprocess.Popen([sys.executable, "-c", ELSEWHERE + script + "\nlibrary.close()", path])


def note(library, text):
    library.edit(library.roster()[0].id, "Note", lambda c: replace(c, notes=text))


def held(library):
    return len(library.roster()), library.character(library.roster()[0].id).notes


def stored(path):
    with closing(Library(path)) as library:
        assert library.file.pragma("integrity_check") == "ok"
        return held(library)


def make(path, text, samples=1):
    with closing(Library(path)) as library:
        for _ in range(samples):
            sharing.add_sample(library, CAR_WARS)
        note(library, text)
    return path


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def copy_in_place(source, target):
    subprocess.run(["cp", source, target], check=True)


@contextmanager
def full_disk(room=0):
    """No file can be written past `room` bytes."""
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.fixture
def path(library_path):
    return make(library_path, "first")


@pytest.fixture
def opened(path):
    with closing(Library(path)) as library:
        yield library


@pytest.fixture
def copy(tmp_path):
    return tmp_path / "copy.sqlite"


@pytest.fixture
def unwritable(monkeypatch):
    """Permissions don't bind root, so the answer is given for them."""
    monkeypatch.setattr(library_file, "may_write", lambda path: False)


@pytest.mark.parametrize(
    "lose",
    [Path.unlink, lambda path: path.rename("moved.sqlite"), lambda path: shutil.rmtree(path.parent)],
    ids=["deleted", "moved", "folder deleted"],
)
def test_a_library_that_is_gone_refuses_changes_and_can_be_saved(opened, path, copy, lose):
    note(opened, "mine")
    lose(path)
    for text in ("lost", "lost again"):
        with pytest.raises(LibraryTrouble, match=r"deleted or moved.*save a copy"):
            note(opened, text)
    safekeeping.save_copy(opened, copy)
    assert held(opened) == stored(copy) == (SAMPLED, "mine")
    assert not path.exists()


def test_a_deleted_library_can_be_saved_back_in_its_place(opened, path):
    note(opened, "mine")
    path.unlink()
    safekeeping.save_copy(opened, path)
    assert stored(path) == (SAMPLED, "mine")


def test_a_moved_library_gets_its_last_changes(opened, path, copy):
    note(opened, "mine")
    path.rename(copy)
    opened.close()
    assert stored(copy) == (SAMPLED, "mine")


def test_a_moved_library_that_is_in_use_again_is_left_alone(opened, path, copy):
    note(opened, "mine")
    path.rename(copy)
    assert elsewhere(copy, "note('theirs')").wait() == 0
    opened.close()
    assert stored(copy) == (SAMPLED, "theirs")


def test_a_deleted_log_is_noticed(opened, path):
    note(opened, "mine")
    Path(f"{path}-wal").unlink()
    with pytest.raises(LibraryTrouble, match="lost its -wal"):
        note(opened, "lost")
    assert stored(path) == (SAMPLED, "mine")


@pytest.mark.parametrize(("put", "cause"), [(os.replace, "replaced"), (copy_in_place, "overwritten")])
@pytest.mark.parametrize("edited", [True, False])
@pytest.mark.parametrize("noticed", [True, False])
@pytest.mark.parametrize("samples", [1, 4])
def test_a_library_that_is_copied_over_is_rescued_and_spares_the_newcomer(
    library_path, tmp_path, copy, put, cause, edited, noticed, samples
):
    other = make(tmp_path / "other.sqlite", "theirs", samples)
    theirs = other.read_bytes()
    with closing(Library(make(library_path, "mine", 2))) as library:
        if edited:
            note(library, "mine, edited")
        mine = held(library)
        put(other, library_path)
        if noticed:
            with pytest.raises(LibraryTrouble, match=f"{cause}.*save a copy"):
                note(library, "lost")
            safekeeping.save_copy(library, copy)
            assert stored(copy) == mine
    assert library_path.read_bytes() == theirs
    assert stored(library_path) == (SAMPLED * samples, "theirs")
    (rescued,) = safekeeping.listing(library_path)
    assert (rescued.reason, stored(rescued.path)) == ("rescued", mine)


@pytest.mark.parametrize("relative", ["backup", "earlier self", "copy edited elsewhere", "text", "nothing"])
def test_copying_over_is_noticed_whatever_is_copied(path, copy, relative):
    copy_in_place(path, copy)
    make(path, "second", samples=0)
    with closing(Library(path)) as library:
        if relative == "backup":
            safekeeping.save_copy(library, copy)
        elif relative == "copy edited elsewhere":
            make(make(copy, "one", samples=0), "two", samples=0)
        elif relative != "earlier self":
            copy.write_text("Dear diary" * 99 if relative == "text" else "")
        for text in "abc":
            note(library, text)
        copy_in_place(copy, path)
        with pytest.raises(LibraryTrouble, match="overwritten"):
            note(library, "lost")
        assert held(library) == (SAMPLED, "c")
    assert path.read_bytes() == copy.read_bytes()


def test_contents_that_are_gone_are_said_to_be(opened, path, copy):
    note(opened, "mine")
    assert elsewhere(path, "note('theirs')").wait() == 0  # which empties this process's cache
    copy.write_text("Dear diary" * 99)
    copy_in_place(copy, path)
    with pytest.raises(LibraryTrouble, match=r"gone from the disk.*restore a backup"):
        safekeeping.save_copy(opened, Path("rescue.sqlite"))
    assert (opened.roster(), Path("rescue.sqlite").exists()) == ([], False)
    opened.close()
    assert path.read_bytes() == copy.read_bytes()


def test_other_processes_raise_no_false_alarm(opened, path):
    safekeeping.back_up(path)
    script = """
backup = safekeeping.listing(path)[-1].path
for turn in range(60):
    note(str(turn) * 2000)
    library.file.pragma(f"wal_checkpoint({('PASSIVE', 'TRUNCATE', 'RESTART')[turn % 3]})")
    if turn % 10 == 0:
        safekeeping.restore(path, backup)
        library.file.pragma("wal_checkpoint(TRUNCATE)")
"""
    child, turn = elsewhere(path, script), 0
    while child.poll() is None:
        turn += 1
        opened.file.check()
        if turn % 500 == 0:
            note(opened, str(turn))
    os.utime(path)
    note(opened, "last")
    assert (child.returncode, stored(path)) == (0, (SAMPLED, "last"))


def test_a_library_copied_with_its_log_raises_no_false_alarm(opened, path, copy):
    note(opened, "logged")
    for ending in ("", "-wal"):
        copy_in_place(f"{path}{ending}", f"{copy}{ending}")
    with closing(Library(copy)) as library:
        library.file.pragma("wal_checkpoint(TRUNCATE)")
        note(library, "more")
    assert stored(copy) == (SAMPLED, "more")


def test_closing_leaves_one_file(opened, path):
    note(opened, "mine")
    opened.close()
    assert list(path.parent.iterdir()) == [path]


def test_a_linked_library_gives_whole_copies(path, tmp_path, copy):
    link = tmp_path / "link.sqlite"
    link.symlink_to(path)
    with closing(Library(link)) as library:
        note(library, "second")
        safekeeping.back_up(link)
        safekeeping.save_copy(library, copy)
        note(library, "third")
        safekeeping.restore(link, copy)
        assert held(library) == stored(copy) == (SAMPLED, "second")
    assert [stored(each.path) for each in safekeeping.listing(link)] == [(SAMPLED, "third"), (SAMPLED, "second")]
    path.write_text("Dear diary" * 99)
    safekeeping.restore(link, copy)
    assert (link.is_symlink(), stored(path)) == (True, (SAMPLED, "second"))


@pytest.mark.parametrize("crashed", [False, True])
def test_a_full_disk_opens_for_reading_and_works_again_with_room(path, crashed):
    elsewhere(path, "note('last')\nimport os; os._exit(0)" if crashed else "note('last')").wait()
    with full_disk():
        library = Library(path)
        assert held(library) == (SAMPLED, "last")
        with pytest.raises(LibraryTrouble, match="disk is full"):
            note(library, "refused")
    with closing(library):
        note(library, "kept")
    assert stored(path) == (SAMPLED, "kept")


def test_a_new_library_on_a_full_disk_names_the_cause(library_path):
    with full_disk(), pytest.raises(LibraryTrouble, match="disk is full"):
        Library(library_path)


@pytest.mark.parametrize("room", [0, 40_000])
@pytest.mark.parametrize("damaged", [False, True])
def test_a_restore_on_a_full_disk_moves_nothing(path, damaged, room):
    safekeeping.back_up(path)
    (backup,) = safekeeping.listing(path)
    if damaged:
        path.write_text("Dear diary" * 99)
    before = path.read_bytes()
    with full_disk(room), pytest.raises(LibraryTrouble, match="disk is full"):
        safekeeping.restore(path, backup.path)
    assert path.read_bytes() == before
    assert [*path.parent.rglob("*set-aside*"), *path.parent.rglob("*partial*")] == []


def test_a_missing_library_is_restored(path):
    safekeeping.back_up(path)
    path.unlink()
    assert "back in place" in safekeeping.restore(path, safekeeping.listing(path)[0].path)
    assert stored(path) == (SAMPLED, "first")


def mark_rows(file):
    assert file.connection.connection.driver_connection.in_transaction
    with file.reading():
        file.connection.exec_driver_sql("INSERT INTO preference (id, value) VALUES ('upgraded', 'yes')")


def is_marked(file):
    return file.connection.exec_driver_sql("SELECT value FROM preference WHERE id = 'upgraded'").scalar() == "yes"


@pytest.mark.parametrize("revision", REVISIONS[:-1])
def test_an_old_read_only_library_is_upgraded_in_memory(copy, unwritable, revision):
    shutil.copy(SAMPLES / f"library-{revision}.sqlite", copy)
    before = copy.read_bytes()
    with closing(LibraryFile(copy, upgrade_rows=mark_rows)) as file:
        assert (file.read_only, is_marked(file)) == (True, True)
    with closing(Library(copy)) as library:
        assert "Dog Boy" in [each.name for each in library.roster()]
        with pytest.raises(LibraryTrouble, match="read-only"):
            note(library, "refused")
    assert (copy.read_bytes(), list(copy.parent.iterdir())) == (before, [copy])


@pytest.mark.parametrize("room", [0, 33_000])
def test_an_old_library_on_a_full_disk_is_upgraded_in_memory_until_there_is_room(copy, room):
    shutil.copy(SAMPLES / "library-0001.sqlite", copy)
    with full_disk(room):
        file = LibraryFile(copy, upgrade_rows=mark_rows)
        assert is_marked(file)
        assert "disk is full" in str(file.trouble)
    with closing(file), file.writing():
        assert (is_marked(file), file.trouble) == (True, None)
    assert backups.listing(copy)[0].reason == "before-upgrade"


def test_reading_holds_one_state_and_nests(opened, path):
    with closing(Library(path)) as other, opened.file.reading():
        assert held(opened) == (SAMPLED, "first")
        with opened.file.reading():
            note(other, "second")
        assert held(opened) == (SAMPLED, "first")
    assert held(opened) == (SAMPLED, "second")


def test_a_copy_is_not_saved_over_a_library_with_a_log(opened, copy):
    with closing(Library(make(copy, "theirs"))) as other:
        note(other, "still theirs")
        for target in (copy, Path(f"{copy}-wal")):
            with pytest.raises(Refused, match="is open"):
                safekeeping.save_copy(opened, target)
    assert stored(copy) == (SAMPLED, "still theirs")
    safekeeping.save_copy(opened, copy)
    assert stored(copy) == (SAMPLED, "first")


def test_a_restore_gives_up_on_a_held_lock(opened, path, monkeypatch):
    monkeypatch.setattr(snapshots, "PATIENCE", 0.05)
    safekeeping.back_up(path)
    note(opened, "second")
    with opened.file.writing(), pytest.raises(LibraryTrouble, match="kept busy"):
        safekeeping.restore(path, safekeeping.listing(path)[0].path)
    assert (held(opened), len(safekeeping.listing(path))) == ((SAMPLED, "second"), 1)


def test_a_read_only_opening_sees_what_others_write(path, unwritable):
    with closing(Library(path)) as library:
        assert held(library) == (SAMPLED, "first")
        for text, ending in (("closed", ""), ("logged", "import os; os._exit(0)")):
            assert elsewhere(path, f"note({text!r})\n{ending}").wait() == 0
            assert library.changed_outside()
            assert held(library) == (SAMPLED, text)


def test_an_opening_that_asked_only_to_read_never_writes(path):
    with closing(LibraryFile(path, read_only=True)) as file, pytest.raises(Trouble, match="read-only"), file.writing():
        pass


@pytest.mark.parametrize("permissions", [0o600, 0o640])
def test_permissions_are_kept(path, copy, permissions):
    path.chmod(permissions)
    with closing(Library(path)) as library:
        safekeeping.back_up(path)
        safekeeping.save_copy(library, copy)
        safekeeping.restore(path, copy)
    path.write_text("Dear diary" * 99)
    safekeeping.restore(path, copy)
    export = Path("export.json")
    export.touch()
    export.chmod(permissions)
    files.write(export, "{}")
    made = [path, copy, export, *(each.path for each in safekeeping.listing(path))]
    assert [mode(each) for each in made] == [permissions] * 5


def test_a_file_is_flushed_before_its_rename_and_the_folder_after(opened, copy, monkeypatch):
    flushed = []
    monkeypatch.setattr(disk, "_sync", lambda fd: flushed.append((stat.S_ISDIR(os.fstat(fd).st_mode), copy.exists())))
    files.write(copy, "text")
    copy.unlink()
    safekeeping.save_copy(opened, copy)
    assert flushed == [(False, False), (True, True)] * 2


def test_macos_is_asked_for_a_full_flush(opened, monkeypatch):
    import fcntl

    asked = []
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        patch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
        patch.setattr(fcntl, "fcntl", lambda descriptor, command: asked.append(command))
        files.write(Path("export.json"), "{}")
    assert (asked, opened.file.pragma("fullfsync")) == ([51, 51], 1)


def test_the_daily_backup_waits_for_the_first_work(library):
    safekeeping.back_up_if_due(library.path.with_name("missing.sqlite"))
    safekeeping.back_up_if_due(library.path)
    sharing.add_sample(library, CAR_WARS)
    note(library, "first")
    safekeeping.back_up_if_due(library.path)
    assert [stored(each.path) for each in safekeeping.listing(library.path)] == [(SAMPLED, "first")]


def test_a_backup_is_one_plain_file(opened, path):
    safekeeping.back_up(path)
    (backup,) = backups.folder(path).iterdir()
    with closing(sqlite3.connect(backup)) as database:
        assert database.execute("PRAGMA journal_mode").fetchone() == ("delete",)
