"""The character file. A person can type a short one; an export holds everything."""

from collections import Counter
from fractions import Fraction

from msgspec.structs import replace

from haversack.exchange.file_shape import as_list, check_keys, game_of
from haversack.exchange.gear_entries import InventoryReader, inventory_data
from haversack.exchange.portraits import checked_portrait
from haversack.exchange.upgrades.chain import VERSION, upgraded
from haversack.rules.characters.character import Character
from haversack.rules.characters.ledger import Ledger, LedgerLine
from haversack.rules.characters.settings import Settings
from haversack.rules.gear.catalog import Catalog
from haversack.rules.gear.inventory import MOST_DEPTH, new_inventory
from haversack.rules.interface.game import Game
from haversack.rules.interface.validation import checked_character
from haversack.rules.merging.facts import fingerprint
from haversack.rules.merging.lineage import Lineage
from haversack.rules.values import codec
from haversack.rules.values.amounts import money
from haversack.rules.values.codec import Json
from haversack.rules.values.errors import Refused, about
from haversack.rules.values.ids import id_from, new_id

_READ_APART = ("haversack", "game", "money", "ledger", "gear", "loadouts", "active_loadout", "history")


def _ledger(data: Json) -> Ledger:
    with about("ledger"):
        lines = codec.convert(as_list(data.get("ledger", []), "ledger"), list[LedgerLine])
        ledger = Ledger(lines=tuple(line if line.id else replace(line, id=new_id()) for line in lines))
    if "money" not in data:
        return ledger
    with about("money"):
        balance = codec.convert(data["money"], Fraction)
        if balance == ledger.balance:
            return ledger
        if balance < 0:
            raise Refused("it can't be negative.")
        if ledger.lines:
            raise Refused(f"{money(balance)} isn't the sum of the ledger, {money(ledger.balance)}. Remove one of them.")
        return ledger.plus(balance, "Money in hand")


def read_lineage(data: Json) -> Lineage | None:
    with about("history"):
        return codec.convert(data["history"], Lineage) if "history" in data else None


def _with_ids(entries: Json, seed: str, seen: Counter[str], depth: int = 0) -> Json:
    if not isinstance(entries, list) or depth > MOST_DEPTH:
        return entries
    found = []
    for entry in entries:
        if isinstance(entry, dict):
            entry = entry | {
                key: _with_ids(entry[key], seed, seen, depth + 1) for key in ("contents", "wanted") if key in entry
            }
            if "id" not in entry:
                name = str(entry.get("item") or entry.get("what") or entry.get("name"))
                seen[name] += 1
                entry["id"] = id_from(fingerprint((seed, name, seen[name])))
        found.append(entry)
    return found


def _as_edited(data: Json) -> Json:
    """An export that a person may have added to. What they added gets the same ids each time that it is read."""
    if not (lineage := read_lineage(data)):
        return data
    seen, lines = Counter[str](), as_list(data.get("ledger", []), "ledger")
    found = data | {
        key: _with_ids(data[key], lineage.version, seen)
        for key in ("gear", "ledger", "points", "loadouts")
        if key in data
    }
    exported = [each for each in lines if isinstance(each, dict) and "id" in each]
    if len(exported) < len(lines) and "money" in data:
        with about("money"):
            balance = codec.convert(data["money"], Fraction)
        if balance == _ledger({"ledger": exported}).balance:  # they have added lines, and left the sum as it was
            del found["money"]
    return found


def read_character(data: Json, catalog: Catalog, settings: Settings) -> Character:
    game, version = game_of(data), data["haversack"]
    if "campaign" in data:
        raise Refused("It holds a campaign, not a character. Import it first.")
    data = _as_edited(data)
    own = upgraded("character", game.id, {key: data[key] for key in data if key not in _READ_APART}, version)
    own_keys = (key for key in game.character_type.__struct_fields__ if key != "inventory")
    check_keys([key for key in own if key != "inventory" or key in data], (*_READ_APART, *own_keys))
    character = replace(
        codec.convert(own, game.character_type),
        inventory=InventoryReader(game, catalog, settings, version).read(data),
        ledger=_ledger(data),
    )
    if character.portrait is not None:
        character = replace(character, portrait=checked_portrait(character.portrait))
    return checked_character(game, character, settings)


def character_data(game: Game, character: Character, lineage: Lineage | None = None) -> dict[str, Json]:
    own = codec.as_data(replace(character, inventory=new_inventory(), ledger=Ledger(), portrait=None))
    del own["inventory"], own["ledger"]
    data = {"haversack": VERSION, "game": game.id, **own, "money": character.money}
    if character.ledger.lines:
        data["ledger"] = codec.as_data(character.ledger.lines)
    data |= inventory_data(character.inventory)
    if character.portrait:
        data["portrait"] = codec.as_data(character.portrait)
    if lineage:
        data["history"] = codec.as_data(lineage)
    return data
