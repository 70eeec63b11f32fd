"""The referee's day: task rolls, neutral re-rolls, vehicles, routines and the activity log."""

from collections.abc import Iterable
from fractions import Fraction
from math import ceil

from msgspec.structs import replace

from haversack.rules.chance.dice import D20
from haversack.rules.chance.events import Event, Fact
from haversack.rules.chance.throws import NarratedDice
from haversack.rules.games.twilight import body, day_phrases, first_aid, phrases, unarmed
from haversack.rules.games.twilight.diary import WEEK, DayLog, Diary, TaskRoll, Vehicle, week_of
from haversack.rules.games.twilight.model import PERIODS, RefereeRules, Soldier, TwilightItem
from haversack.rules.games.twilight.skills import OUTSTANDING, check_conscious, earn, risen, succeeded, task
from haversack.rules.gear import arranging
from haversack.rules.gear.stack import Stack
from haversack.rules.values.amounts import number
from haversack.rules.values.errors import Refused, about
from haversack.rules.values.fields import Text, checked
from haversack.rules.values.names import fold

WILD_FOOD = "Wild Food"
_WORK = {"Forage": "Foraging", "Fish": "Fishing", "Maintain": "Mechanic"}


class Day:
    """The party and its diary, changed together. `food` is the catalog's wild food.

    `rolls` and `logs` need go back only to the start of the week, or to a roll that is to be rolled again.
    """

    def __init__(
        self,
        diary: Diary,
        party: dict[str, Soldier],
        food: TwilightItem,
        rules: RefereeRules,
        rolls: Iterable[TaskRoll] = (),
        logs: Iterable[DayLog] = (),
    ) -> None:
        self.diary, self.party, self.food, self.rules = diary, dict(party), food, rules
        self.rolls, self.logs = list(rolls), list(logs)

    def set_vehicles(self, vehicles: list[Vehicle]) -> None:
        vehicles = list(map(checked, vehicles))
        if len({fold(each.name) for each in vehicles}) < len(vehicles):
            raise Refused("Each vehicle needs a name of its own.")
        self.diary = replace(self.diary, vehicles=tuple(vehicles))

    def rename_vehicle(self, old: str, new: str) -> None:
        """In the routines and rolls that name it."""
        self.party = {
            key: replace(each, maintains=new) if each.maintains == old else each for key, each in self.party.items()
        }
        self.rolls = [replace(roll, vehicle=new) if roll.vehicle == old else roll for roll in self.rolls]

    def roll(self, who: str, skill: str, difficulty: str, dice: NarratedDice, **details: str) -> TaskRoll:
        soldier = self.party[who]
        check_conscious(soldier)
        attempt = task(soldier, skill, difficulty)
        target = int(attempt.target.value)
        face = dice.roll(f"{soldier.name}, {skill}, {attempt.difficulty}, at or under {target}", D20)
        roll = TaskRoll(
            day=self.diary.day,
            saved_as=who,
            who=soldier.name,
            skill=skill,
            difficulty=attempt.difficulty,
            target=target,
            faces=(face,),
        )
        needless = any(each.name == details.get("vehicle") and each.done >= each.needs for each in self.diary.vehicles)
        roll = replace(roll, origins=(dice.origin,), needless=needless, **details)
        dice.tell(day_phrases.RESULT, result=roll.result)
        self.rolls.append(roll)
        self._reward(roll, 1)
        return roll

    def reroll(self, index: int, neutral: str, dice: NarratedDice) -> None:
        """The new roll stands. Experience, food and hours follow it, and the record keeps both."""
        with about("The neutral player's name"):
            neutral = Text("", required=True).checked(neutral)
        old = self.rolls[index]
        if old.neutral:
            raise Refused(f"That roll has already been rolled again, by {old.neutral}.")
        face = dice.roll(f"{old.who}, {old.skill}, at or under {old.target}, rolled again by {neutral}", D20)
        new = replace(old, faces=(*old.faces, face), origins=(*old.origins, dice.origin), neutral=neutral)
        if old.result != new.result:
            self._reward(new, 1)
            self.rolls.append(new)  # both count for a moment, so that one success in place of another changes nothing
            self._reward(old, -1)
            self.rolls.pop()
        self.rolls[index] = new
        section = ("Re-roll", (day_phrases.ROLLED(lead=new.who, **new.facts, **self._gain(new)),))
        self.logs = [
            replace(log, sections=(*log.sections, section)) if log.day == old.day else log for log in self.logs
        ]

    def _portions(self, roll: TaskRoll) -> int:
        found = self.rules.forage_yield * (2 if roll.result == OUTSTANDING else 1)
        return int(found / self.food.weight) if self.food.weight and roll.activity in ("Forage", "Fish") else 0

    def _gain(self, roll: TaskRoll) -> dict[str, Fact]:
        if not succeeded(roll.result) or not roll.activity:
            return {}
        if roll.vehicle:
            return {"hours": self.rules.maintenance_hours, "vehicle": roll.vehicle}
        return {"food": number(self._portions(roll) * (self.food.weight or 0))}

    def _earlier(self, roll: TaskRoll) -> int | None:
        """For a roll of a past day: that day's successes in its skill."""
        if roll.day == self.diary.day:
            return None
        alike = (
            each
            for each in self.rolls
            if (each.day, each.saved_as, each.skill) == (roll.day, roll.saved_as, roll.skill)
        )
        return sum(succeeded(each.result) and not each.needless for each in alike)

    def _reward(self, roll: TaskRoll, way: int) -> None:
        """Grant what a success earns, or with -1 take it back as far as it is still there."""
        if not succeeded(roll.result):
            return
        if roll.saved_as in self.party:
            soldier = earn(
                self.party[roll.saved_as], roll.skill, 0 if roll.needless else way, self.rules, self._earlier(roll)
            )
            portions = self._portions(roll)
            if portions and way > 0:
                soldier = soldier.having(arranging.add(soldier.inventory, Stack(listed=self.food, quantity=portions)))
            for gear in soldier.inventory.stacks if way < 0 else ():
                if portions and gear.item.name == self.food.name:
                    soldier = soldier.having(arranging.remove(soldier.inventory, gear.id, min(portions, gear.quantity)))
                    portions -= min(portions, gear.quantity)
            self.party[roll.saved_as] = soldier
        if week_of(roll.day) == week_of(self.diary.day):
            hours = way * self.rules.maintenance_hours
            vehicles = (
                replace(v, done=max(0, v.done + hours)) if v.name == roll.vehicle else v for v in self.diary.vehicles
            )
            self.diary = replace(self.diary, vehicles=tuple(vehicles))

    def _period(self, who: str, period: str, activity: str, dice: NarratedDice) -> Event:
        if activity not in _WORK:
            return day_phrases.SPENDS_PERIOD(period=period, activity=activity)
        vehicle, difficulty = "", self.rules.forage_task
        if activity == "Maintain":
            if not self.diary.vehicles:
                return day_phrases.NO_VEHICLE(period=period)
            own = fold(self.party[who].maintains)
            vehicle = max(self.diary.vehicles, key=lambda each: (fold(each.name) == own, each.needs - each.done)).name
            difficulty = self.rules.maintenance_task
        try:
            roll = self.roll(who, _WORK[activity], difficulty, dice, activity=activity, vehicle=vehicle)
        except Refused as refusal:
            return day_phrases.CANNOT_WORK(period=period, activity=activity, reason=str(refusal).removesuffix("."))
        return day_phrases.ROLLED(lead=period, **roll.facts, **self._gain(roll))

    def _eat(self, who: str) -> tuple[str, bool]:
        """What is eaten, and whether it was enough. The food that keeps worst goes first."""
        soldier, hunger, eaten = self.party[who], Fraction(1), []
        for gear in sorted(soldier.inventory.stacks, key=lambda gear: -gear.item.daily_ration):
            if hunger > 0 and (share := gear.item.days_of_food):
                portions = min(gear.quantity, ceil(hunger / share))
                soldier = soldier.having(arranging.remove(soldier.inventory, gear.id, portions))
                hunger -= portions * share
                eaten.append(f"{number(portions * (gear.item.weight or 0))} kg of {gear.name}")
        self.party[who] = soldier
        return " and ".join(eaten), hunger <= 0

    def _bleed(self, who: str, dice: NarratedDice) -> list[Event]:
        """The party's best medic has one last try at each critical wound that is still untreated."""
        told = len(dice.events)
        for location in body.untreated(self.party[who], self.rules):
            if medic := first_aid.best_medic(self.party.values(), self.rules):
                key = next(key for key, each in self.party.items() if each is medic)
                self.party[key], self.party[who] = first_aid.treat(medic, self.party[who], location, self.rules, dice)
            if location not in self.party[who].treated:
                dice.tell(phrases.DIES, who=self.party[who].name, location=location)
                self.party[who] = replace(self.party[who], dead=True)
                break
        return dice.events[told:]

    def _spend_day(self, who: str, dice: NarratedDice) -> tuple[Event, ...]:
        """One character's day."""
        soldier = self.party[who]
        events = [
            day_phrases.ROLLED(**roll.facts)
            for roll in self.rolls
            if (roll.day, roll.saved_as) == (self.diary.day, who)
        ]
        soldier = risen(soldier, self.rules)
        events += [day_phrases.NEWS(news=each) for each in soldier.news]
        if soldier.stun:
            events.append(day_phrases.MATCH_OVER(stun=soldier.stun, lasting=unarmed.lasting_damage(soldier.stun)))
            soldier = unarmed.end_match(soldier)
        self.party[who] = replace(soldier, news=())
        events += self._bleed(who, dice)
        if body.is_dead(self.party[who], self.rules):
            return tuple(events)
        fatigue = soldier.fatigue
        if self.rules.routines and not body.is_out(soldier, self.rules):
            for hours, activity in zip(PERIODS, soldier.routine, strict=True):
                events.append(self._period(who, f"{hours} h", activity, dice))
            if slept := soldier.routine.count("Sleep"):
                fatigue = max(0, fatigue - max(0, slept - self.rules.sleep_needed))
            else:
                fatigue += 1
                events.append(day_phrases.NO_SLEEP())
        food, enough = self._eat(who)
        events.append(day_phrases.EATS(food=food, enough=enough))
        fatigue = min(999, fatigue if enough else fatigue + 1)
        if fatigue != soldier.fatigue:
            events.append(day_phrases.FATIGUE(before=soldier.fatigue, after=fatigue))
        events += [day_phrases.NEWS(news=rise) for rise in self.party[who].news]
        self.party[who] = replace(self.party[who], fatigue=fatigue, news=(), successes={})
        return tuple(events)

    def end(self, dice: NarratedDice) -> None:
        if not self.party:
            raise Refused("The campaign has no characters to live the day.")
        sections = [(soldier.name, self._spend_day(who, dice)) for who, soldier in list(self.party.items())]
        sections = [section for section in sections if section[1]]
        vehicles, week_ends = self.diary.vehicles, self.diary.day % WEEK == 0
        upkeep = []
        for each in vehicles:
            upkeep.append(day_phrases.MAINTAINED(vehicle=each.name, done=each.done, needs=each.needs))
            if week_ends and each.done < each.needs:
                upkeep.append(day_phrases.NEGLECTED(vehicle=each.name, hours=each.needs - each.done))
        if upkeep:
            sections.append(("Vehicles", tuple(upkeep)))
        if dice.thrown:
            sections.append(("Dice", (day_phrases.ROUTINE_DICE(origin=dice.origin),)))
        self.logs.append(DayLog(day=self.diary.day, sections=tuple(sections)))
        if week_ends:
            vehicles = tuple(replace(each, done=0) for each in vehicles)
        self.diary = replace(self.diary, day=self.diary.day + 1, vehicles=vehicles)
