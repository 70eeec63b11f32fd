"""Making, changing and deleting campaigns and their characters."""

from typing import Any

from msgspec.structs import replace

from haversack.library.library import AnyCharacter, Campaign, Library, Listing, new_id
from haversack.rules.characters.character import Settings
from haversack.rules.gear import inventory
from haversack.rules.interface.game import AnyGame
from haversack.rules.values import codec
from haversack.rules.values.errors import Refused, about
from haversack.rules.values.fields import Text, checked
from haversack.rules.values.names import fold, listed, match, quote, unknown, unused


def save_campaign(
    library: Library, name: str, game: AnyGame, settings: Settings | None = None, campaign_id: str | None = None
) -> Campaign:
    with about("Campaign name"):
        name = Text("", required=True).checked(name)
    campaign = Campaign(campaign_id or new_id(), name, game, checked(settings or game.settings_type()))
    with library.action(f"Change the settings of {name}" if campaign_id else f"Create the campaign {name}"):
        if match(name, (each.name for each in library.campaigns() if each.id != campaign.id)):
            raise Refused(f"There is already a campaign named {quote(name)}.")
        library.put(
            "campaign", {campaign.id: {"name": name, "game": game.id, "document": codec.encode(campaign.settings)}}
        )
    return campaign


def named_campaign(library: Library, name: str) -> Campaign:
    campaigns = library.campaigns()
    for campaign in campaigns:
        if fold(campaign.name) == fold(name):
            return campaign
    raise unknown("campaign", name, (campaign.name for campaign in campaigns))


def find_default(library: Library, game: AnyGame) -> Campaign | None:
    """The campaign named after its game."""
    own = (each for each in library.campaigns() if each.game is game)
    return next((each for each in own if fold(each.name) in (fold(game.title), fold(f"{game.title} (2)"))), None)


def default_campaign(library: Library, game: AnyGame) -> Campaign:
    with library.action(f"Create the campaign {game.title}"):
        name = unused(game.title, (each.name for each in library.campaigns()))
        return find_default(library, game) or save_campaign(library, name, game)


def delete_campaign(library: Library, campaign: Campaign) -> None:
    with library.action(f"Delete the campaign {campaign.name}"):
        for listing in library.roster(campaign.id):
            delete_character(library, listing.id)
        for table in ("catalog_item", "record"):
            library.put(table, {row["id"]: None for row in library.rows(table, "id", campaign_id=campaign.id)})
        library.put("campaign", {campaign.id: None})


def add_character(library: Library, campaign: Campaign, character: AnyCharacter, verb: str = "Add") -> str:
    """A name that is taken gets a number; nobody is overwritten."""
    character_id = new_id()
    with library.action(f"{verb} {character.name}"):
        campaign = library.campaign(campaign.id)
        name = unused(character.name, (each.name for each in library.roster(campaign.id)))
        library.put_character(campaign, character_id, replace(character, name=name))
    return character_id


def duplicate_character(library: Library, character_id: str) -> str:
    return add_character(library, library.campaign_of(character_id), library.character(character_id), "Duplicate")


def delete_character(library: Library, character_id: str) -> None:
    name = "".join(row["name"] for row in library.rows("character", "name", id=character_id))
    with library.action(f"Delete {name}"):
        library.put("portrait", {character_id: None})
        library.put("character", {character_id: None})


def named_character(library: Library, name: str, campaign: Campaign | None = None) -> Listing:
    """With a campaign, its own characters come first."""
    roster = library.roster()
    found = [each for each in roster if fold(each.name) == fold(name)]
    found = [each for each in found if campaign and each.campaign_id == campaign.id] or found
    if not found:
        raise unknown("character file, or character in the library, named", name, (each.name for each in roster))
    if len(found) > 1:
        where = listed(quote(library.campaign(each.campaign_id).name) for each in found)
        raise Refused(f"There is a {quote(name)} in each of {where}. Choose one with --campaign.")
    return found[0]


def give(library: Library, giver_id: str, taker_id: str, gear_id: int, quantity: int) -> None:
    with library.action("Give") as action:
        campaign, theirs = library.campaign_of(giver_id), library.campaign_of(taker_id)
        if giver_id == taker_id or campaign.game is not theirs.game:
            raise Refused("Gear can be given only to another character of the same game.")
        before: tuple[Any, Any] = library.character(giver_id), library.character(taker_id)
        action.label = f"Give {before[0].owned(gear_id).name} to {before[1].name}"
        giver, taker = inventory.give(*before, gear_id, quantity, campaign.game.unit)
        library.put_character(campaign, giver_id, giver)
        library.put_character(theirs, taker_id, taker)
