"""A catalog item, and its price at a tech level and amount of lightening."""

from fractions import Fraction
from math import floor
from typing import Annotated, NamedTuple

from haversack.rules.values.amounts import ZERO, money, number
from haversack.rules.values.errors import Refused
from haversack.rules.values.fields import SOURCES, Choice, Flag, Names, Number, Pairs, Text, Value, Whole
from haversack.rules.values.working import Figure, Step, in_unit, total

HIGHEST_TECH_LEVEL = 20
_TECH = "Tech level and lightening"
_RULES = {"none": "No change", "fixed": "A fixed amount a level", "percent": "A percentage a level"}
_ANY = 10**9
LOADED_KINDS = ("gun", "magazine")


class Item(Value, frozen=True, kw_only=True):
    """What every game's items have. A game adds its combat figures in a subclass."""

    name: Annotated[
        str,
        Text(
            "Name",
            required=True,
            headers=("item", "item name", "description", "equipment", "gear", "article", "weapon", "armor", "armour"),
        ),
    ]
    kind: Annotated[str, Text("Item kind")] = "gear"
    category: Annotated[str, Text("Category", headers=("type", "kind", "group", "class", "section"))] = ""
    cost: Annotated[
        Fraction | None, Number("Cost", unit="$", optional=True, headers=("price", "value", "$", "unit price", "preis"))
    ] = None
    weight: Annotated[
        Fraction | None,
        Number("Weight", unit="weight", optional=True, headers=("wt", "wgt", "mass", "lb", "lbs", "kg", "gewicht")),
    ] = None
    hands: Annotated[int, Whole("Hands", 0, 2, help="Hands needed to wield it.")] = 1
    capacity: Annotated[Fraction | None, Number("Holds", unit="bulk", optional=True, kinds=("container",))] = None
    shots: Annotated[int, Whole("Shots", 0, 10_000, kinds=LOADED_KINDS, headers=("magazine", "mag", "rounds"))] = 0
    calibre: Annotated[
        str,
        Text(
            "Ammunition",
            kinds=(*LOADED_KINDS, "ammunition", "grenade"),
            headers=("calibre", "caliber", "ammo"),
            help="A gun or magazine loads from owned items with the same name here.",
        ),
    ] = ""
    shot_cost: Annotated[
        Fraction | None,
        Number(
            "Cost a shot",
            unit="$",
            optional=True,
            kinds=("gun",),
            headers=("$ a shot", "cps", "cost per shot"),
            help="For a gun whose shots are simply paid for. With neither this nor ammunition it is used up.",
        ),
    ] = None
    fixes_to: Annotated[
        tuple[str, ...], Names("Fixes to", kinds=("melee", "gear"), help="The guns it is a bayonet for.")
    ] = ()
    aliases: Annotated[tuple[str, ...], Names("Other names")] = ()
    notes: Annotated[str, Text("Notes", 20_000, lines=True, headers=("note", "comment", "comments", "remarks"))] = ""
    tech_level: Annotated[
        int | None,
        Whole(
            "Tech level",
            0,
            HIGHEST_TECH_LEVEL,
            optional=True,
            group=_TECH,
            headers=("tl", "tech"),
            decoration=r"^tl\s*",
        ),
    ] = None
    tech_rule: Annotated[str, Choice("Tech-level rule", _RULES, group=_TECH)] = "none"
    cost_step: Annotated[
        Fraction,
        Number("Cost change a level below", -_ANY, _ANY, group=_TECH, help="Dollars or percent. Negative is cheaper."),
    ] = ZERO
    weight_step: Annotated[
        Fraction, Number("Weight change a level below", -_ANY, _ANY, group=_TECH, help="Weight or percent.")
    ] = ZERO
    lighten_cost: Annotated[
        Fraction | None,
        Number("Lightening cost", unit="$", optional=True, group=_TECH, help="For each whole unit of weight removed."),
    ] = None
    least_weight: Annotated[
        Fraction | None,
        Number("Least weight", unit="weight", optional=True, group=_TECH, help="Half the weight unless given."),
    ] = None
    source: Annotated[str, Choice("Source", SOURCES, group="Catalog")] = "custom"
    # The figures whose source isn't the item's.
    sources: Annotated[
        tuple[tuple[str, str], ...], Pairs("Sources by figure", ("figure", "source"), tuple(SOURCES), group="Catalog")
    ] = ()
    hidden: Annotated[bool, Flag("Hidden from the shop", group="Catalog")] = False

    def source_of(self, field: str) -> str:
        return dict(self.sources).get(field, self.source)


