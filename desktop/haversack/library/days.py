"""A Twilight: 2000 campaign's day, which changes the diary and the whole party together."""

from collections.abc import Iterator
from contextlib import contextmanager

from haversack.library.fights import record_roll
from haversack.library.library import Campaign, Library
from haversack.rules.chance.throws import NarratedDice
from haversack.rules.games.twilight.day import WILD_FOOD, Day, Diary


def diary(library: Library, campaign: Campaign) -> tuple[str | None, Diary]:
    """The diary and its record's id, which it hasn't until something is written in it."""
    return next(iter(library.records(campaign, "diary").items()), (None, Diary()))


@contextmanager
def changing_day(
    library: Library, campaign: Campaign, label: str, dice: NarratedDice | None = None, neutral: str = ""
) -> Iterator[Day]:
    """One action. Whatever `dice` throws inside it goes in the dice record too."""
    with library.action(label):
        record_id, before = diary(library, campaign)
        party = library.characters(campaign.id)
        day = Day(before, party, library.catalog(campaign).find(WILD_FOOD), campaign.settings)
        yield day
        for character_id, soldier in day.party.items():
            if soldier != party[character_id]:
                library.put_character(campaign, character_id, soldier)
        library.put_record(campaign, "diary", day.diary, record_id)
        if dice:
            record_roll(library, campaign, dice, neutral)
