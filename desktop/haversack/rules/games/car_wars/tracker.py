"""A Car Wars fight: order, attacks and parries left, holding off, and timed actions."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby

from msgspec.structs import replace

from haversack.rules.chance.dice import D6
from haversack.rules.chance.throws import Thrower
from haversack.rules.characters.ammunition import kinds_for, reload
from haversack.rules.fighting.fight import Fight, Fighter, FightRules, Move
from haversack.rules.games.car_wars import arms, load
from haversack.rules.games.car_wars.arms import Arm
from haversack.rules.games.car_wars.attack import COLLISION, chosen_arm
from haversack.rules.games.car_wars.model import DP, STATES, UNCONSCIOUS, WEAPONS, CarWarsAttack, HouseRules, Pedestrian
from haversack.rules.games.car_wars.odds import strike
from haversack.rules.gear import arranging
from haversack.rules.gear.inventory import Use
from haversack.rules.values.amounts import money
from haversack.rules.values.errors import Refused
from haversack.rules.values.ids import Id
from haversack.rules.values.names import counted


class CarWarsFighter(Fighter[Pedestrian], frozen=True, kw_only=True):
    initiative: int | None = None  # fixed on the first turn, until another weapon is drawn
    missile: bool = False
    close: bool = False  # their last attack was in melee
    left: int = 0  # attacks, which parries use up too
    attacked: bool = False
    held_off: bool = False
    busy: int = 0  # seconds
    doing: str = ""
    doing_gear: int = 0
    dropped: tuple[int, ...] = ()


CarWarsFight = Fight[CarWarsFighter]
_ENDS_AS: dict[str, Use] = {"drawing": "wielded", "unslinging": "wielded", "slinging": "worn", "dropping": "stored"}
_ENDS_AS["picking up"] = "wielded"


def _standing(fighter: CarWarsFighter) -> bool:
    return fighter.character.wounds < UNCONSCIOUS


def _attacks(character: Pedestrian, rules: HouseRules) -> int:
    return arms.martial(character, arms.main_arm(character, rules)).attacks


def _leading(fighter: CarWarsFighter, rules: HouseRules) -> Arm:
    """With both a gun and a blade in hand: the blade, once it has been used or the gun is empty."""
    arm, blade = arms.main_arm(fighter.character, rules), arms.melee_arm(fighter.character, rules)
    empty = arm.stack is not None and arm.item.shots > 0 and not arm.stack.rounds
    return blade if not blade.bare and (fighter.close or empty) else arm


def _timed(fighter: CarWarsFighter, rules: HouseRules) -> CarWarsFighter:
    arm = _leading(fighter, rules)
    return replace(fighter, initiative=int(load.initiative(fighter.character, arm, rules).value), missile=not arm.melee)


def _finished(fighter: CarWarsFighter, rules: HouseRules, dice: Thrower) -> CarWarsFighter:
    character, doing = fighter.character, fighter.doing
    fighter = replace(fighter, busy=0, doing="")
    gear = next((gear for gear in character.inventory.stacks if gear.id == fighter.doing_gear), None)
    if gear is None or not _standing(fighter):
        return fighter
    if doing == "drawing":
        held = character.inventory.in_use("wielded", *WEAPONS)
        character = character.having(arranging.put_away(character.inventory, held, "carried"))
    dice.say(f"{fighter.name} has finished {doing} {gear.name}.")
    fighter = replace(fighter, character=character.having(arranging.put(character.inventory, gear.id, _ENDS_AS[doing])))
    fighter = replace(fighter, dropped=(*fighter.dropped, gear.id)) if doing == "dropping" else fighter
    return _timed(fighter, rules) if doing == "drawing" else fighter


def _ties_rolled(tied: list[CarWarsFighter], dice: Thrower) -> list[CarWarsFighter]:
    if len(tied) < 2:
        return tied
    rolls = {fighter.id: dice.roll(f"{fighter.name}, tied for initiative", D6) for fighter in tied}
    ordered = sorted(tied, key=lambda fighter: -rolls[fighter.id])
    groups = groupby(ordered, lambda fighter: rolls[fighter.id])
    return [fighter for _, group in groups for fighter in _ties_rolled(list(group), dice)]


def _place(fighter: CarWarsFighter) -> tuple[bool, int]:
    return not fighter.missile, -(fighter.initiative or 0)


def _check_free(fighter: CarWarsFighter, verb: str) -> None:
    if not _standing(fighter):
        raise Refused(f"{fighter.name} is {STATES[fighter.character.wounds].lower()} and can't {verb}.")
    if fighter.busy:
        raise Refused(f"{fighter.name} is busy {fighter.doing} for {counted(fighter.busy, 'second')} and can't {verb}.")
    if not fighter.left:
        raise Refused(f"{fighter.name} has no attacks left this turn, and so can't {verb}.")


class CarWarsFights(FightRules[CarWarsFighter, HouseRules, CarWarsAttack]):
    fighter_type = CarWarsFighter
    columns = ("Initiative", "DP", "Attacks", "Weapon", "Armor", "State")

    def row(self, fight: CarWarsFight, fighter: CarWarsFighter, settings: HouseRules) -> Sequence[str]:
        character = fighter.character
        timed = _timed(fighter, settings) if fighter.initiative is None else fighter
        arm, armor, shield = _leading(fighter, settings), arms.armor_of(character), arms.shield_of(character)
        weapon = arm.item.name + (f" ({arm.stack.rounds})" if arm.stack and arm.item.shots else "")
        weapon += f", {arm.stack.ammunition.name}" if arm.stack and arm.stack.ammunition and arm.stack.rounds else ""
        guards = [f"{armor.item.name}{f' ({arms.armor_left(armor)} DP)' * bool(armor.item.dp)}"] if armor else []
        state = [STATES[character.wounds]]
        state += ["held off"] * fighter.held_off + [f"{fighter.doing}, {fighter.busy} s"] * bool(fighter.busy)
        state += ["joins next turn"] * bool(fight.turn and fighter.initiative is None)
        state += [f"{gear.name} broken" for gear in character.inventory.in_use("wielded") if gear.broken]
        return (
            f"{timed.initiative}{' missile' * timed.missile}",
            f"{DP - character.wounds}/{DP}",
            f"{fighter.left if _standing(fighter) else 0} left" if fight.turn else "",
            weapon,
            ", ".join(guards + ([shield.item.name] if shield else [])) or "None",
            ", ".join(state),
        )

    def next_turn(self, fight: CarWarsFight, settings: HouseRules, dice: Thrower) -> CarWarsFight:
        dice.say(f"— Turn {fight.turn + 1} —")
        fighters = []
        for fighter in fight.fighters:
            if fighter.initiative is None or fighter.missile == _leading(fighter, settings).melee:
                fighter = _timed(fighter, settings)  # new to the fight, or changing between missiles and melee
            if fighter.busy:
                fighter = (
                    _finished(fighter, settings, dice) if fighter.busy == 1 else replace(fighter, busy=fighter.busy - 1)
                )
            left = 0 if fighter.busy else _attacks(fighter.character, settings)
            fighters.append(replace(fighter, left=left, attacked=False, held_off=False))
        standing = sorted(filter(_standing, fighters), key=_place)
        order = [fighter for _, tied in groupby(standing, _place) for fighter in _ties_rolled(list(tied), dice)]
        dice.say(f"Order: {', '.join(fighter.name for fighter in order) or 'nobody is standing'}.")
        down = [fighter for fighter in fighters if not _standing(fighter)]
        return replace(fight, turn=fight.turn + 1, fighters=(*order, *down))

    def prepared(
        self,
        fight: CarWarsFight,
        attacker: CarWarsFighter,
        defender: CarWarsFighter,
        attack: CarWarsAttack,
        settings: HouseRules,
    ) -> CarWarsAttack:
        if attack.weapon == COLLISION:
            return attack
        _check_free(attacker, "attack")
        arm = chosen_arm(attacker.character, attack, settings)
        ready = [each.stack.id for each in arms.in_hand(attacker.character, settings) if each.stack]
        if arm.stack and not arm.stack.broken and arm.stack.id not in ready:
            raise Refused(f"{arm.stack.name} isn't in hand. Draw it first, under Other actions.")
        if attacker.held_off and arm.melee and not arm.spear:
            raise Refused(f"{attacker.name} is held off by a spear, and can reply only with a missile or a spear.")
        if attack.parry:
            _check_free(defender, "parry")
        return attack

    def attack(
        self,
        fight: CarWarsFight,
        attacker: CarWarsFighter,
        defender: CarWarsFighter,
        attack: CarWarsAttack,
        settings: HouseRules,
        dice: Thrower,
    ) -> CarWarsFight:
        arm = chosen_arm(attacker.character, attack, settings)
        one, two, result = strike(attacker.character, defender.character, attack, settings, dice)
        if attack.weapon != COLLISION:
            left = 0 if result.broke or arms.martial(one, arm).attacks == 1 else attacker.left - 1
            fight = fight.change(attacker.id, character=one, left=left, attacked=True, close=arm.melee)
        held = arm.spear and attack.spear == "standing" and attack.target == "pedestrian" and result.hit
        held = held and not defender.attacked and two.wounds < UNCONSCIOUS and not arms.melee_arm(two, settings).spear
        if held:
            dice.say(f"{defender.name} is held off for this turn.")
        left = defender.left - (result.parried is not None)
        return fight.change(defender.id, character=two, left=left, held_off=defender.held_off or held)

    def is_down(self, fighter: CarWarsFighter) -> bool:
        return not _standing(fighter)

    def up_next(self, fight: CarWarsFight, settings: HouseRules) -> CarWarsFighter | None:
        able = (
            each for each in fight.fighters if _standing(each) and each.left and (each.missile or not each.held_off)
        )
        return next(able, None)

    def moves(self, fight: CarWarsFight, fighter: CarWarsFighter, settings: HouseRules) -> list[Move[CarWarsFighter]]:
        character = fighter.character
        ready = [arm.stack for arm in arms.in_hand(character, settings)]
        found = [Move("Pass for the rest of this turn", partial(_pass, fighter))]
        on_the_ground = [gear for gear in character.inventory.in_use("stored") if gear.id in fighter.dropped]
        for gear in (*character.inventory.carried, *on_the_ground):
            timed = []
            if gear in on_the_ground:
                timed = [] if arms.shield_of(character) else [("Pick up", "picking up", 3)]
            elif gear.item.kind in WEAPONS and gear not in ready and not gear.broken:
                timed = [("Draw", "drawing", arms.draw_seconds(gear.item))]
                if arms.quick_draw_number(character, arms.arm_of(gear, settings)) is not None:
                    found.append(Move(f"Quick draw {gear.name}", partial(_quick_draw, fighter, gear.id, settings)))
            elif gear.item.kind == "shield" and character.inventory.place(gear).use == "wielded":
                timed = [("Sling", "slinging", 3), ("Drop", "dropping", 1)]
            elif gear.item.kind == "shield" and not arms.shield_of(character):
                timed = [("Unsling", "unslinging", 3)]
            elif gear in ready and gear.spent:
                price = "" if gear.item.calibre else f", {money(gear.spent * (gear.item.shot_cost or 0))}"
                for kind in kinds_for(character, gear) or [""]:
                    label = f"Reload {gear.name}{f' with {kind}' * bool(kind)} (1 s{price})"
                    found.append(Move(label, partial(_reload, fighter, gear.id, kind)))
            for verb, doing, seconds in timed:
                found.append(
                    Move(f"{verb} {gear.name} ({seconds} s)", partial(_begin, fighter, gear.id, doing, seconds))
                )
        return found


def _pass(fighter: CarWarsFighter, fight: CarWarsFight, dice: Thrower) -> CarWarsFight:
    dice.say(f"{fighter.name} passes.")
    return fight.change(fighter.id, left=0)


def _reload(fighter: CarWarsFighter, gear_id: Id, kind: str, fight: CarWarsFight, dice: Thrower) -> CarWarsFight:
    _check_free(fighter, "reload")
    character = reload(fighter.character, gear_id, kind)
    paid = fighter.character.money - character.money
    how = f" with {kind}" * bool(kind) + f", and pays {money(paid)} for the shots" * bool(paid)
    dice.say(f"{fighter.name} reloads {character.owned(gear_id).name}{how}.")
    return fight.change(fighter.id, character=character, left=0)


def _begin(
    fighter: CarWarsFighter, gear_id: Id, doing: str, seconds: int, fight: CarWarsFight, dice: Thrower
) -> CarWarsFight:
    _check_free(fighter, f"start {doing}")
    name = fighter.character.owned(gear_id).name
    dice.say(f"{fighter.name} starts {doing} {name}: {counted(seconds, 'second')}, at a walk at most.")
    return fight.change(fighter.id, busy=seconds, doing=doing, doing_gear=gear_id, left=0)


def _quick_draw(
    fighter: CarWarsFighter, gear_id: Id, rules: HouseRules, fight: CarWarsFight, dice: Thrower
) -> CarWarsFight:
    _check_free(fighter, "draw")
    gear = fighter.character.owned(gear_id)
    highest = arms.quick_draw_number(fighter.character, arms.arm_of(gear, rules)) or 0
    quick = dice.under(f"{fighter.name} tries a quick draw, at or under {highest}", D6, highest, "quick", "too slow")
    if seconds := arms.draw_seconds(gear.item, quick):
        return _begin(fighter, gear_id, "drawing", seconds, fight, dice)
    drawn = _finished(replace(fighter, doing="drawing", doing_gear=gear_id), rules, dice)
    used = _attacks(fighter.character, rules) - fighter.left
    left = max(0, _attacks(drawn.character, rules) - used)
    return fight.change(
        fighter.id, character=drawn.character, initiative=drawn.initiative, missile=drawn.missile, left=left
    )
