# PyInstaller's recipe for a folder that needs no Python. packaging/build.py runs it.
from pathlib import Path

root = Path(SPECPATH).parent
resources = root / "resources" / "haversack_resources"
# Games, commands and tabs are imported by name, and Alembic reads its migrations as files.
modules = [
    ".".join(path.relative_to(root / "desktop").with_suffix("").parts).removesuffix(".__init__")
    for path in (root / "desktop" / "haversack").rglob("*.py")
]
data = [(str(resources / name), f"haversack_resources/{name}") for name in ("catalogs", "fonts", "formats", "icons", "samples")]
data += [(str(root / "db" / "haversack_db" / "migrations"), "haversack_db/migrations"), (str(root / "LICENSE"), ".")]
data += [(str(root / "docs"), "haversack_resources/manual")]

analysis = Analysis(
    [str(root / "desktop" / "haversack" / "__main__.py")],
    pathex=[str(root / folder) for folder in ("desktop", "db", "resources")],
    datas=data,
    hiddenimports=[*modules, "qtawesome"],
    excludes=["tkinter", "mypy", "pytest", "hypothesis", "setuptools", "pygments", "rich"],
)
program = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    exclude_binaries=True,
    name="haversack",
    icon=str(resources / "icons" / "haversack.png"),
    hide_console="hide-early",
)
COLLECT(program, analysis.binaries, analysis.datas, name="haversack")
