"""What a game adds to the window. Each game's package has a GameUi named UI."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any, NamedTuple

from haversack.rules.games.registry import GAMES
from haversack.rules.interface.game import AnyGame
from haversack.rules.values.fields import Field


class GameUi(NamedTuple):
    """Views are named as "module:Class" under haversack.ui, so that none is imported before it is shown."""

    form: str
    opponent_fields: Mapping[str, Field]  # what a quick opponent needs, besides a name and gear
    opponent_start: Mapping[str, Any]
    opponent: Callable[..., Any]  # from a new character and those fields by name
    planner: str = "character.ranking:Ranking"
    campaign_tabs: Mapping[str, str] = {}
    calculator_tabs: Mapping[str, str] = {}
    armors: int = 1  # how many a quick opponent may be given


def game_ui(game: AnyGame) -> GameUi:
    ui: GameUi = import_module(f"haversack.ui.games.{GAMES[game.id][0]}").UI
    return ui
