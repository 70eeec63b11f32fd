"""The events of a Twilight: 2000 fight, and their words."""

from haversack.rules.chance.events import Phrase
from haversack.rules.values.amounts import counted


def _fires(who: str, target: str, gun: str, bursts: int, shots: int, metres: str) -> str:
    what = counted(bursts, "burst") if bursts else counted(shots, "shot")
    return f"{who} fires {what} from {gun} at {target}, {metres} m away."


def _armor_stops(dice: int, bruising: int) -> str:
    return f"Armor stops {counted(dice, 'die', 'dice')}, leaving {bruising} of bruising."


def stun_ending(stun: int, lasting: int) -> str:
    leaves = f"{lasting} on the head, chest, abdomen and each arm" if lasting else "no real damage"
    return f"{stun} stun clears, and leaves {leaves}"


AIMS = Phrase("twilight/aims", "{who} aims.")
LOSES_AIM = Phrase("twilight/loses-aim", "{who} loses the aim.")
READIES = Phrase("twilight/readies", "{who} readies {gun}.")
RELOADS = Phrase("twilight/reloads", "{who} reloads {gun}.")
WAITS = Phrase("twilight/waits", "{who} waits.")
ACTS_OTHERWISE = Phrase("twilight/acts-otherwise", "{who} takes another action.")
RULED_OUT = Phrase("twilight/ruled-out", "{who} is out of action.")
RULED_IN = Phrase("twilight/ruled-in", "{who} is back in action.")

FIRES = Phrase("twilight/fires", _fires)
ARMOR_STOPS = Phrase("twilight/armor-stops", _armor_stops)
DOUBLED = Phrase("twilight/doubled", "Doubled to {damage}.")
WOUNDED = Phrase("twilight/wounded", "{who} takes {damage} to the {location}, {total} in all: {level}.")
GROWS = Phrase("twilight/grows", "{who}: {news}.")

PUNCHES = Phrase("twilight/punches", "{who} punches {target}.")
STUNNED = Phrase("twilight/stunned", "{who} takes {stun} stun, {total} in all: {level}.")
KNOCKED_OUT = Phrase("twilight/knocked-out", "{who} falls unconscious.")
MATCH_ENDS = Phrase("twilight/match-ends", "The match ends.")
STUN_CLEARS = Phrase("twilight/stun-clears", lambda who, stun, lasting: f"{who}'s {stun_ending(stun, lasting)}.")
