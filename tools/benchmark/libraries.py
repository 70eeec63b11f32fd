"""The libraries that are measured. Everything is in one campaign, which is the slowest way to hold it."""

import random
from contextlib import closing
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from haversack.library import campaigns, catalogs, sharing
from haversack.library.library import Library
from haversack.rules.characters import trade
from tests.cast import CAR_WARS

WORDS = ("Steel", "Folding", "Heavy", "Pocket", "Field", "Lamp", "Rope", "Saw", "Radio", "Tarp", "Flask", "Winch")


class Size(NamedTuple):
    characters: int
    items: int


USUAL, LARGE = Size(20, 1300), Size(200, 13_000)


def items(count):
    chance = random.Random(1)
    return [
        CAR_WARS.item_type(
            name=f"{chance.choice(WORDS[:5])} {chance.choice(WORDS[5:])} {number}",
            category=f"Aisle {number % 20}",
            cost=Fraction(chance.randrange(1, 50_000), 100),
            weight=Fraction(chance.randrange(1, 300), 10),
            tech_level=chance.randrange(9),
        )
        for number in range(count)
    ]


def build(path, size):
    with closing(Library(path)) as library, library.action("Build"):
        campaign = sharing.add_sample(library, CAR_WARS)
        samples = list(library.characters(campaign.id).values())
        catalogs.put_items(library, campaign, items(size.items), "")
        for number in range(size.characters - len(samples)):
            campaigns.add_character(library, campaign, replace(samples[number % len(samples)], name=f"Extra {number}"))
        shopper = campaigns.named_character(library, "Dog Boy").id
        library.edit(shopper, "", lambda character: trade.add_to_ledger(character, Fraction(10**6), "Windfall"))
        library.put("preference", {"open": {"value": shopper}})
    return path
