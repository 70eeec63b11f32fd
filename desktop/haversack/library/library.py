"""Campaigns, characters, catalogs and records, read from and written to one library file."""

import secrets
import time
from collections.abc import Callable
from datetime import date
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from haversack.library import built_in
from haversack.library.errors import LibraryTrouble, storage_errors
from haversack.library.history import History
from haversack.rules.characters.character import Character
from haversack.rules.games.registry import game_named
from haversack.rules.gear.catalog import Catalog
from haversack.rules.interface.game import AnyGame
from haversack.rules.values import codec
from haversack.rules.values.errors import Refused
from haversack.rules.values.fields import checked
from haversack.rules.values.names import fold, match, quote
from haversack_db.store import Row, Write

AnyCharacter = Character[Any]
_made = count()


class Campaign(NamedTuple):
    id: str
    name: str
    game: AnyGame
    settings: Any


class Listing(NamedTuple):
    id: str
    campaign_id: str
    name: str
    player: str


def new_id() -> str:
    """Sorts by time of making, and is never used again, so undo can always bring a row back under its own id."""
    return f"{time.time_ns():016x}{next(_made) % 65536:04x}{secrets.token_hex(4)}"


class Library(History):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.path = path
        self._catalogs: dict[str, tuple[object, Catalog[Any]]] = {}
        self._roster: tuple[int, list[Listing]] = (-1, [])
        self.known_items: dict[tuple[str, str], Any] = {}  # by game and document, so that each is decoded once
        self._characters: dict[str, tuple[str, AnyCharacter]] = {}

    def close(self) -> None:
        self.file.close()

    def decoded(self, row: Row, kind: Any) -> Any:
        try:
            return codec.decode(row["document"], kind)
        except Refused as refusal:
            raise LibraryTrouble(
                f"The library {self.path} has a damaged entry {quote(row.get('name', row['id']))} ({refusal}) "
                "Restore a backup."
            ) from None

    def _one(self, table: str, key: str, *columns: str) -> Row:
        rows = self.rows(table, *columns, id=key)
        if not rows:
            raise Refused(f"That {table} is no longer in the library.")
        return rows[0]

    def _campaign(self, row: Row) -> Campaign:
        game = game_named(row["game"])
        return Campaign(row["id"], row["name"], game, self.decoded(row, game.settings_type))

    def campaigns(self) -> list[Campaign]:
        return sorted(map(self._campaign, self.rows("campaign")), key=lambda campaign: fold(campaign.name))

    def campaign(self, campaign_id: str) -> Campaign:
        return self._campaign(self._one("campaign", campaign_id))

    def campaign_of(self, character_id: str) -> Campaign:
        return self.campaign(self._one("character", character_id, "campaign_id")["campaign_id"])

    def roster(self, campaign_id: str | None = None) -> list[Listing]:
        if (edition := self.roster_edition()) != self._roster[0]:
            listings = (Listing(**row) for row in self.rows("character", *Listing._fields))
            self._roster = edition, sorted(listings, key=lambda listing: fold(listing.name))
        return [each for each in self._roster[1] if campaign_id in (None, each.campaign_id)]

    def character(self, character_id: str) -> Any:
        row = self._one("character", character_id)
        document, character = self._characters.get(character_id, ("", None))
        if character is None or document != row["document"]:
            character = self.decoded(row, self.campaign(row["campaign_id"]).game.character_type)
            self._characters[character_id] = (row["document"], character)
        portraits = self.rows("portrait", id=character_id)
        return replace(character, portrait=portraits[0]["image"]) if portraits else character

    def characters(self, campaign_id: str) -> dict[str, Any]:
        return {listing.id: self.character(listing.id) for listing in self.roster(campaign_id)}

    def put_character(self, campaign: Campaign, character_id: str, character: AnyCharacter) -> None:
        character = campaign.game.checked_character(checked(character), campaign.settings)
        before = self.rows("character", "name", id=character_id)
        if not before or before[0]["name"] != character.name:
            others = (each.name for each in self.roster(campaign.id) if each.id != character_id)
            if match(character.name, others):
                raise Refused(f"{campaign.name} already has a character named {quote(character.name)}.")
        today = date.today().isoformat()
        ledger = tuple(entry if entry.date else replace(entry, date=today) for entry in character.ledger)
        stored = replace(character, portrait=None, ledger=ledger)
        document = codec.encode(stored)
        row = {"campaign_id": campaign.id, "name": character.name, "player": character.player, "document": document}
        self.put("character", {character_id: row})
        self.put("portrait", {character_id: {"image": character.portrait} if character.portrait else None})
        self._characters[character_id] = (document, stored)

    def edit(self, character_id: str, label: str, change: Callable[[Any], Any], typing: bool = False) -> None:
        with self.action(label, typing):
            self.put_character(self.campaign_of(character_id), character_id, change(self.character(character_id)))

    def _item(self, game: AnyGame, row: Row) -> Any:
        key = (game.id, row["document"])
        if key not in self.known_items:
            self.known_items[key] = self.decoded(row, game.item_type)
        return self.known_items[key]

    def catalog(self, campaign: Campaign) -> Catalog[Any]:
        edition = (self.catalog_edition, campaign.settings)
        if campaign.id not in self._catalogs or self._catalogs[campaign.id][0] != edition:
            rows = self.rows("catalog_item", "id", "document", campaign_id=campaign.id)
            changes = {row["id"].partition(":")[2]: self._item(campaign.game, row) for row in rows}
            self._catalogs[campaign.id] = (edition, built_in.catalog(campaign.game, campaign.settings, changes))
        return self._catalogs[campaign.id][1]

    def record_names(self, campaign: Campaign, kind: str) -> dict[str, str]:
        return {row["id"]: row["name"] for row in self.rows("record", "id", "name", campaign_id=campaign.id, kind=kind)}

    def records(self, campaign: Campaign, kind: str) -> dict[str, Any]:
        rows = self.rows("record", campaign_id=campaign.id, kind=kind)
        return {row["id"]: self.decoded(row, campaign.game.record_types[kind]) for row in rows}

    def record(self, campaign: Campaign, record_id: str) -> Any:
        row = self._one("record", record_id)
        return self.decoded(row, campaign.game.record_types[row["kind"]])

    def put_record(self, campaign: Campaign, kind: str, value: object, record_id: str | None = None) -> str:
        record_id = record_id or new_id()
        name = getattr(value, "name", "")
        row = {"campaign_id": campaign.id, "kind": kind, "name": name, "document": codec.encode(value)}
        self.put("record", {record_id: row})
        return record_id

    def delete_record(self, record_id: str, label: str) -> None:
        with self.action(label):
            self.put("record", {record_id: None})

    def preferences(self) -> dict[str, str]:
        return {row["id"]: row["value"] for row in self.rows("preference")}

    def prefer(self, **values: str) -> None:
        """Not a step of undo."""
        if self.preferences().items() >= values.items():
            return
        with storage_errors(), self.file.writing():
            before = self.store.by_id("preference", list(values))
            self.store.apply(
                [
                    Write("preference", key, before.get(key), {"id": key, "value": value})
                    for key, value in values.items()
                ]
            )
