"""What is written down of a fight: the steps of its log, and the campaign's record of dice."""

from haversack.rules.chance.events import Event, Phrase
from haversack.rules.values.fields import Value

JOINS = Phrase("joins", "{who} joins the fight.")
LEAVES = Phrase("leaves", "{who} leaves the fight.")
TURN_BEGINS = Phrase("turn-begins", "— {name} {number} —")


class Step(Value, frozen=True, kw_only=True):
    """One entry in a fight's log: all that one move or attack led to."""

    events: tuple[Event, ...]
    origin: str = ""  # of the dice, if any were thrown

    @property
    def lines(self) -> list[str]:
        told = [event.words for event in self.events]
        return [*told, f"({self.origin})"] if self.origin else told


class Roll(Step, frozen=True, kw_only=True):
    """One entry in a campaign's dice record."""

    date: str = ""
    neutral: str = ""  # who rolled it again, in place of the entry before
