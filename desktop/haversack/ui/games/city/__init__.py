"""Welcome to the City in the window."""

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from haversack.rules.games.city.model import GRADES, Worker
from haversack.rules.values.fields import Choice, Whole
from haversack.ui.session import GameUi, Session

_GRADES = {"": "Untrained"} | {grade: grade for grade in GRADES}
_FIGHTING = ("Brawling", "Melee", "Firearms", "Dodge")


def _opponent(worker: Worker, physical: int, **abilities: str) -> Worker:
    held = {name: grade for name, grade in abilities.items() if grade}
    return replace(worker, traits=worker.traits | {"Physical": physical}, abilities=held)


def _form(session: Session) -> QWidget:
    from haversack.ui.games.city.form import WorkerForm

    return WorkerForm(session)


def _ability_rolls(session: Session) -> QWidget:
    from haversack.ui.games.city.rolls import AbilityRolls

    return AbilityRolls(session)


UI = GameUi(
    form=_form,
    opponent_fields={"physical": Whole("Physical", 1, 4), **{name: Choice(name, _GRADES) for name in _FIGHTING}},
    opponent_start={"physical": 2} | dict.fromkeys(_FIGHTING, "Novice"),
    opponent=_opponent,
    calculator_tabs={"Ability roll": _ability_rolls},
    armors=2,
)
