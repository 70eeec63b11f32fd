"""What the City puts on a character's sheet, the referee's, and the rules reference."""

from collections.abc import Sequence

from haversack.rules.games.city import combat
from haversack.rules.games.city.model import GRADES, LAST_RANK, CityRules, Owned, Worker
from haversack.rules.gear.stack import how_many
from haversack.rules.values.amounts import percent
from haversack.rules.values.blocks import Beside, Block, Boxes, Cell, Column, Prose, Table, Tiles
from haversack.rules.values.working import stated

PARTY_COLUMNS = (Column("Attack", 3.6), Column("Dodge", 1.4), Column("Protection", 2.8), Column("Damage rank", 1.7))


def armor_words(armor: Owned) -> str:
    return "broken" if armor.broken else f"Absorption {armor.item.absorption}, Coverage {armor.item.coverage}"


def protection(worker: Worker) -> str:
    worn = worker.inventory.in_use("worn", "armor")
    if not worn or how_many(worn) > combat.MOST_ARMORS:
        return "Too many armors" if worn else "None"
    return "Absorption {}, Coverage {}".format(*combat.armor(worker))


def _track(rank: int, rules: CityRules) -> Table:
    rows: list[list[Cell]] = [
        [Boxes(1, int(each <= rank)), str(each), combat.rank_name(each, rules).capitalize()]
        for each in range(1, LAST_RANK + 1)
    ]
    return Table("Damage track", (Column("", 0.6), Column("Rank", 0.8), Column("", 4)), rows)


def sheet(worker: Worker, rules: CityRules) -> list[Block]:
    pools = [
        (grade, combat.pool(worker, name, rules))
        for name, grade in sorted(worker.abilities.items(), key=lambda a: -GRADES[a[1]])
    ]
    abilities = [(pool.ability, grade, pool.words, percent(pool.chance)) for grade, pool in pools]
    carried = [gear.item for gear in worker.inventory.carried if gear.item.kind == "weapon"]
    weapons = [
        (item.name, item.ability, combat.pool(worker, item.ability, rules).words, item.chart.replace(";", "  ·"))
        for item in (*carried, combat.bare_hands(rules))
    ]
    worn = [
        f"{gear.name} (broken)" if gear.broken else f"{gear.name} ({gear.item.absorption}, {gear.item.coverage})"
        for gear in worker.inventory.in_use("worn", "armor")
    ]
    job = [stated(label, text) for label, text in (("Crew", worker.crew), ("Job grade", worker.job_grade)) if text]
    division = (
        [Prose("City Works Division", ". ".join(f"{each.label}: {each.text}" for each in job) + ".")] if job else []
    )
    return [
        Tiles([*(stated(trait, f"{dice}d12") for trait, dice in worker.traits.items())]),
        *division,
        Beside(
            [
                Table(
                    "Abilities",
                    (Column("Ability", 2), Column("Grade", 1.2), Column("Roll", 1.4), Column("Chance", 1.1, True)),
                    abilities,
                ),
                Prose(
                    "", f"The lowest die must be at or under the number. Without the ability it is {rules.untrained}."
                ),
            ],
            [
                _track(worker.damage_rank, rules),
                Prose("", "A hit equal to your rank adds one; a higher one replaces it."),
            ],
            0.55,
        ),
        Table(
            "Weapons",
            (Column("Weapon", 1.6), Column("Ability", 1.1), Column("Roll", 1.1), Column("Rank on 1d12", 3.4)),
            weapons,
        ),
        Prose("Armor", f"{protection(worker)}: {' and '.join(worn)}." if worn else f"{protection(worker)}."),
    ]


def party_row(worker: Worker, rules: CityRules) -> tuple[tuple[int, ...], Sequence[Cell]]:
    held = [gear.item for gear in worker.inventory.in_use("wielded", "weapon")]
    weapon = held[0] if held else combat.bare_hands(rules)
    attack = f"{weapon.name}, {combat.pool(worker, weapon.ability, rules).words}\n{weapon.chart}"
    return (), (
        attack,
        combat.pool(worker, "Dodge", rules).words,
        protection(worker),
        Boxes(LAST_RANK, worker.damage_rank),
    )


def reference(rules: CityRules) -> list[Block]:
    left: list[Block] = [
        Prose(
            "Rolls",
            "Throw the Trait's d12s, and a bonus die if the referee grants one. The lowest must be at or under the "
            f"ability's number: Novice 4, Trained 6, Expert 8, or {rules.untrained} without it.",
        ),
        Prose(
            "A round",
            "Everyone declares, then it all happens at once, so a felled fighter still makes that round's attack.\n"
            "Opt out: make no attack, and a Dodge roll avoids each one made on you.\n"
            "Act first: go before the others this round, and lose a die of that Trait for the fight, never the last.",
        ),
        Prose(
            "Armor",
            "On 1d12 at or under Coverage, take Absorption off the hit. With two armors, choose the higher Absorption "
            "with the lower Coverage, or the other way about.",
        ),
    ]
    right: list[Block] = [
        _track(0, rules),
        Prose(
            "",
            "A lower hit changes nothing, an equal one adds a rank, and a higher one sets it. Apply the lowest first.",
        ),
        Prose("Bare hands", rules.bare_hands),
    ]
    return [Beside(left, right, 0.58)]
