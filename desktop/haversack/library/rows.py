"""How values are laid out in rows."""

import secrets
import time
from itertools import count

from msgspec.structs import replace

from haversack.exchange.upgrades.chain import VERSION
from haversack.rules.characters.character import Character
from haversack.rules.characters.ledger import Ledger
from haversack.rules.values import codec
from haversack_db.store import Row

PAGE = 100  # ledger lines in a row
_made = count()


def new_key() -> str:
    """A row's id. It sorts by time of making and is never used again, so undo can always bring a row back."""
    return f"{time.time_ns():016x}{next(_made) % 65536:04x}{secrets.token_hex(4)}"


def document_of(value: object) -> Row:
    return {"document": codec.encode(value), "version": VERSION}


def character_row(campaign_id: str, character: Character) -> Row:
    """Without the ledger and the portrait, which have rows of their own."""
    own = document_of(replace(character, id="", ledger=Ledger(), portrait=None))
    listed = {"campaign_id": campaign_id, "name": character.name, "player": character.player}
    return {**listed, **own, "stamp": secrets.token_hex(8)}


def ledger_rows(character_id: str, ledger: Ledger, before: Ledger) -> dict[str, Row | None]:
    """The pages that differ from those of `before`."""
    rows: dict[str, Row | None] = {}
    for start in range(0, max(len(ledger.lines), len(before.lines)), PAGE):
        lines = ledger.lines[start : start + PAGE]
        if lines != before.lines[start : start + PAGE]:
            page = {"character_id": character_id, **document_of(Ledger(lines=lines))} if lines else None
            rows[f"{character_id}:{start // PAGE:05}"] = page
    return rows
