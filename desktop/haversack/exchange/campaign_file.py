"""A campaign in one file: settings, catalog changes and kits, and perhaps its characters and records."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from haversack.exchange.character_file import character_data, read_character, read_lineage
from haversack.exchange.file_shape import as_list, check_keys, game_of
from haversack.exchange.upgrades.chain import VERSION, upgraded, upgraded_records
from haversack.exchange.whole_records import read_record, record_data
from haversack.rules.characters.character import Character
from haversack.rules.characters.settings import Settings
from haversack.rules.characters.stores import Store
from haversack.rules.gear.catalog import Catalog
from haversack.rules.gear.item import Item
from haversack.rules.interface.game import Game
from haversack.rules.interface.records import WholeRecord
from haversack.rules.interface.validation import checked_record
from haversack.rules.merging.lineage import Lineage
from haversack.rules.values import codec
from haversack.rules.values.codec import Json
from haversack.rules.values.errors import Progress, Refused, about, quietly
from haversack.rules.values.fields import Text, checked
from haversack.rules.values.names import fold, one_of


class Bundle(NamedTuple):
    name: str
    game: Game
    settings: Settings
    items: Sequence[Item]
    characters: Mapping[str, Character]  # by the key that records know them by
    records: Sequence[WholeRecord]
    lineage: Lineage | None = None  # of its settings and gear
    lineages: Mapping[str, Lineage | None] = {}  # of its characters


def is_campaign(data: Json) -> bool:
    return isinstance(data, dict) and "campaign" in data


def campaign_data(bundle: Bundle) -> dict[str, Json]:
    return {
        "haversack": VERSION,
        "game": bundle.game.id,
        "campaign": bundle.name,
        "settings": bundle.settings,
        "catalog": bundle.items,
        "characters": {
            key: character_data(bundle.game, each, bundle.lineages.get(key)) for key, each in bundle.characters.items()
        },
        "records": [(record.kind.name, record_data(record)) for record in bundle.records],
    } | ({"history": bundle.lineage} if bundle.lineage else {})


def read_campaign(
    data: Json, make_catalog: Callable[[Game, Settings, Mapping[str, Item]], Catalog], progress: Progress = quietly
) -> Bundle:
    game, version = game_of(data), data["haversack"]

    def current(kind: str, document: Json) -> Json:
        return upgraded(kind, game.id, document, version)

    check_keys(data, ("haversack", "game", "campaign", "settings", "catalog", "characters", "records", "history"))
    with about("campaign"):
        name = Text("", required=True).checked(codec.convert(data["campaign"], str))
    with about("settings"):
        settings = checked(codec.convert(current("settings", data.get("settings", {})), game.settings_type))
    items = []
    for number, entry in enumerate(as_list(data.get("catalog", []), "catalog"), 1):
        with about(f"catalog, entry {number}"):
            items.append(game.checked_item(codec.convert(current("item", entry), game.item_type)))
    changes = {fold(item.name): item for item in items}
    if len(changes) < len(items):
        raise Refused("catalog: two items have the same name. Rename one.")
    catalog = make_catalog(game, settings, changes)
    characters, lineages = {}, {}
    with about("characters"):
        entries = codec.convert(data.get("characters", {}), dict[str, dict[str, Json]])
        for done, (key, entry) in enumerate(entries.items()):
            progress(done, len(entries))
            with about(str(entry.get("name", key))[:60]):
                entry = {"haversack": version, "game": game.id} | entry
                if game_of(entry) is not game:
                    raise Refused(f"game: this campaign is for {game.title}.")
                characters[key] = read_character(entry, catalog, settings)
                lineages[key] = read_lineage(entry)
    records = []
    with about("records"):
        for kind_name, entry in codec.convert(data.get("records", []), list[tuple[str, Json]]):
            kind = game.record_kinds[one_of("kind of record", kind_name, game.record_kinds)]
            for name_of_kind, document in upgraded_records(kind.name, game.id, entry, version):
                record = read_record(game.record_kinds[name_of_kind], document)
                records.append(record._replace(value=checked_record(game, record.value, settings)))
        stores = [record.value for record in records if isinstance(record.value, Store)]
        if len({each.id for each in stores}) < len(stores):
            raise Refused('two stores have the same "id".')
    return Bundle(name, game, settings, items, characters, records, read_lineage(data), lineages)
