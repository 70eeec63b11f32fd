"""A Twilight: 2000 campaign's day, which changes the diary and the whole party together."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

from haversack.library.fights import record_roll
from haversack.library.library import Campaign, Library
from haversack.rules.chance.throws import NarratedDice
from haversack.rules.games.twilight.day import DIARY, WILD_FOOD, Day, Diary
from haversack.rules.games.twilight.model import RefereeRules, Soldier, TwilightItem


def diary(library: Library, campaign: Campaign) -> tuple[str | None, Diary]:
    """The diary and its record's id, which it hasn't until something is written in it."""
    return next(iter(library.records(campaign, DIARY).items()), (None, Diary()))


def party(library: Library, campaign: Campaign) -> list[Soldier]:
    return cast(list[Soldier], list(library.characters(campaign.id).values()))


@contextmanager
def changing_day(
    library: Library, campaign: Campaign, label: str, dice: NarratedDice | None = None, neutral: str = ""
) -> Iterator[Day]:
    """One action. Whatever `dice` throws inside it goes in the dice record too."""
    with library.action(label):
        record_id, before = diary(library, campaign)
        soldiers = {soldier.id: soldier for soldier in party(library, campaign)}
        food = cast(TwilightItem, library.catalog(campaign).find(WILD_FOOD))
        day = Day(before, soldiers, food, cast(RefereeRules, campaign.settings))
        yield day
        for character_id, soldier in day.party.items():
            if soldier != soldiers[character_id]:
                library.put_character(campaign, soldier)
        library.put_record(campaign, DIARY, day.diary, record_id)
        if dice:
            record_roll(library, campaign, dice, neutral)
