"""What Twilight: 2000 puts on a character's sheet, the referee's, and the rules reference."""

from collections.abc import Sequence
from fractions import Fraction

from msgspec.structs import replace

from haversack.rules.chance.dice import D6, Dice, read_chart, span
from haversack.rules.games.twilight import body, fire, weapons
from haversack.rules.games.twilight.attack import gun_of
from haversack.rules.games.twilight.model import (
    D10,
    DIFFICULTIES,
    LOCATIONS,
    Owned,
    RefereeRules,
    Soldier,
    TwilightAttack,
    TwilightItem,
)
from haversack.rules.games.twilight.skills import MULTIPLIERS, asset, attribute_of
from haversack.rules.reports.carrying import rounds_left
from haversack.rules.values.amounts import number
from haversack.rules.values.blocks import Beside, Block, Cell, Column, Prose, Table, Tiles
from haversack.rules.values.errors import Refused
from haversack.rules.values.working import Figure

PARTY_COLUMNS = (
    *(Column("Initiative", 1.1), Column("Weapon, quick shot by band", 2.8), Column("Protection", 3.2)),
    *(Column("Head, chest, other", 1.9), Column("Rounds left", 2.6)),
)


def cover_words(item: TwilightItem) -> str:
    words = f"value {item.armor_value}, {' and '.join(item.covers) or 'nothing'}"
    return f"{words} on {span(1, item.covers_on)} on 1d6" if item.covers_on < 6 else words


def protection(soldier: Soldier) -> str:
    return (
        ". ".join(
            f"{gear.item.name}: {'broken' if gear.broken else cover_words(gear.item)}"
            for gear in soldier.inventory.in_use("worn", "armor")
        )
        or "None"
    )


def recoil_words(item: TwilightItem) -> str:
    return f"{item.recoil}/{item.burst_recoil}" if fire.automatic(item) else str(item.recoil)


def _targets(soldier: Soldier, gun: Owned) -> str:
    """A first quick shot's target number in each band that has one, when fresh."""
    fresh, loaded = replace(soldier, fatigue=0, stun=0, knocked_out=False), gun.holding(1, gun.ammunition)

    def target(reach: Fraction) -> str:
        try:
            return fire.shots(fresh, loaded, TwilightAttack(range=reach * gun.item.range))[0].task.target.text
        except Refused:
            return "—"

    return " / ".join(map(target, fire.REACH[:4]))


def sheet(soldier: Soldier, rules: RefereeRules) -> list[Block]:
    fresh = replace(soldier, fatigue=0)
    skills = [
        (
            skill,
            attribute_of(soldier, skill),
            str(level),
            asset(fresh, skill).text,
            str(soldier.experience.get(skill, "")),
        )
        for skill, level in sorted(soldier.skills.items())
    ]
    guns: list[list[Cell]] = [
        [
            *(gear.label, _targets(soldier, gear), gear.item.rof, str(gear.item.damage), gear.item.pen),
            *(recoil_words(gear.item), f"{gear.item.range} m", rounds_left(gear)),
        ]
        for gear in soldier.inventory.carried
        if gear.item.kind == "gun"
    ]
    others = [
        (gear.label, *weapons.in_words(soldier, gear))
        for gear in soldier.inventory.carried
        if gear.item.kind in weapons.KINDS
    ]
    fittings = [
        f"{gear.name}: {'; '.join(reasons)}."
        for gear in soldier.inventory.carried
        if gear.item.kind == "gun" and (reasons := gear.figures().reasons(*fire.RANGES, "night_sight"))
    ]
    details = [
        soldier.rank,
        soldier.nationality,
        *(f"{each.label.lower()} {each.text}" for each in body.derived(soldier, rules)),
    ]
    details += [f"rads {soldier.rads}", f"fatigue {soldier.fatigue or '____'}", f"stun {soldier.stun or '____'}"]
    record = [", ".join(filter(None, details)), f"Armor: {protection(soldier)}"]
    if soldier.terms:
        terms = (f"{term.name} (officer)" if term.officer else term.name for term in soldier.terms)
        record.append(f"Terms: {', '.join(terms)}")
    if soldier.contacts:
        record.append(f"Contacts: {soldier.contacts}")
    key = Prose("", "Quick shot: the first shot's target number on 1d20 at point blank / close / medium / long range.")
    columns = (Column("Skill", 3.4), Column("Attr."), *(Column(title, 1, True) for title in ("Level", "Asset", "Exp.")))
    return [
        Tiles([Figure(name, value) for name, value in soldier.attributes.items()]),
        Prose("Record", "\n".join(f"{line[0].upper()}{line[1:].removesuffix('.')}." for line in record)),
        Beside([Table("Skills", columns, skills)], [body.diagram(soldier, rules, "____")], 0.48),
        Table(
            "Weapons",
            (
                *(Column("Weapon", 2.2), Column("Quick shot", 2.2), Column("ROF", 0.8), Column("Dam", 0.7)),
                *(Column("Pen", 1), Column("Recoil", 0.9), Column("Range", 0.95), Column("Rounds left", 2.5)),
            ),
            guns,
            "Bare hands only.",
        ),
        *([key._replace(text=" ".join((key.text, *fittings)))] if guns else []),
        *(
            [Table("Other weapons", (Column("Weapon", 2), Column("Roll", 3), Column("Does", 3)), others)]
            if others
            else []
        ),
    ]


