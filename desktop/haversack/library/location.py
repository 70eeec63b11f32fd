"""Where the library is. Asking needs no database."""

import os
from pathlib import Path

from platformdirs import user_data_path


def library_path(given: str | None = None) -> Path:
    chosen = given or os.environ.get("HAVERSACK_LIBRARY")
    return Path(chosen).expanduser() if chosen else user_data_path("haversack", appauthor=False) / "library.sqlite"
