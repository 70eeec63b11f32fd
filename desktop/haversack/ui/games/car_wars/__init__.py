"""Car Wars in the window."""

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from haversack.rules.games.car_wars.model import BLADES, HANDGUNNER, MARTIAL_ARTS, Pedestrian
from haversack.rules.games.car_wars.skills import HIGHEST_LEVEL
from haversack.rules.values.fields import Choice
from haversack.ui.session import GameUi, Session

_LEVELS = {None: "Not held"} | {level: str(level) for level in range(HIGHEST_LEVEL + 1)}


def _opponent(character: Pedestrian, **skills: int | None) -> Pedestrian:
    return replace(character, skills={skill: level for skill, level in skills.items() if level is not None})


def _form(session: Session) -> QWidget:
    from haversack.ui.games.car_wars.form import PedestrianForm

    return PedestrianForm(session)


def _planner(session: Session) -> QWidget:
    from haversack.ui.games.car_wars.planner import Planner

    return Planner(session)


UI = GameUi(
    form=_form,
    opponent_fields={skill: Choice(skill, _LEVELS) for skill in (BLADES, MARTIAL_ARTS, HANDGUNNER)},
    opponent_start={BLADES: 0, HANDGUNNER: 0},
    opponent=_opponent,
    planner=_planner,
)
