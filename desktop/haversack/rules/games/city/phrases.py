"""The events of a City fight, and their words."""

from haversack.rules.chance.events import Phrase


def _declares_attack(who: str, target: str, weapon: str, first: bool, bonus_die: bool) -> str:
    parts = [f"Declared: {who} attacks {target} with {weapon}"]
    if first:
        parts.append("acting first")
    if bonus_die:
        parts.append("with a bonus die")
    return f"{', '.join(parts)}."


def _declares_other(who: str, opts_out: bool, bonus_die: bool) -> str:
    plan = "opt out" if opts_out else "do something else"
    return f"{who} will {plan}, with a bonus die." if bonus_die else f"{who} will {plan}."


DECLARES_ATTACK = Phrase("city/declares-attack", _declares_attack)
DECLARES_OTHER = Phrase("city/declares-other", _declares_other)
ACTS_FIRST = Phrase("city/acts-first", "{who} acts first, and loses a die of {trait} for the fight.")
ATTACKS = Phrase("city/attacks", "{who} attacks {target} with {weapon}.")
MISSES = Phrase("city/misses", "A miss.")
DODGED = Phrase("city/dodged", "Dodged.")
HITS = Phrase("city/hits", "A hit of rank {rank}.")
STAYS_AT_RANK = Phrase("city/stays-at-rank", "{who} stays at rank {rank}, {name}.")
GOES_TO_RANK = Phrase("city/goes-to-rank", "{who} goes to rank {rank}, {name}.")
SUCCEEDS = Phrase("city/succeeds", "A success.")
FAILS = Phrase("city/fails", "A failure.")
