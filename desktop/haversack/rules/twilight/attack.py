"""An attack, armed or not: its odds, and its roll."""

from haversack.rules.errors import Refused
from haversack.rules.game import BARE_HANDS
from haversack.rules.report import Odds
from haversack.rules.throws import Thrower
from haversack.rules.twilight import fire, unarmed
from haversack.rules.twilight.model import Owned, RefereeRules, Soldier, TwilightAttack
from haversack.rules.twilight.odds import fire_odds, fire_title, punch_odds
from haversack.rules.twilight.skills import check_conscious, earn_aloud


def gun_of(soldier: Soldier, weapon: int | None) -> Owned | None:
    if weapon is None:
        return next(iter(soldier.in_use("wielded", "gun")), None)
    return None if weapon == BARE_HANDS else soldier.owned(weapon)


def _ready(soldier: Soldier, attack: TwilightAttack) -> Owned | None:
    check_conscious(soldier)
    gun = gun_of(soldier, attack.weapon)
    if gun and gun.broken:
        raise Refused(f"{gun.name} is broken.")
    return gun


def odds(soldier: Soldier, target: Soldier, attack: TwilightAttack, rules: RefereeRules) -> Odds:
    gun = _ready(soldier, attack)
    return fire_odds(soldier, target, gun, attack, rules) if gun else punch_odds(soldier, target, rules)


def strike(
    soldier: Soldier, target: Soldier, attack: TwilightAttack, rules: RefereeRules, dice: Thrower
) -> tuple[Soldier, Soldier]:
    if gun := _ready(soldier, attack):
        dice.say(f"{fire_title(soldier, target, gun, attack)}.")
        return fire.strike(soldier, target, gun, attack, rules, dice)
    dice.say(f"{soldier.name} punches {target.name}.")
    result = unarmed.punch(soldier, target, rules, dice)
    return earn_aloud(soldier, unarmed.MELEE, result.hit, rules, dice), unarmed.punched(target, result)
