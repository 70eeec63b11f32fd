"""A Twilight: 2000 fight: one action a round, aiming, and unarmed matches."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace

from haversack.rules.chance.events import Event
from haversack.rules.chance.throws import Thrower
from haversack.rules.characters import ammunition
from haversack.rules.fighting.fight import Fight, FightColumn, Fighter, FightRules, Move
from haversack.rules.fighting.log import TURN_BEGINS
from haversack.rules.games.twilight import body, phrases, unarmed
from haversack.rules.games.twilight.attack import gun_of, strike
from haversack.rules.games.twilight.model import RefereeRules, Soldier, TwilightAttack
from haversack.rules.games.twilight.skills import check_conscious, stun_level
from haversack.rules.gear import arranging
from haversack.rules.values.amounts import counted
from haversack.rules.values.errors import Refused
from haversack.rules.values.ids import Id


class TwilightFighter(Fighter[Soldier], frozen=True, kw_only=True):
    acted: bool = False
    aiming: bool = False
    out: bool = False  # of action, by the referee's ruling


TwilightFight = Fight[TwilightFighter]


def _check_free(fighter: TwilightFighter) -> None:
    check_conscious(fighter.character)
    if fighter.out:
        raise Refused(f"{fighter.name} is out of action.")
    if fighter.acted:
        raise Refused(f"{fighter.name} has already acted this round.")


def _act(
    fighter: TwilightFighter,
    event: Event,
    change: Callable[[Soldier], Soldier] | None,
    aiming: bool,
    fight: TwilightFight,
    dice: Thrower,
) -> TwilightFight:
    _check_free(fighter)
    dice.note(event)
    if fighter.aiming and not aiming:
        dice.tell(phrases.LOSES_AIM, who=fighter.name)
    character = change(fighter.character) if change else fighter.character
    return fight.change(fighter.id, character=character, acted=True, aiming=aiming)


def _readied(gear_id: Id, soldier: Soldier) -> Soldier:
    inventory = arranging.put_away(soldier.inventory, soldier.inventory.in_use("wielded", "gun"), "carried")
    return soldier.having(arranging.put(inventory, gear_id, "wielded"))


def _rule_on(fighter: TwilightFighter, fight: TwilightFight, dice: Thrower) -> TwilightFight:
    dice.tell(phrases.RULED_IN if fighter.out else phrases.RULED_OUT, who=fighter.name)
    return fight.change(fighter.id, out=not fighter.out, aiming=False)


def _end_match(fight: TwilightFight, dice: Thrower) -> TwilightFight:
    dice.tell(phrases.MATCH_ENDS)
    for fighter in fight.fighters:
        if stun := fighter.character.stun:
            dice.tell(phrases.STUN_CLEARS, who=fighter.name, stun=stun, lasting=unarmed.lasting_damage(stun))
            fight = fight.change(fighter.id, character=unarmed.end_match(fighter.character))
    return fight


class TwilightFights(FightRules[TwilightFighter, RefereeRules, TwilightAttack]):
    fighter_type = TwilightFighter
    columns = (FightColumn("Initiative", 10), FightColumn("Weapon"), FightColumn("Wounds"), FightColumn("State"))
    turn_name, next_label = "Round", "Next round"
    tracked = frozenset({"aimed"})

    def row(self, fight: TwilightFight, fighter: TwilightFighter, settings: RefereeRules) -> Sequence[str]:
        soldier = fighter.character
        gun = gun_of(soldier, None)
        wounds = [
            f"{place} {body.WOUNDS[body.wound(soldier, place, settings)]}" for place, n in soldier.damage.items() if n
        ]
        state = [f"{body.STUNS[stun_level(soldier)]} ({soldier.stun})"] if stun_level(soldier) else []
        flags = {"out of action": fighter.out, "aiming": fighter.aiming, "has acted": fighter.acted}
        state += [words for words, holds in flags.items() if holds]
        return (
            body.initiative(soldier, settings).text,
            f"{gun.item.name} ({gun.rounds})" if gun else "Bare hands",
            ", ".join(wounds).capitalize() or "Unhurt",
            ", ".join(state).capitalize() or "Ready",
        )

    def next_turn(self, fight: TwilightFight, settings: RefereeRules, dice: Thrower) -> TwilightFight:
        def place(fighter: TwilightFighter) -> tuple[int, int]:
            return -int(body.initiative(fighter.character, settings).value), -fighter.character.attributes["AGL"]

        dice.tell(TURN_BEGINS, name=self.turn_name, number=fight.turn + 1)
        fighters = tuple(replace(fighter, acted=False) for fighter in sorted(fight.fighters, key=place))
        return replace(fight, turn=fight.turn + 1, fighters=fighters)

    def prepared(
        self,
        fight: TwilightFight,
        attacker: TwilightFighter,
        defender: TwilightFighter,
        attack: TwilightAttack,
        settings: RefereeRules,
    ) -> TwilightAttack:
        _check_free(attacker)
        gun = gun_of(attacker.character, attack.weapon)
        if gun and attacker.character.inventory.place(gun).use != "wielded":
            raise Refused(f"{gun.name} isn't in hand. Ready it first, under Other actions.")
        return replace(attack, aimed=attacker.aiming)

    def attack(
        self,
        fight: TwilightFight,
        attacker: TwilightFighter,
        defender: TwilightFighter,
        attack: TwilightAttack,
        settings: RefereeRules,
        dice: Thrower,
    ) -> TwilightFight:
        one, two = strike(attacker.character, defender.character, attack, settings, dice)
        return fight.change(attacker.id, character=one, acted=True, aiming=False).change(defender.id, character=two)

    def is_down(self, fighter: TwilightFighter) -> bool:
        return fighter.out or stun_level(fighter.character) == 3

    def up_next(self, fight: TwilightFight, settings: RefereeRules) -> TwilightFighter | None:
        return next((each for each in fight.fighters if not each.acted and not self.is_down(each)), None)

    def moves(
        self, fight: TwilightFight, fighter: TwilightFighter, settings: RefereeRules
    ) -> list[Move[TwilightFighter]]:
        inventory, who = fighter.character.inventory, fighter.name
        found: list[Move[TwilightFighter]] = []
        if gun_of(fighter.character, None):
            found.append(Move(("aim",), "Aim", partial(_act, fighter, phrases.AIMS(who=who), None, True)))
        for gun in (stack for stack in inventory.in_a_fight.carried if stack.item.kind == "gun"):
            name = f"{gun.name} ({counted(gun.rounds, 'round')})"
            if inventory.place(gun).use != "wielded":
                act = partial(_act, fighter, phrases.READIES(who=who, gun=gun.name), partial(_readied, gun.id), False)
                found.append(Move(("ready", gun.id), f"Ready {name}", act))
            elif gun.room:
                kinds = ammunition.kinds_for(fighter.character, gun, in_a_fight=True)
                for kind in kinds if len(kinds) > 1 else [""]:
                    change = partial(ammunition.reload_in_a_fight, gun_id=gun.id, kind=kind)
                    act = partial(_act, fighter, phrases.RELOADS(who=who, gun=gun.name), change, False)
                    key, label = ("reload", gun.id), f"Reload {name}"
                    found.append(Move((*key, kind), f"{label} with {kind}", act) if kind else Move(key, label, act))
        found += [
            Move(
                ("other",),
                "Move, or do something else",
                partial(_act, fighter, phrases.ACTS_OTHERWISE(who=who), None, False),
            ),
            Move(("wait",), "Wait", partial(_act, fighter, phrases.WAITS(who=who), None, fighter.aiming)),
        ]
        if fighter.out:
            found.append(Move(("rule in",), "Rule back in action", partial(_rule_on, fighter)))
        else:
            found.append(Move(("rule out",), "Rule out of action", partial(_rule_on, fighter)))
        if any(each.character.stun for each in fight.fighters):
            found.append(Move(("end match",), "End the unarmed match, for everyone", _end_match))
        return found
