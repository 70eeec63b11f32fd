"""duel and plan."""

from argparse import Namespace
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple, cast

from haversack.cli.context import Context, columns, with_working
from haversack.exchange.gear_entries import typed_entry
from haversack.rules.games.car_wars import duel as duels
from haversack.rules.games.car_wars import planner
from haversack.rules.games.car_wars.game import GAME as CAR_WARS
from haversack.rules.games.car_wars.model import CarWarsItem, HouseRules, Pedestrian
from haversack.rules.games.registry import game_named
from haversack.rules.gear.catalog import Catalog
from haversack.rules.values.amounts import money, number, percent
from haversack.rules.values.errors import Refused, about
from haversack.rules.values.fields import Number
from haversack.rules.values.working import chance, stated

if TYPE_CHECKING:
    from haversack.library.library import Campaign


class _Duel(NamedTuple):
    one: Pedestrian
    other: Pedestrian
    rules: HouseRules
    campaign: "Campaign | None"


def _duelists(context: Context, first: str, second: str) -> _Duel:
    one, two = context.pair(first, second)
    if not isinstance(one.character, Pedestrian):
        raise Refused(f"Duels and plans are for Car Wars, and {first} is for {one.game.title}. Try: haversack odds")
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
    context.answer({key: str(value) for key, value in result._asdict().items()}, with_working(figures))


def _amount(flag: str, text: str, unit: str) -> Fraction:
    with about(flag):
        return Fraction(Number("", unit=unit).read(text))


def plan(context: Context, given: Namespace) -> None:
    own, opponent, rules, campaign = _duelists(context, given.character, given.against)
    catalog = cast(Catalog[CarWarsItem], context.catalog(game_named(CAR_WARS.id), campaign))
    wishes = planner.Wishes(
        _amount("--budget", given.budget, "$"),
        None if given.max_weight is None else _amount("--max-weight", given.max_weight, "lb"),
        tuple(catalog.find(name).name for name in given.pin),
        tuple(catalog.find(name).name for name in given.rule_out),
        extra_weight=_amount("--extra-weight", given.extra_weight, "lb"),
    )
    options = planner.plan(own, opponent, catalog.on_sale, wishes, rules)
    rows = [("Cost", "lb", "Wins", "Kit")]
    entries = []
    for option in options:
        kit = ", ".join(gear.described for gear in option.gear) or "Bare hands"
        rows.append((money(option.cost), number(option.weight), percent(option.win), kit))
        gear = [typed_entry(each, planner.usual_use(each.item)) for each in option.gear]
        entries.append({"cost": option.cost, "weight": option.weight, "win": str(option.win), "gear": gear})
    title = f"The best kits for {own.name} against {opponent.name}"
    context.answer({"options": entries}, [title, *columns(rows, right=[0, 1, 2])])
