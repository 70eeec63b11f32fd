"""Catalogs, sample campaigns, fonts and icons."""

from pathlib import Path

FOLDER = Path(__file__).parent
