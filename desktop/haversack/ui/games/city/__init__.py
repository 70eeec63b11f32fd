"""Welcome to the City in the window."""

from msgspec.structs import replace

from haversack.rules.games.city.model import GRADES, Worker
from haversack.rules.values.fields import Choice, Whole
from haversack.ui.games import GameUi

_GRADES = {"": "Untrained"} | {grade: grade for grade in GRADES}
_FIGHTING = ("Brawling", "Melee", "Firearms", "Dodge")


def _opponent(worker: Worker, physical: int, **abilities: str) -> Worker:
    held = {name: grade for name, grade in abilities.items() if grade}
    return replace(worker, traits=worker.traits | {"Physical": physical}, abilities=held)


UI = GameUi(
    form="games.city.form:WorkerForm",
    opponent_fields={"physical": Whole("Physical", 1, 4), **{name: Choice(name, _GRADES) for name in _FIGHTING}},
    opponent_start={"physical": 2} | dict.fromkeys(_FIGHTING, "Novice"),
    opponent=_opponent,
    calculator_tabs={"Ability roll": "games.city.rolls:AbilityRolls"},
    armors=2,
)
