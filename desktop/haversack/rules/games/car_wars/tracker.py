"""A Car Wars fight: the order of each turn, and attacks in it."""

from collections.abc import Sequence
from itertools import groupby

from msgspec.structs import replace

from haversack.rules.chance.dice import D6
from haversack.rules.chance.throws import Thrower
from haversack.rules.fighting.fight import FightColumn, FightRules, Move
from haversack.rules.fighting.log import TURN_BEGINS
from haversack.rules.games.car_wars import arms, phrases, turn
from haversack.rules.games.car_wars.arms import Arm
from haversack.rules.games.car_wars.attack import COLLISION, chosen_arm, set_up
from haversack.rules.games.car_wars.fighter import CarWarsFight, CarWarsFighter
from haversack.rules.games.car_wars.model import DP, STATES, UNCONSCIOUS, WEAPONS, CarWarsAttack, HouseRules, Pedestrian
from haversack.rules.games.car_wars.moves import finished, moves_of
from haversack.rules.games.car_wars.odds import strike
from haversack.rules.games.car_wars.turn import FRESH, TurnState
from haversack.rules.values.errors import Refused


def _ties_rolled(tied: list[CarWarsFighter], dice: Thrower) -> list[CarWarsFighter]:
    if len(tied) < 2:
        return tied
    rolls = {fighter.id: dice.roll(f"{fighter.name}, tied for initiative", D6) for fighter in tied}
    ordered = sorted(tied, key=lambda fighter: -rolls[fighter.id])
    groups = groupby(ordered, lambda fighter: rolls[fighter.id])
    return [fighter for _, group in groups for fighter in _ties_rolled(list(group), dice)]


def _place(fighter: CarWarsFighter) -> tuple[bool, int]:
    return not fighter.missile, -(fighter.initiative or 0)


def _at_turn_start(fighter: CarWarsFighter, rules: HouseRules, dice: Thrower) -> CarWarsFighter:
    if fighter.initiative is None or fighter.missile == fighter.leading_arm(rules).melee:
        fighter = fighter.with_initiative(rules)  # new to the fight, or changing between missiles and melee
    if fighter.task_seconds > 1:
        return replace(fighter, task_seconds=fighter.task_seconds - 1, this_turn=TurnState(done=True))
    return replace(finished(fighter, rules, dice) if fighter.task else fighter, this_turn=FRESH)


def _weapon_words(arm: Arm) -> str:
    if not (arm.stack and arm.item.shots):
        return arm.item.name
    words = f"{arm.item.name} ({arm.stack.rounds})"
    return f"{words}, {arm.stack.ammunition.name}" if arm.stack.ammunition and arm.stack.rounds else words


def _guard_words(character: Pedestrian) -> str:
    words = []
    for stack in filter(None, (arms.armor_of(character), arms.shield_of(character))):
        if stack.broken:
            words.append(f"{stack.item.name} (broken)")
        else:
            words.append(f"{stack.item.name} ({arms.armor_left(stack)} DP)" if stack.item.dp else stack.item.name)
    return ", ".join(words) or "None"


def _state_words(fighter: CarWarsFighter, started: bool) -> str:
    words = [STATES[fighter.character.wounds]]
    if fighter.this_turn.held_off:
        words.append("held off")
    if fighter.task:
        words.append(f"{fighter.task}, {fighter.task_seconds} s")
    if started and fighter.initiative is None:
        words.append("joins next turn")
    words += [
        f"{stack.name} broken" for stack in fighter.character.inventory.in_use("wielded", *WEAPONS) if stack.broken
    ]
    return ", ".join(words)


class CarWarsFights(FightRules[CarWarsFighter, HouseRules, CarWarsAttack]):
    fighter_type = CarWarsFighter
    columns = (
        FightColumn("Initiative", 10),
        FightColumn("DP", 4),
        FightColumn("Attacks", 8),
        FightColumn("Weapon"),
        FightColumn("Armor"),
        FightColumn("State"),
    )

    def row(self, fight: CarWarsFight, fighter: CarWarsFighter, settings: HouseRules) -> Sequence[str]:
        timed = fighter.with_initiative(settings) if fighter.initiative is None else fighter
        return (
            f"{timed.initiative} missile" if timed.missile else str(timed.initiative),
            f"{DP - fighter.character.wounds}/{DP}",
            f"{fighter.attacks_left(settings)} left" if fight.turn else "",
            _weapon_words(fighter.leading_arm(settings)),
            _guard_words(fighter.character),
            _state_words(fighter, started=bool(fight.turn)),
        )

    def next_turn(self, fight: CarWarsFight, settings: HouseRules, dice: Thrower) -> CarWarsFight:
        dice.tell(TURN_BEGINS, name=self.turn_name, number=fight.turn + 1)
        fighters = [_at_turn_start(fighter, settings, dice) for fighter in fight.fighters]
        standing = sorted((fighter for fighter in fighters if fighter.standing), key=_place)
        order = [fighter for _, tied in groupby(standing, _place) for fighter in _ties_rolled(list(tied), dice)]
        if order:
            dice.tell(phrases.ORDER, names=", ".join(fighter.name for fighter in order))
        else:
            dice.tell(phrases.NOBODY_STANDING)
        down = [fighter for fighter in fighters if not fighter.standing]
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
        arm = chosen_arm(attacker.character, attack, settings)
        attacker.check_free("attack", settings, arm)
        ready = [each.stack.id for each in arms.in_hand(attacker.character, settings) if each.stack]
        if arm.stack and not arm.stack.broken and arm.stack.id not in ready:
            raise Refused(f"{arm.stack.name} isn't in hand. Draw it first, under Other actions.")
        if not turn.may_reply(attacker.this_turn, arm):
            raise Refused(f"{attacker.name} is held off by a spear, and can reply only with a missile or a spear.")
        if attack.parry:
            defender.check_free("parry", settings, arms.parrying_arm(defender.character, settings))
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
        setup = set_up(attacker.character, defender.character, attack, settings)
        one, two, result = strike(attacker.character, defender.character, attack, settings, dice)
        holds_off = setup.holds_off and two.wounds < UNCONSCIOUS
        own, theirs = turn.after_blow(attacker.this_turn, defender.this_turn, result, setup.attacks, holds_off)
        if theirs.held_off and not defender.this_turn.held_off:
            dice.tell(phrases.HELD_OFF, who=defender.name)
        if attack.weapon != COLLISION:
            fight = fight.change(attacker.id, character=one, this_turn=own, in_melee=setup.arm.melee)
        return fight.change(defender.id, character=two, this_turn=theirs)

    def is_down(self, fighter: CarWarsFighter) -> bool:
        return not fighter.standing

    def up_next(self, fight: CarWarsFight, settings: HouseRules) -> CarWarsFighter | None:
        able = (each for each in fight.fighters if each.attacks_left(settings))
        return next((each for each in able if turn.may_reply(each.this_turn, each.leading_arm(settings))), None)

    def moves(self, fight: CarWarsFight, fighter: CarWarsFighter, settings: HouseRules) -> list[Move[CarWarsFighter]]:
        return moves_of(fighter, settings)

    def without_loose_ends(self, fight: CarWarsFight) -> CarWarsFight:
        for fighter in fight.fighters:
            if fighter.task and fighter.task_stack not in fighter.character.inventory.by_id:
                fight = fight.with_fighter(fighter.without_task())
        return fight
