"""The games that Haversack runs. Each is imported when first needed."""

from functools import cache
from importlib import import_module

from haversack.rules.interface.game import AnyGame
from haversack.rules.values.names import fold, unknown

# id: (package under rules and module under ui.games, title)
GAMES = {
    "car-wars": ("car_wars", "Car Wars"),
    "twilight-2000": ("twilight", "Twilight: 2000"),
    "welcome-to-the-city": ("city", "Welcome to the City"),
}
DEFAULT_GAME = "car-wars"


@cache
def game_named(name: str) -> AnyGame:
    for game_id, (package, title) in GAMES.items():
        if fold(name) in (game_id, fold(title), game_id.replace("-", " ")):
            game: AnyGame = import_module(f"haversack.rules.games.{package}.game").GAME
            return game
    raise unknown("game", name, GAMES)


def all_games() -> list[AnyGame]:
    return [game_named(game_id) for game_id in GAMES]
