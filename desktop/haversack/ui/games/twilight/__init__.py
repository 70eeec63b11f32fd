"""Twilight: 2000 in the window."""

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from haversack.library.library import Campaign, Library
from haversack.rules.games.twilight.model import GUN_SKILLS, Soldier
from haversack.rules.games.twilight.skills import HIGHEST
from haversack.rules.games.twilight.unarmed import MELEE
from haversack.rules.reports.sheet import Page
from haversack.rules.values.fields import Whole
from haversack.ui.look.style import ADD_ONS, Aisle, Face, Style
from haversack.ui.session import GameUi, ProfileParts, Session
from haversack.ui.view import CampaignView

_BODY = ("STR", "CON", "AGL")


def _opponent(soldier: Soldier, guns: int, melee: int, initiative: int, **attributes: int) -> Soldier:
    skills = dict.fromkeys(GUN_SKILLS, guns) | {MELEE: melee}
    return replace(
        soldier, attributes=soldier.attributes | attributes, skills=skills, initiative=initiative, rolled=True
    )


def _profile(session: Session) -> ProfileParts:
    from haversack.ui.games.twilight.profile import profile_parts

    return profile_parts(session)


def _career(session: Session) -> QWidget:
    from haversack.ui.games.twilight.career_tab import CareerTab

    return CareerTab(session)


def _careers(view: CampaignView) -> None:
    from haversack.ui.games.twilight.career_editor import Careers

    Careers(view)


def _day(session: Session) -> QWidget:
    from haversack.ui.games.twilight.day import DayTab

    return DayTab(session)


def _latest_log(library: Library, campaign: Campaign) -> Page | None:
    from haversack.library.games.twilight import latest_log

    return latest_log(library, campaign)


def _tasks(session: Session) -> QWidget:
    from haversack.ui.games.twilight.tasks import Tasks

    return Tasks(session)


_STYLE = Style(
    frame="#252E1C",
    light_accent="#486117",
    dark_accent="#BFD46E",
    face=Face("Roboto Slab", "RobotoSlab-Bold.otf", 24, 15, 22),
    motif="chevrons",
    icon="radioactive",
    quick_icons=("walk", "lightning-bolt"),
    aisles=(
        Aisle("Guns", "pistol", ("gun",)),
        Aisle("Ammo", "ammunition", ("magazine", "ammunition")),
        ADD_ONS,
        Aisle("Blasts", "bomb", ("grenade", "launcher")),
        Aisle("Melee", "knife-military", ("melee",)),
        Aisle("Armor", "shield-half-full", ("armor",)),
        Aisle("Packs", "bag-personal", ("container",)),
        Aisle("Food", "food-drumstick", ("food",)),
        Aisle("Kit", "toolbox", ("gear", "clothing")),
        Aisle("Vehicles", "truck", ("vehicle",)),
    ),
    kind_icons={"magazine": "magazine-rifle", "clothing": "tshirt-crew", "launcher": "rocket-launch"},
)
UI = GameUi(
    style=_STYLE,
    profile=_profile,
    manual="twilight-2000.md",
    opponent_fields={
        **{name: Whole(name, 1, 10) for name in _BODY},
        "guns": Whole("Weapon skill", 0, HIGHEST),
        "melee": Whole(MELEE, 0, HIGHEST),
        "initiative": Whole("Initiative", 1, 10),
    },
    opponent_start=dict.fromkeys(_BODY, 6) | {"guns": 3, "melee": 2, "initiative": 2},
    opponent=_opponent,
    campaign_tabs={"The day": _day},
    character_tabs=lambda soldier: {"Career": _career} if soldier.life else {},
    rule_editors={"Careers…": _careers},
    calculator_tabs={"Task": _tasks},
    latest_log=_latest_log,
    armors=2,
)
