"""Characters, loadouts and items side by side."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from haversack.rules.characters.character import Character, Gear, Settings
from haversack.rules.gear.item import Item
from haversack.rules.interface.game import AnyGame
from haversack.rules.reports.carrying import equipped
from haversack.rules.values.blocks import Odds
from haversack.rules.values.errors import Progress, Refused, quietly
from haversack.rules.values.working import Figure, chance, stated

# Which way is better, for the figures where one is.
_BETTER = {"Cost carried": -1, "Weight": -1, "Bulk": -1, "Move": 1, "Initiative": 1}
_BETTER |= {"To buy": -1, "Price": -1, "Item weight": -1}
_BETTER |= {"Hurts the opponent": 1, "Is hurt": -1, "Wins the duel": 1, "Loses the duel": -1}


class Line(NamedTuple):
    label: str
    figures: Sequence[Figure]

    @property
    def differs(self) -> bool:
        return len({(figure.text, figure.value) for figure in self.figures}) > 1

    def is_best(self, column: int) -> bool:
        way = _BETTER.get(self.label)
        known = [figure for figure in self.figures if figure.words != "—"]
        if way is None or not self.differs or self.figures[column] not in known:
            return False
        return self.figures[column].value * way == max(figure.value * way for figure in known)


def _usual_odds(game: AnyGame, attacker: Any, defender: Any, settings: Settings, distance: Fraction | None) -> Odds:
    return game.odds(attacker, defender, game.usual_attack(attacker, distance=distance), settings)


def _hurts(game: AnyGame, label: str, sides: tuple[Any, Any], settings: Settings, distance: Fraction | None) -> Figure:
    try:
        odds = _usual_odds(game, *sides, settings, distance)
    except Refused as refusal:
        return stated(label, "—", str(refusal))
    return chance(label, odds.hurts, odds.title)


def compare(
    game: AnyGame,
    sides: Sequence[Character[Any]],
    opponent: Character[Any] | None,
    settings: Settings,
    distance: Fraction | None = None,
) -> list[Line]:
    columns = []
    for side in sides:
        load = game.load(side, settings)
        figures = [load.cost, load.weight, *load.figures, stated("Protection", game.protection(side))]
        figures.append(stated("Broken rules", str(len(load.problems) or "None"), *(p.sentence for p in load.problems)))
        if opponent:
            figures.append(_hurts(game, "Hurts the opponent", (side, opponent), settings, distance))
            figures.append(_hurts(game, "Is hurt", (opponent, side), settings, distance))
            figures += game.face_off(side, opponent, settings)
        columns.append({figure.label: figure for figure in figures})
    labels = dict.fromkeys(label for column in columns for label in column)
    return [Line(label, [column.get(label, stated(label, "—")) for column in columns]) for label in labels]


class Ranked(NamedTuple):
    gear: Gear[Any]
    odds: Figure  # of hurting for a weapon, of being hurt for armor
    average: Fraction  # harm an attack, which settles ties


def rank(
    game: AnyGame,
    role: str,
    character: Character[Any],
    opponent: Character[Any],
    items: Sequence[Item],
    budget: Fraction,
    settings: Settings,
    distance: Fraction | None = None,
    progress: Progress = quietly,
) -> list[Ranked]:
    """The affordable weapons or armors, best against this opponent first."""
    if budget < 0:
        raise Refused("The budget can't be negative.")
    found = []
    for done, item in enumerate(items):
        progress(done, len(items))
        if game.role(item) != role or item.cost is None:
            continue
        try:
            gear = game.new_gear(item, settings, use=game.kinds[item.kind].use)
            if gear.cost > budget:
                continue
            tried = equipped(game, character, gear)
            attacker, defender = (tried, opponent) if role == "weapon" else (opponent, tried)
            odds = _usual_odds(game, attacker, defender, settings, distance)
        except Refused:
            continue  # not on sale here, or no use to this character
        found.append(Ranked(gear, chance("Chance", odds.hurts, odds.title), odds.average))
    way = -1 if role == "weapon" else 1
    return sorted(found, key=lambda each: (way * each.odds.value, way * each.average, each.gear.cost))
