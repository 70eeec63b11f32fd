"""A campaign in one file: settings, catalog changes and kits, and perhaps its characters and records."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from haversack.exchange.character_file import VERSION, as_list, character_data, check_keys, game_of, read_character
from haversack.rules.characters.character import Character, Settings
from haversack.rules.gear.catalog import Catalog
from haversack.rules.gear.item import Item
from haversack.rules.interface.game import AnyGame
from haversack.rules.interface.validation import check_record
from haversack.rules.values import codec
from haversack.rules.values.errors import Refused, about
from haversack.rules.values.fields import Text, checked
from haversack.rules.values.names import fold, one_of


class Bundle(NamedTuple):
    name: str
    game: AnyGame
    settings: Settings
    items: Sequence[Item]
    characters: Mapping[str, Character[Any]]  # by the key that records know them by
    records: Sequence[tuple[str, Any]]


def is_campaign(data: Any) -> bool:
    return isinstance(data, dict) and "campaign" in data


def campaign_data(bundle: Bundle) -> dict[str, Any]:
    return {
        "haversack": VERSION,
        "game": bundle.game.id,
        "campaign": bundle.name,
        "settings": bundle.settings,
        "catalog": bundle.items,
        "characters": {key: character_data(bundle.game, each) for key, each in bundle.characters.items()},
        "records": bundle.records,
    }


def read_campaign(data: Any, make_catalog: Callable[[AnyGame, Settings, Mapping[str, Item]], Catalog[Any]]) -> Bundle:
    game = game_of(data)
    check_keys(data, ("haversack", "game", "campaign", "settings", "catalog", "characters", "records"))
    with about("campaign"):
        name = Text("", required=True).checked(codec.convert(data["campaign"], str))
    with about("settings"):
        settings = checked(codec.convert(data.get("settings", {}), game.settings_type))
    items = []
    for number, entry in enumerate(as_list(data.get("catalog", []), "catalog"), 1):
        with about(f"catalog, entry {number}"):
            items.append(game.checked_item(codec.convert(entry, game.item_type)))
    changes = {fold(item.name): item for item in items}
    if len(changes) < len(items):
        raise Refused("catalog: two items have the same name. Rename one.")
    catalog = make_catalog(game, settings, changes)
    characters = {}
    with about("characters"):
        for key, entry in codec.convert(data.get("characters", {}), dict[str, dict[str, Any]]).items():
            with about(str(entry.get("name", key))[:60]):
                entry = {"haversack": VERSION, "game": game.id} | entry
                if game_of(entry) is not game:
                    raise Refused(f"game: this campaign is for {game.title}.")
                characters[key] = read_character(entry, catalog, settings)
    records = []
    with about("records"):
        for kind, entry in codec.convert(data.get("records", []), list[tuple[str, Any]]):
            kind = one_of("kind of record", kind, game.record_types)
            records.append((kind, check_record(game, codec.convert(entry, game.record_types[kind]), settings)))
    return Bundle(name, game, settings, items, characters, records)
