"""The checks that stop a wrong stand-alone program from being built."""

import runpy
from importlib import metadata
from pathlib import Path
from types import SimpleNamespace

import msgspec
import pytest

contents = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[1] / "packaging" / "contents.py")))


@pytest.fixture
def built(tmp_path):
    folder = tmp_path / "built"
    contents.gather_licences([("msgspec", msgspec.__file__, "PYMODULE")], folder / "licences")
    (plugins := folder / "PySide6" / "plugins").mkdir(parents=True)
    for name in contents.NEEDED_PLUGINS:
        (plugins / f"lib{name}.so").touch()
    return folder


def test_each_fault_in_a_build_is_found(built):
    assert (built / "licences" / "packages" / f"msgspec-{metadata.version('msgspec')}" / "LICENSE").is_file()
    assert contents.faults_in(built, built / "licences") == []
    for name in ("libreadline.so.8", "libQt6Charts.so.6", "Comic-Bold.ttf"):
        (built / name).touch()
    (built / "licences" / "LGPL-3.txt").unlink()
    (built / "PySide6" / "plugins" / "libqjpeg.so").unlink()
    with (built / "large").open("wb") as file:
        file.truncate(contents.MOST_BYTES)
    faults = contents.faults_in(built, built / "licences")
    named = ("readline", "Charts", "qjpeg", "LGPL-3.txt", "Comic-licence", "must be under 150")
    assert all(word in fault for word, fault in zip(named, faults, strict=True))


def test_a_library_with_no_known_licence_stops_the_build(tmp_path):
    with pytest.raises(SystemExit, match=r"No licence is known for: .*libzstd"):
        contents.gather_licences([("libzstd.so.1", str(tmp_path / "libzstd.so.1"), "BINARY")], tmp_path / "licences")
