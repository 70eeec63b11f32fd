"""An attack, armed or not: its odds, and its roll."""

from msgspec.structs import replace

from haversack.rules.chance.throws import Thrower
from haversack.rules.fighting.attack import BARE_HANDS
from haversack.rules.games.twilight import fire, phrases, unarmed
from haversack.rules.games.twilight.model import Owned, RefereeRules, Soldier, TwilightAttack
from haversack.rules.games.twilight.odds import fire_odds, firing, punch_odds
from haversack.rules.games.twilight.skills import check_conscious, earn_aloud
from haversack.rules.values.blocks import Odds
from haversack.rules.values.errors import Refused
from haversack.rules.values.ids import Id
from haversack.rules.values.names import listed

MOST_NEWS = 200


def gun_of(soldier: Soldier, weapon: Id | None) -> Owned | None:
    if weapon is None:
        return next(iter(soldier.inventory.in_use("wielded", "gun")), None)
    return None if weapon == BARE_HANDS else soldier.owned(weapon)


def _ready(soldier: Soldier, attack: TwilightAttack) -> Owned | None:
    check_conscious(soldier)
    gun = gun_of(soldier, attack.weapon)
    if gun and gun.item.kind != "gun":
        raise Refused(f"{gun.name} isn't a firearm. Its card on the Character tab has the roll and the damage.")
    if gun and gun.broken:
        raise Refused(f"{gun.name} is broken.")
    return gun


def odds(soldier: Soldier, target: Soldier, attack: TwilightAttack, rules: RefereeRules) -> Odds:
    gun = _ready(soldier, attack)
    return fire_odds(soldier, target, gun, attack, rules) if gun else punch_odds(soldier, target, rules)


def _with_news(soldier: Soldier, before: Soldier, line: str) -> Soldier:
    """It goes ahead of any rise that it brought. A campaign that never ends a day keeps only the latest."""
    return replace(soldier, news=(*before.news, line, *soldier.news[len(before.news) :])[-MOST_NEWS:])


def strike(
    soldier: Soldier, target: Soldier, attack: TwilightAttack, rules: RefereeRules, dice: Thrower
) -> tuple[Soldier, Soldier]:
    if gun := _ready(soldier, attack):
        announced = firing(soldier, target, gun, attack)
        dice.note(announced)
        one, two = fire.strike(soldier, target, gun, attack, rules, dice)
    else:
        announced = phrases.PUNCHES(who=soldier.name, target=target.name)
        dice.note(announced)
        result = unarmed.punch(soldier, target, rules, dice)
        one, two = earn_aloud(soldier, unarmed.MELEE, result.hit, rules, dice), unarmed.punched(target, result)
    taken = {place: damage - target.damage.get(place, 0) for place, damage in two.damage.items()}
    harm = [f"{damage} to the {place}" for place, damage in taken.items() if damage]
    if two.stun > target.stun:
        harm.append(f"{two.stun - target.stun} stun")
    line = f"{announced.title}: {listed(harm) or 'no harm done'}"
    return _with_news(one, soldier, line), _with_news(two, target, line) if harm else two