def party_row(soldier: Soldier, rules: RefereeRules) -> tuple[tuple[int, ...], Sequence[Cell]]:
    gun, order = gun_of(soldier, None), int(body.initiative(soldier, rules).value)
    return (-order, -soldier.attributes["AGL"]), (
        str(order),
        f"{gun.item.name}, Dam {gun.item.damage}\n{_targets(soldier, gun)}" if gun else "Bare hands",
        protection(soldier),
        ", ".join(body.capacity(soldier, place, rules).text for place in LOCATIONS[:3]),
        rounds_left(gun),
    )


def _chart(title: str, text: str, usual: Dice) -> Table:
    chart = read_chart(text, usual)
    rows = [(row.span, row.result.capitalize()) for row in chart.rows]
    return Table(title, (Column(f"{chart.dice.number}d{chart.dice.sides}"), Column("Location", 3)), rows)


def reference(rules: RefereeRules) -> list[Block]:
    def named(level: int) -> str:
        return DIFFICULTIES[max(0, level)] if level < len(DIFFICULTIES) else "No shot"

    bands = [
        (name.capitalize(), f"{reach} × R", named(level), named(level - 1))
        for name, reach, level in zip(fire.BANDS, fire.REACH, fire.QUICK_SHOT, strict=True)
    ]
    house = "head CON × 2/3, chest CON × 2, elsewhere CON"
    book = "head CON × 2, chest 3 × (STR + CON), elsewhere 2 × (STR + CON)"
    left: list[Block] = [
        Table(
            "Tasks",
            (Column("Difficulty", 2), Column("Asset ×")),
            list(zip(DIFFICULTIES, map(str, MULTIPLIERS), strict=True)),
        ),
        Prose(
            "",
            "1d20 at or under. A 1 succeeds and a 20 fails; with a firearm 17 to 20 miss. By 10 or more is outstanding "
            "or catastrophic. Unskilled: the attribute alone, one level harder.",
        ),
        Table("Range bands", (Column("Band", 1.1), Column("Up to", 0.8), Column("Quick"), Column("Aimed")), bands),
        Prose(
            "Recoil and bursts",
            "Shot n has n times the recoil; any excess over STR comes off its target number. A burst rolls a d20 a "
            "bullet, at Impossible (Easy at point blank), and loses a die for each band past close and each point of "
            "recoil over STR, down to one. ROF 10 doubles both. Aiming helps the first shot or burst.",
        ),
        Prose(
            "Damage",
            f"Dam in d6, doubled if outstanding. Armor removes Pen × its value in dice, and all of Pen Nil; each die "
            f"stopped bruises for {rules.bruise}. Capacity: {book if rules.hit_capacity == 'book' else house}. Up to "
            "half is a scratch; up to capacity slight, -1 initiative; up to twice serious, -3; beyond, critical, -5.",
        ),
    ]
    right: list[Block] = [
        _chart("Hit location", rules.hit_chart, D10),
        _chart("Punch location", rules.punch_chart, D6),
        Prose(
            "Unarmed matches",
            f"A punch is a {rules.punch_task} Melee Combat task. The head doubles its stun and an arm halves it. Up to "
            f"CON: -1 to rolls. Up to twice CON: -2, and a CON roll ({rules.con_task}) at each blow. Beyond: "
            "unconscious. Afterwards each full 30 stun leaves 1 on the head, chest, abdomen and each arm.",
        ),
        Prose(
            "Load",
            f"Up to Load is normal. Up to {number(rules.burdened_loads)} × Load is burdened, "
            f"at {rules.burdened_move}% move.",
        ),
    ]
    return [Beside(left, right, 0.55)]
