"""Catalogs, sample campaigns, fonts and icons."""

from pathlib import Path

FOLDER = Path(__file__).parent
# A build copies the manual in. In a checkout it is the docs folder itself.
MANUAL = FOLDER / "manual" if (FOLDER / "manual").is_dir() else FOLDER.parent.parent / "docs"
