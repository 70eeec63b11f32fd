"""What Car Wars puts on a character's sheet and on the referee's."""

from collections.abc import Sequence

from msgspec.structs import replace

from haversack.rules.games.car_wars import arms, load
from haversack.rules.games.car_wars.arms import FISTS, Arm
from haversack.rules.games.car_wars.attack import melee_blow, missile_steps
from haversack.rules.games.car_wars.model import ARMORS, DP, WEAPONS, CarWarsAttack, CarWarsItem, HouseRules, Pedestrian
from haversack.rules.games.car_wars.skills import FREE_SKILLS, points_spent
from haversack.rules.reports.carrying import rounds_left
from haversack.rules.values.blocks import Beside, Block, Boxes, Cell, Column, Prose, Table
from haversack.rules.values.names import sentence
from haversack.rules.values.working import Amount

PARTY_COLUMNS = (
    *(Column("Initiative", 1.3), Column("Attack", 3), Column("Protection", 4.4)),
    *(Column("DP", 1), Column("Armor", 1.1), Column("Shots left", 1.6)),
)
_HARMS = {
    "people": "",
    "tires": "can damage tires",
    "half": "half damage to vehicles",
    "full": "full damage to vehicles",
}


def traits(item: CarWarsItem) -> list[str]:
    found = []
    if item.hands > 1:
        found.append("two hands")
    if item.charge_damage:
        found.append(f"charging {item.charge_damage}")
    if item.breaks:
        found.append("breaks on a 2")
    if item.explodes:
        found.append("explodes")
    if item.damage and _HARMS[item.harms]:
        found.append(_HARMS[item.harms])
    return found


def _roll(character: Pedestrian, arm: Arm, rules: HouseRules) -> str:
    """Unwounded, since the sheet outlives the wound."""
    character = replace(character, wounds=0)
    if arm.melee:
        return f"{melee_blow(character, arm, CarWarsAttack(), rules)[0].value}+"
    steps = arms.roll_steps(character, arm) if arm.item.hands > 1 else missile_steps(character, arm)
    # Left below 3 if it falls there, because a shot's modifiers are still to come.
    return f"{arm.item.to_hit - sum(step.amount or 0 for step in steps)}+"


def _weapon_row(character: Pedestrian, arm: Arm, rules: HouseRules, carrying: tuple[Amount, Amount]) -> list[Cell]:
    character = arms.ready_for(character, arm)
    attacks = arms.martial(character, arm).attacks
    notes = [f"{attacks} attacks", *traits(arm.item)] if attacks > 1 else traits(arm.item)
    if arm.stack:
        notes += [each.name for each in character.inventory.attachments(arm.stack)]
        notes += [arm.stack.ammunition.name] if arm.stack.ammunition and arm.stack.rounds else []
    if arm.stack and arm.stack.broken:
        notes.append("broken")
    return [
        arm.stack.label if arm.stack else arm.item.name,
        _roll(character, arm, rules),
        arms.damage_words(character, arm),
        f"{load.initiative(character, arm, rules, carrying).value}{'' if arm.melee else ' M'}",
        sentence(", ".join(notes)),
        rounds_left(arm.stack),
    ]


def protection(character: Pedestrian, between: str = ". ") -> str:
    worn = character.inventory.in_use("worn", *ARMORS) + character.inventory.in_use("wielded", "shield")
    return between.join(f"{gear.item.name}: {arms.protection_of(gear)}" for gear in worn) or "None"


def sheet(character: Pedestrian, rules: HouseRules) -> list[Block]:
    carried, carrying = character.inventory.carried, load.carried_amounts(character)
    weapons = sorted(
        (gear for gear in carried if gear.item.kind in WEAPONS),
        key=lambda gear: character.inventory.place(gear).use != "wielded",
    )
    every = [*(arms.arm_of(gear, rules) for gear in weapons), FISTS]
    skills = dict.fromkeys(FREE_SKILLS, 0) | character.skills
    guards: list[list[Cell]] = [["Body", "Wounded (-2), unconscious, dead", Boxes(DP, character.wounds)]]
    for gear in carried:
        if gear.item.kind == "shield" or (gear.item.kind in ARMORS and character.inventory.place(gear).use == "worn"):
            words = sentence(arms.protection_of(replace(gear, wear=0)))  # the boxes show that
            if gear.item.kind == "shield" and not gear.broken:
                words += ", front only" if character.inventory.place(gear).use == "wielded" else ", once unslung"
            guards.append([gear.name, words, Boxes(gear.item.dp, gear.wear) if gear.item.dp else ""])
    key = "Roll is the natural 2d roll, with skill counted; when wounded, add 2."
    if any(not arm.melee for arm in every):
        key += " A shot adds range, size and cover. M: missiles act before melee."
    return [
        Beside(
            [
                Table(
                    f"Skills ({points_spent(character).value} points), prestige {character.prestige}",
                    (Column("Skill", 3), Column("Level", 1, right=True)),
                    [(skill, str(level)) for skill, level in sorted(skills.items(), key=lambda s: (-s[1], s[0]))],
                )
            ],
            [Table("Damage and protection", (Column("", 1.7), Column("Effect", 3.3), Column("DP lost", 1.35)), guards)],
            0.35,
        ),
        Table(
            "Weapons",
            (
                *(Column("Weapon", 2.6), Column("Roll", 0.7), Column("Damage", 1), Column("Initiative", 1.05)),
                *(Column("Notes", 2.7), Column("Shots left", 2.2)),
            ),
            [_weapon_row(character, arm, rules, carrying) for arm in every],
        ),
        Prose("", key),
    ]


def party_row(character: Pedestrian, rules: HouseRules) -> tuple[tuple[int, ...], Sequence[Cell]]:
    arm, armor = arms.main_arm(character, rules), arms.armor_of(character)
    order = int(load.initiative(character, arm, rules).value)
    attacks = arms.martial(character, arm).attacks
    return (int(arm.melee), -order), (
        f"{order}{'' if arm.melee else ' missile'}",
        f"{arm.item.name}\n{_roll(character, arm, rules)}, damage {arms.damage_words(character, arm)}"
        + (f", {attacks} attacks" if attacks > 1 else ""),
        protection(character, "\n"),
        Boxes(DP, character.wounds),
        Boxes(armor.item.dp, armor.wear) if armor and armor.item.dp else "",
        rounds_left(arm.stack),
    )
