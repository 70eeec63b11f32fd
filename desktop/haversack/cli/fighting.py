"""odds, duel and plan."""

from argparse import Namespace
from typing import Any

from haversack.cli.context import Context, Found, columns, with_working
from haversack.exchange.character_file import gear_entry
from haversack.rules.games.car_wars import duel as duels
from haversack.rules.games.car_wars import planner
from haversack.rules.games.car_wars.game import GAME as CAR_WARS
from haversack.rules.gear import inventory
from haversack.rules.values.amounts import money, number, percent
from haversack.rules.values.errors import Refused, about
from haversack.rules.values.fields import Number, fields_of
from haversack.rules.values.names import listed, one_of
from haversack.rules.values.working import chance, stated


def _attack(attacker: Found, defender: Found, given: Namespace) -> Any:
    game = attacker.game
    fields = fields_of(game.attack_type)
    typed = {key[7:]: text for key, text in vars(given).items() if key.startswith("attack_") and text is not None}

    def flag(name: str) -> str:
        shortcut = typed[name] in getattr(fields.get(name), "shortcuts", ())
        return f"--{typed[name] if shortcut else name.replace('_', '-')}"

    values = {}
    for name, text in typed.items():
        if name not in fields:
            raise Refused(f"{flag(name)} doesn't apply to {game.title}. Leave it out.")
        with about(flag(name)):
            if not text.strip():
                raise Refused("it needs a value.")
            values[name] = fields[name].read(text)
    if given.weapon:
        weapons = {
            label.removesuffix(" (not in hand)"): key for key, label in reversed(game.weapons(attacker.character))
        }
        values["weapon"] = weapons[one_of("carried weapon", given.weapon, weapons)]
    attack = game.attack_type(**values)
    useful = game.options(attacker.character, defender.character, attack, attacker.settings)
    for name in typed:
        if name not in useful:
            others = listed(f"--{each.replace('_', '-')}" for each in fields if each in useful) or "none"
            raise Refused(f"{flag(name)} doesn't apply to this attack as it stands. The options that do: {others}.")
    if "range" in useful and "range" not in typed:
        raise Refused(f"A shot needs a range. Give it in {getattr(fields['range'], 'unit', '')} with --range.")
    return attack


def odds(context: Context, given: Namespace) -> None:
    attacker, defender = context.pair(given.attacker, given.defender)
    attack = _attack(attacker, defender, given)
    found = attacker.game.odds(attacker.character, defender.character, attack, attacker.settings)
    lines = [found.title, *with_working(found.figures)]
    for table in found.tables:
        rows = [[column.title for column in table.columns], *([str(cell) for cell in row] for row in table.rows)]
        lines += ["", table.title, *columns(rows)]
    for chart in found.charts:
        bars = [(label, percent(each), "#" * round(each * 30), str(each)) for label, each in chart.chances.items()]
        lines += ["", chart.title, *columns(bars, right=[1])]
    context.answer(found.facts, [*lines, *found.notes])


def _duelists(context: Context, first: str, second: str) -> tuple[Found, Found]:
    one, two = context.pair(first, second)
    if one.game is not CAR_WARS:
        raise Refused(f"Duels and plans are for Car Wars, and {first} is for {one.game.title}. Try: haversack odds")
    return one, two


def duel(context: Context, given: Namespace) -> None:
    a, b = _duelists(context, given.a, given.b)
    result = duels.duel(a.character, b.character, a.settings)
    figures = (
        chance(f"{a.character.name} wins", result.a_wins),
        chance(f"{b.character.name} wins", result.b_wins),
        chance("Stalemate", result.stalemate),
        stated("Turns on average", number(result.turns, 1)),
    )
    context.answer({key: str(value) for key, value in result._asdict().items()}, with_working(figures))


def _amount(flag: str, text: str | None, unit: str) -> Any:
    with about(flag):
        return None if text is None else Number("", unit=unit).read(text)


def plan(context: Context, given: Namespace) -> None:
    own, opponent = _duelists(context, given.character, given.against)
    catalog = context.catalog(own.game, own.campaign)
    wishes = planner.Wishes(
        _amount("--budget", given.budget, "$"),
        _amount("--max-weight", given.max_weight, "lb"),
        tuple(catalog.find(name).name for name in given.pin),
        tuple(catalog.find(name).name for name in given.rule_out),
        extra_weight=_amount("--extra-weight", given.extra_weight, "lb"),
    )
    options = planner.plan(own.character, opponent.character, catalog.on_sale, wishes, own.settings)
    rows = [("Cost", "lb", "Wins", "Kit")]
    entries = []
    for option in options:
        kit = ", ".join(inventory.described(gear, "lb") for gear in option.gear) or "Bare hands"
        rows.append((money(option.cost), number(option.weight), percent(option.win), kit))
        gear = [gear_entry(each, whole=False) for each in option.gear]
        entries.append({"cost": option.cost, "weight": option.weight, "win": str(option.win), "gear": gear})
    title = f"The best kits for {own.character.name} against {opponent.character.name}"
    context.answer({"options": entries}, [title, *columns(rows, right=[0, 1, 2])])
