"""Whole campaigns into and out of the library, the samples among them."""

from contextlib import suppress

from haversack.exchange import files
from haversack.exchange.campaign_file import Bundle, read_campaign
from haversack.exchange.whole_records import read_record, record_data
from haversack.library import built_in, logs, merging, versions
from haversack.library.campaigns import add_characters, save_campaign
from haversack.library.catalogs import put_items
from haversack.library.errors import LibraryTrouble
from haversack.library.library import Campaign, Library
from haversack.rules.interface.game import Game
from haversack.rules.merging.facts import facts_of
from haversack.rules.values.codec import Json
from haversack.rules.values.errors import Progress, quietly
from haversack.rules.values.names import unused
from haversack_resources import FOLDER


def bundle(library: Library, campaign: Campaign, whole: bool) -> Bundle:
    """Everything, or only the settings, catalog, kits and careers that players need."""
    kinds = campaign.game.record_kinds.values() if whole else [campaign.game.kit_records, *campaign.game.book_records]
    return Bundle(
        campaign.name,
        campaign.game,
        campaign.settings,
        list(library.catalog(campaign).changes.values()),
        library.characters(campaign.id) if whole else {},
        [record for kind in kinds for record in logs.whole_records(library, campaign, kind)],
    )


def exported(library: Library, campaign: Campaign, whole: bool) -> Bundle:
    """With the histories that let it be merged later."""
    shared = bundle(library, campaign, whole)
    with suppress(LibraryTrouble), library.action(""):  # in one transaction, if the library can be written
        for key, each in shared.characters.items():
            versions.keep(library, key, facts_of(each), "Exported")
    lineages = {key: versions.going_out(library, key, facts_of(each)) for key, each in shared.characters.items()}
    return shared._replace(
        lineage=versions.going_out(library, campaign.id, merging.bundle_facts(shared)), lineages=lineages
    )


def read_bundle(data: Json, progress: Progress = quietly) -> Bundle:
    return read_campaign(data, built_in.catalog, progress)


def add_bundle(library: Library, shared: Bundle, progress: Progress = quietly) -> Campaign:
    """Always as a new campaign. A name that is taken gets a number."""
    with library.action(f"Add the campaign {shared.name}"):
        name = unused(shared.name, library.campaign_names().values())
        campaign = save_campaign(library, name, shared.game, shared.settings)
        put_items(library, campaign, shared.items, "")
        added = add_characters(library, campaign, list(shared.characters.values()), "", progress)
        ids = dict(zip(shared.characters, added, strict=True))
        for record in shared.records:
            logs.put_whole_record(library, campaign, read_record(record.kind, _relinked(record_data(record), ids)))
        merging.begin_history(library, campaign.id, shared.lineage, merging.bundle_facts(shared))
        for key, lineage in shared.lineages.items():
            if lineage:
                merging.begin_history(library, ids[key], lineage, facts_of(shared.characters[key]))
    return campaign


def _relinked(data: Json, ids: dict[str, str]) -> Json:
    """Records point at characters with the key "saved_as"."""
    if isinstance(data, list):
        return [_relinked(each, ids) for each in data]
    if isinstance(data, dict):
        return {
            key: ids.get(value, "") if key == "saved_as" and isinstance(value, str) else _relinked(value, ids)
            for key, value in data.items()
        }
    return data


def add_sample(library: Library, game: Game) -> Campaign:
    return add_bundle(library, read_bundle(files.read_json(FOLDER / "samples" / f"{game.id}.json")))
