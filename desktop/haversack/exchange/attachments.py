"""Character files that travel inside a sheet's PDF."""

import io
import logging
from collections.abc import Iterable
from pathlib import Path

from haversack.exchange import files
from haversack.rules.values.codec import Json
from haversack.rules.values.errors import Refused, about

MOST_FILES = 2000


def to_attach(documents: Iterable[Json]) -> dict[str, bytes]:
    """Character files by name. A number keeps them apart and in order, and one that is given twice is there once."""
    texts = {files.json_text(data): data["name"] for data in documents}
    numbers = (f"{nth:0{len(str(len(texts)))}} " if len(texts) > 1 else "" for nth in range(1, len(texts) + 1))
    return {next(numbers) + files.file_name(name, ".json"): text.encode() for text, name in texts.items()}


def is_pdf(content: bytes) -> bool:
    return content[:1024].lstrip().startswith(b"%PDF-")


def _attached(content: bytes) -> list[bytes]:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it would tell standard error of every flaw
    reader, found, size = PdfReader(io.BytesIO(content)), [], 0
    if reader.is_encrypted and not reader.decrypt(""):
        raise Refused("It is locked with a password. Ask for the character file itself.")
    for nth, each in enumerate(reader.attachment_list):
        size += len(data := each.content)
        if nth >= MOST_FILES or size > files.MOST_BYTES:
            raise Refused(
                f"What is attached to it is over the limit of {MOST_FILES} files or {files.MOST_BYTES // 2**20} MiB."
            )
        found += [data] if b'"haversack"' in data else []
    return found


def documents(content: bytes, ending: str = "") -> list[Json]:
    """What is in a character or campaign file, or in each of those attached to a PDF."""
    if not is_pdf(content) and ending.lower() != ".pdf":
        return [files.parse_json(files.as_text(content)[0])]
    try:
        attached = _attached(content)
    except Refused:
        raise
    except Exception:  # a damaged PDF can raise nearly anything
        raise Refused(
            "It is a PDF that is damaged, or too large to unpack. Ask for it again, or for the character file."
        ) from None
    if not attached:
        raise Refused("This PDF has no character attached. It may have been saved without one, or printed to a file.")
    with about("The character attached to it"):
        return [files.parse_json(files.as_text(each)[0]) for each in attached]


def read_documents(path: Path) -> list[Json]:
    with about(str(path)):
        return documents(files.read_bytes(path), path.suffix)