class Price(NamedTuple):
    cost: Figure
    weight: Figure
    tech_level: int | None


def tech_levels(item: Item, highest: int) -> range:
    """The levels it can be bought at in a campaign. Empty if it has no rule."""
    return range(highest + 1) if item.tech_rule != "none" and item.tech_level is not None else range(0)


def least_weight(item: Item) -> Fraction:
    return (item.weight or ZERO) / 2 if item.least_weight is None else item.least_weight


def at_level(item: Item, level: int | None) -> tuple[Fraction, Fraction]:
    """Cost and weight before lightening. Above the item's own level the rule runs the other way."""
    cost, weight = item.cost or ZERO, item.weight or ZERO
    if level is None or item.tech_level is None or item.tech_rule == "none":
        return cost, weight
    below = item.tech_level - level
    cost_step, weight_step = item.cost_step, item.weight_step
    if item.tech_rule == "percent":
        cost_step, weight_step = cost * cost_step / 100, weight * weight_step / 100
    return max(ZERO, cost + below * cost_step), max(min(weight, least_weight(item)), weight + below * weight_step)


def most_lightening(item: Item, level: int | None) -> int:
    return 0 if item.lighten_cost is None else max(0, floor(at_level(item, level)[1] - least_weight(item)))


def adjusted(item: Item, level: int | None, lighten: int) -> tuple[Fraction, Fraction]:
    cost, weight = at_level(item, level)
    return (cost + lighten * (item.lighten_cost or ZERO), weight - lighten) if lighten else (cost, weight)


def check_options(item: Item, level: int | None, lighten: int, unit: str) -> None:
    if level is not None and not 0 <= level <= HIGHEST_TECH_LEVEL:
        raise Refused(f"Tech level {level} is out of range. Levels run from 0 up to the campaign's.")
    if lighten < 0:
        raise Refused(f"Lightening can't be negative ({lighten} {unit}).")
    if lighten and item.lighten_cost is None:
        raise Refused(f"{item.name} can't be lightened.")
    if lighten > most_lightening(item, level):
        raise Refused(
            f"{item.name} can't be lightened by {lighten} {unit}: it can't weigh less than "
            f"{number(least_weight(item))} {unit}, so the most is {most_lightening(item, level)} {unit}."
        )


def level_on_sale(item: Item, level: int | None, highest: int) -> int | None:
    """The level that a purchase is made at, refused if the campaign isn't that advanced."""
    varies = bool(tech_levels(item, highest))
    if varies and level is None:
        return min(item.tech_level or 0, highest)
    for each in (level,) if varies else (level, item.tech_level):
        if each is not None and each > highest:
            raise Refused(f"{item.name} at tech level {each} is above the campaign's tech level of {highest}.")
    if level is not None and level < 0:
        raise Refused(f"Tech level {level} is out of range. Levels run from 0 up to the campaign's.")
    return level if varies else item.tech_level


def price(item: Item, unit: str, level: int | None = None, lighten: int = 0) -> Price:
    check_options(item, level, lighten, unit)
    base_cost, base_weight = item.cost or ZERO, item.weight or ZERO
    costs = [Step(item.name if item.cost is not None else f"{item.name} (no price given)", base_cost)]
    weights = [Step(item.name if item.weight is not None else f"{item.name} (no weight given)", base_weight)]
    cost, weight = at_level(item, level)
    if level is not None and level != item.tech_level:
        label = f"Tech level {level}, not {item.tech_level}"
        costs.append(Step(label, cost - base_cost))
        weights.append(Step(label, weight - base_weight))
    if lighten:
        label = f"Lightened by {lighten} {unit} at {money(item.lighten_cost or 0)}"
        costs.append(Step(label, adjusted(item, level, lighten)[0] - cost))
        weights.append(Step(label, -lighten))
    return Price(total("Cost", costs, money), total("Weight", weights, in_unit(unit)), level)
