"""Car Wars behind the common interface."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from msgspec.structs import replace

from haversack.rules.chance.throws import Thrower
from haversack.rules.characters.character import Entry
from haversack.rules.games.car_wars import arms, load, odds, sheet
from haversack.rules.games.car_wars import attack as attacks
from haversack.rules.games.car_wars.duel import duel
from haversack.rules.games.car_wars.model import (
    ARMORS,
    WEAPONS,
    CarWarsAttack,
    CarWarsItem,
    HouseRules,
    Owned,
    Pedestrian,
)
from haversack.rules.games.car_wars.reference import reference
from haversack.rules.games.car_wars.skills import FREE_SKILLS, HIGHEST_LEVEL, SKILLS
from haversack.rules.games.car_wars.tracker import CarWarsFights
from haversack.rules.interface.game import Game, Kind
from haversack.rules.values.amounts import number
from haversack.rules.values.blocks import Block, Cell, Load, Odds
from haversack.rules.values.errors import Refused
from haversack.rules.values.fields import checked_levels
from haversack.rules.values.names import sentence
from haversack.rules.values.working import Figure, chance, stated

_SIGNS = {"dp": "ablative", "stops": "suit", "shots": "gun", "damage": "melee", "to_hit": "melee"}
USUAL_RANGE = Fraction(2)
_GUN_WORDS = ("gun", "pistol", "revolver", "rifle", "shotgun", "carbine", "smg", "launcher", "crossbow", "bow")
_KINDS = {
    "melee": Kind("Melee weapons", "wielded", "weapon", ("to_hit", "damage", "initiative")),
    "gun": Kind("Guns", "wielded", "weapon", ("to_hit", "damage", "shots"), _GUN_WORDS),
    "grenade": Kind("Grenades", role="weapon", essentials=("to_hit",), words=("grenade",)),
    "suit": Kind("Suits of armor", "worn", "armor", ("stops", "protects")),
    "ablative": Kind("Body armor", "worn", "armor", ("dp", "protects")),
    "shield": Kind("Shields", "wielded", "shield", ("stops", "protects"), ("shield", "buckler")),
    "container": Kind("Containers", "worn"),
    "gear": Kind("Equipment"),
}


class CarWars(Game[Pedestrian, CarWarsItem, HouseRules, CarWarsAttack]):
    id = "car-wars"
    title = "Car Wars"
    credit = (
        "Car Wars is by Steve Jackson Games. The melee, armor, shield and initiative house rules are by Tony Kontes, "
        "and the cover variant is by Robert J. Garitta."
    )
    unit, bulk_unit = "lb", "GE"
    kinds, kind_signs = _KINDS, _SIGNS
    character_type, item_type, settings_type, attack_type = Pedestrian, CarWarsItem, HouseRules, CarWarsAttack
    fights = CarWarsFights()
    party_columns = sheet.PARTY_COLUMNS
    shot_range = (USUAL_RANGE, "inches")
    own_item_keys = ("cost", "weight", "ge")

    def new_character(self, name: str, settings: HouseRules) -> Pedestrian:
        purse = Entry(amount=settings.starting_money, what="Starting money")
        return Pedestrian(name=name, skills=dict.fromkeys(FREE_SKILLS, 0), ledger=(purse,))

    def checked_character(self, character: Pedestrian, settings: HouseRules) -> Pedestrian:
        skills = checked_levels("skill", character.skills, SKILLS, 0, HIGHEST_LEVEL)
        return replace(character, skills=skills, arm_wounds=min(character.arm_wounds, character.wounds))

    def load(self, character: Pedestrian, settings: HouseRules) -> Load:
        return load.assess(self, character, settings)

    def describe(self, item: CarWarsItem, settings: HouseRules) -> str:
        item = arms.in_force(item, settings)
        words = []
        if item.kind in WEAPONS:
            damage = item.damage or ("as its grenade" if item.shots and item.calibre else "none")
            words = [f"to hit {item.to_hit}", f"damage {damage}"]
            words += [f"initiative {item.initiative:+}"] * (item.kind == "melee")
            words += [f"{item.shots} shots"] * (item.shots > 1) + sheet.traits(item)
        elif item.kind in (*ARMORS, "shield"):
            words = [arms.protection_words(item), *["move -2 and GE limit 5"] * item.bulky]
        elif item.pockets:
            words = [f"pockets for {', '.join(item.pockets)}"]
        elif item.capacity is not None:
            words = [f"holds {number(item.capacity)} GE"]
        worn = load.own_ge(item, "worn")
        words.append(f"{number(item.ge)} GE" + f" ({number(worn)} worn)" * (worn != item.ge))
        return sentence(", ".join(words))

    def protection(self, character: Pedestrian) -> str:
        return sheet.protection(character)

    def sheet(self, character: Pedestrian, settings: HouseRules) -> list[Block]:
        return sheet.sheet(character, settings)

    def party_row(self, character: Pedestrian, settings: HouseRules) -> tuple[tuple[int, ...], Sequence[Cell]]:
        return sheet.party_row(character, settings)

    def reference(self, settings: HouseRules) -> list[Block]:
        return reference(settings)

    def options(
        self, attacker: Pedestrian, defender: Pedestrian, attack: CarWarsAttack, settings: HouseRules
    ) -> set[str]:
        return attacks.options(attacker, attack, settings)

    def odds(self, attacker: Pedestrian, defender: Pedestrian, attack: CarWarsAttack, settings: HouseRules) -> Odds:
        return odds.odds(attacker, defender, attack, settings)

    def strike(
        self, attacker: Pedestrian, defender: Pedestrian, attack: CarWarsAttack, settings: HouseRules, dice: Thrower
    ) -> tuple[Pedestrian, Pedestrian]:
        return odds.strike(attacker, defender, attack, settings, dice)[:2]

    def usual_attack(
        self, attacker: Pedestrian, weapon: int | None = None, distance: Fraction | None = None
    ) -> CarWarsAttack:
        melee = attacks.chosen_arm(attacker, CarWarsAttack(weapon=weapon), HouseRules()).melee
        return CarWarsAttack(weapon=weapon, range=None if melee else USUAL_RANGE if distance is None else distance)

    def face_off(self, one: Pedestrian, other: Pedestrian, settings: HouseRules) -> list[Figure]:
        try:
            result = duel(one, other, settings)
        except Refused as refusal:
            return [stated("Wins the duel", "—", str(refusal))]
        how = "Face to face with melee weapons or bare hands, nobody parrying, until one falls"
        figures = [chance("Wins the duel", result.a_wins, how), chance("Loses the duel", result.b_wins, how)]
        figures += [chance("Stalemate", result.stalemate, "Neither can hurt the other")] * bool(result.stalemate)
        turns = stated("Turns on average", number(result.turns, 1), f"Exactly {result.turns}", value=result.turns)
        return [*figures, turns]

    def in_play(self, item: CarWarsItem, settings: HouseRules) -> CarWarsItem:
        if settings.published_figures and item.published_cost is not None:
            return replace(item, cost=item.published_cost)
        return item

    def checked_item(self, item: CarWarsItem) -> CarWarsItem:
        item = super().checked_item(item)
        if item.protects > 6 * (item.protect_dice if item.kind == "ablative" else 1):
            raise Refused(f"Protects up to: the dice can't show {item.protects}.")
        return item

    def guess_figures(self, kind: str, given: Mapping[str, Any]) -> dict[str, Any]:
        if kind == "ablative" and given.get("protects", 0) > 6:
            return {"protect_dice": 2}
        return {"harms": "tires"} if kind == "gun" else {}

    def contents_bulk(self, character: Pedestrian, holder: Owned) -> Fraction:
        return load.contents_ge(character, holder)

    def bulk_figures(self, character: Pedestrian) -> Mapping[int, Fraction]:
        return load.ge_by_stack(character)

    def wears(self, item: CarWarsItem) -> bool:
        return bool(item.dp)

    def condition(self, gear: Owned) -> list[str]:
        loaded = [gear.ammunition.name] if gear.ammunition and gear.rounds else []
        return super().condition(gear) + loaded + [f"{arms.armor_left(gear)}/{gear.item.dp} DP"] * bool(gear.item.dp)

    def weapons(self, character: Pedestrian) -> list[tuple[int, str]]:
        held = {gear.id for gear in character.in_use("wielded")}
        fixed = {gear.id: f"{gear.name} (fixed)" for gear in character.gear if gear.inside in held}
        found = [(gear_id, fixed.get(gear_id, label)) for gear_id, label in super().weapons(character)]
        return [*found, (attacks.COLLISION, "A fall or collision")]


GAME = CarWars()
