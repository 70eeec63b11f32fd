"""The events of a Car Wars fight, and their words."""

from haversack.rules.chance.events import Phrase
from haversack.rules.values.amounts import counted


def _starts(who: str, task: str, item: str, seconds: int) -> str:
    return f"{who} starts {task} {item}: {counted(seconds, 'second')}, at a walk at most."


ORDER = Phrase("car-wars/order", "Order: {names}.")
NOBODY_STANDING = Phrase("car-wars/nobody-standing", "Order: nobody is standing.")
PASSES = Phrase("car-wars/passes", "{who} passes.")
STARTS = Phrase("car-wars/starts", _starts)
FINISHES = Phrase("car-wars/finishes", "{who} has finished {task} {item}.")
RELOADS = Phrase("car-wars/reloads", "{who} reloads {gun}.")
RELOADS_WITH = Phrase("car-wars/reloads-with", "{who} reloads {gun} with {ammunition}.")

ATTACKS = Phrase("car-wars/attacks", "{who} attacks {target} with {weapon}.")
ATTACKS_AT_RANGE = Phrase("car-wars/attacks-at-range", "{who} attacks {target} with {weapon} at {inches}″.")
COLLIDES = Phrase("car-wars/collides", "{who} falls or collides at {speed} mph.")
HELD_OFF = Phrase("car-wars/held-off", "{who} is held off for this turn.")
LANDS_ON_ARMS = Phrase("car-wars/lands-on-arms", "The blow lands on the arms, where the shield can't help.")
LEAST_DAMAGE = Phrase("car-wars/least-damage", "That counts as {damage}.")
HALVED = Phrase("car-wars/halved", "Halved to {damage}.")
COVER_STRUCK = Phrase("car-wars/cover-struck", "The cover is struck for {damage}.")
FLAME_PASSES_COVER = Phrase("car-wars/flame-passes-cover", "Half of the flame, {damage}, reaches the target.")

THING_DAMAGED = Phrase("car-wars/thing-damaged", "{thing} takes {damage} DP.")
ARMOR_DAMAGED = Phrase("car-wars/armor-damaged", "{armor} loses {damage} DP and has {left} left.")
WOUNDED = Phrase("car-wars/wounded", "{who} takes {damage} DP and is {state}.")
WOUNDED_ON_ARMS = Phrase("car-wars/wounded-on-arms", "{who} takes {damage} DP on the arms and is {state}.")
UNHURT = Phrase("car-wars/unhurt", "{who} takes no damage.")
