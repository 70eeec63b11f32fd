"""Twilight: 2000 in the window."""

from msgspec.structs import replace

from haversack.rules.games.twilight.model import GUN_SKILLS, Soldier
from haversack.rules.games.twilight.skills import HIGHEST
from haversack.rules.games.twilight.unarmed import MELEE
from haversack.rules.values.fields import Whole
from haversack.ui.games import GameUi

_BODY = ("STR", "CON", "AGL")


def _opponent(soldier: Soldier, guns: int, melee: int, initiative: int, **attributes: int) -> Soldier:
    skills = dict.fromkeys(GUN_SKILLS, guns) | {MELEE: melee}
    return replace(
        soldier, attributes=soldier.attributes | attributes, skills=skills, initiative=initiative, rolled=True
    )


UI = GameUi(
    form="games.twilight.form:SoldierForm",
    opponent_fields={
        **{name: Whole(name, 1, 10) for name in _BODY},
        "guns": Whole("Weapon skill", 0, HIGHEST),
        "melee": Whole(MELEE, 0, HIGHEST),
        "initiative": Whole("Initiative", 1, 10),
    },
    opponent_start=dict.fromkeys(_BODY, 6) | {"guns": 3, "melee": 2, "initiative": 2},
    opponent=_opponent,
    campaign_tabs={"The day": "games.twilight.day:DayTab"},
    calculator_tabs={"Task": "games.twilight.tasks:Tasks"},
    armors=2,
)
