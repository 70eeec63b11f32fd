"""The character file. A person can type a short one; an export holds everything."""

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
from haversack.rules.gear.inventory import new_inventory
from haversack.rules.interface.game import Game
from haversack.rules.interface.validation import checked_character
from haversack.rules.values import codec
from haversack.rules.values.amounts import money
from haversack.rules.values.codec import Json
from haversack.rules.values.errors import Refused, about
from haversack.rules.values.ids import new_id

_READ_APART = ("haversack", "game", "money", "ledger", "gear", "loadouts", "active_loadout")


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


def read_character(data: Json, catalog: Catalog, settings: Settings) -> Character:
    game, version = game_of(data), data["haversack"]
    if "campaign" in data:
        raise Refused("It holds a campaign, not a character. Import it first.")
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


def character_data(game: Game, character: Character) -> dict[str, Json]:
    own = codec.as_data(replace(character, inventory=new_inventory(), ledger=Ledger(), portrait=None))
    del own["inventory"], own["ledger"]
    data = {"haversack": VERSION, "game": game.id, **own, "money": character.money}
    if character.ledger.lines:
        data["ledger"] = codec.as_data(character.ledger.lines)
    data |= inventory_data(character.inventory)
    if character.portrait:
        data["portrait"] = codec.as_data(character.portrait)
    return data
