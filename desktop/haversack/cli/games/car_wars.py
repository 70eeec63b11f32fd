"""duel, and plan for a duel."""

from argparse import Namespace
from typing import TYPE_CHECKING, NamedTuple, cast

from haversack.cli import encounters
from haversack.cli.context import Context, columns, with_working
from haversack.exchange.gear_entries import typed_entry
from haversack.rules.games.car_wars import duel as duels
from haversack.rules.games.car_wars import planner
from haversack.rules.games.car_wars.game import GAME as CAR_WARS
from haversack.rules.games.car_wars.model import CarWarsItem, HouseRules, Pedestrian
from haversack.rules.games.registry import game_named
from haversack.rules.gear.catalog import Catalog
from haversack.rules.values.amounts import money, number, percent
from haversack.rules.values.errors import Refused
from haversack.rules.values.working import chance, stated

if TYPE_CHECKING:
    from haversack.library.library import Campaign


_GUNS_AWAY = "Any guns are put away."


class _Duel(NamedTuple):
    one: Pedestrian
    other: Pedestrian
    rules: HouseRules
    campaign: "Campaign | None"


def _duelists(context: Context, first: str, second: str) -> _Duel:
    one, two = context.pair(first, second)
    if not isinstance(one.character, Pedestrian):
        raise Refused(f"Duels are for Car Wars, and {first} is for {one.game.title}. Try: haversack encounter")
    return _Duel(one.character, cast(Pedestrian, two.character), cast(HouseRules, one.settings), one.campaign)


def duel(context: Context, given: Namespace) -> None:
    a, b, rules, _ = _duelists(context, given.a, given.b)
    result = duels.duel(a, b, rules)
    figures = (
        chance(f"{a.name} wins", result.a_wins),
        chance(f"{b.name} wins", result.b_wins),
        chance("Stalemate", result.stalemate),
        stated("Turns on average", number(result.turns, 1)),
    )
    lines = [f"A melee duel. {_GUNS_AWAY}", *with_working(figures)]
    context.answer({key: str(value) for key, value in result._asdict().items()}, lines)


def plan(context: Context, given: Namespace) -> None:
    """The exact melee plan, if that is what is asked for."""
    if encounters.has_encounter_options(given) or not isinstance(
        context.character(given.character).character, Pedestrian
    ):
        encounters.plan(context, given)
        return
    own, opponent, rules, campaign = _duelists(context, given.character, given.against[0])
    catalog = cast(Catalog[CarWarsItem], context.catalog(game_named(CAR_WARS.id), campaign))
    wishes = encounters.wishes_given(context, given, catalog, "lb")
    options = planner.plan(own, opponent, catalog.on_sale, wishes, rules)
    rows = [("Cost", "lb", "Wins", "Kit")]
    entries = []
    for option in options:
        kit = ", ".join(gear.described for gear in option.gear) or "Bare hands"
        rows.append((money(option.cost), number(option.weight), percent(option.win), kit))
        gear = [typed_entry(each, planner.usual_use(each.item)) for each in option.gear]
        entries.append({"cost": option.cost, "weight": option.weight, "win": str(option.win), "gear": gear})
    title = f"The best kits for {own.name} in a melee duel with {opponent.name}"
    advice = f"{_GUNS_AWAY} For the real fight, give a --distance."
    context.answer({"options": entries}, [title, *columns(rows, right=[0, 1, 2]), advice])
