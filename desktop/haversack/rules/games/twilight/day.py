"""The referee's day: task rolls, neutral re-rolls, vehicles, routines and the activity log."""

from fractions import Fraction
from math import ceil
from typing import Annotated

from msgspec.structs import replace

from haversack.rules.chance.dice import D20
from haversack.rules.chance.throws import NarratedDice, TypedDice
from haversack.rules.games.twilight import unarmed
from haversack.rules.games.twilight.model import PERIODS, RefereeRules, Soldier, TwilightItem
from haversack.rules.games.twilight.skills import OUTSTANDING, check_conscious, earn, result_bands, succeeded, task
from haversack.rules.gear import arranging
from haversack.rules.gear.stack import Stack
from haversack.rules.interface.records import RecordKind
from haversack.rules.reports.sheet import Page
from haversack.rules.values.amounts import number
from haversack.rules.values.blocks import Prose
from haversack.rules.values.errors import Refused, about
from haversack.rules.values.fields import Text, Value, Whole, checked
from haversack.rules.values.names import counted, fold

WILD_FOOD, WEEK = "Wild Food", 7
_WORK = {"Forage": "Foraging", "Fish": "Fishing", "Maintain": "Mechanic"}


class Vehicle(Value, frozen=True, kw_only=True):
    name: Annotated[str, Text("Vehicle", required=True)]
    needs: Annotated[int, Whole("Hours needed a week", 0, 1000)] = 4
    done: Annotated[int, Whole("Hours done this week", 0, 10_000)] = 0


class TaskRoll(Value, frozen=True, kw_only=True):
    day: int
    saved_as: str
    who: str
    skill: str
    difficulty: str
    target: int
    faces: tuple[int, ...]  # the roll, then any re-roll; the last stands
    origins: tuple[str, ...] = ()
    neutral: str = ""
    activity: str = ""  # of a routine
    vehicle: str = ""
    note: str = ""

    def result(self, which: int = -1) -> str:
        return TypedDice(self.faces[which:][:1]).pick("", D20, result_bands(self.target))

    @property
    def words(self) -> str:
        text = f"{self.skill}{f' ({self.note})' * bool(self.note)}, {self.difficulty}, at or under {self.target}: "
        text += f"{self.faces[0]}, {self.result(0)}"
        return text + (f". Rolled again by {self.neutral}: {self.faces[-1]}, {self.result()}" if self.neutral else "")


class DayLog(Value, frozen=True, kw_only=True):
    day: int
    sections: tuple[tuple[str, tuple[str, ...]], ...]

    def page(self, campaign: str) -> Page:
        blocks = [Prose(title, "\n".join(lines)) for title, lines in self.sections]
        return Page(f"Day {self.day}", f"Activity log · {campaign}", blocks)


class Diary(Value, frozen=True, kw_only=True):
    day: Annotated[int, Whole("Day", 1, 10**6)] = 1
    vehicles: tuple[Vehicle, ...] = ()
    rolls: tuple[TaskRoll, ...] = ()
    logs: tuple[DayLog, ...] = ()

    def __post_init__(self) -> None:
        if not all(roll.faces and all(1 <= face <= 20 for face in roll.faces) for roll in self.rolls):
            raise ValueError("Each roll needs faces from 1 to 20.")


DIARY = RecordKind("diary", Diary)


class Day:
    """The party and its diary, changed together. `food` is the catalog's wild food."""

    def __init__(self, diary: Diary, party: dict[str, Soldier], food: TwilightItem, rules: RefereeRules) -> None:
        self.diary, self.party, self.food, self.rules = diary, dict(party), food, rules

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
        rolls = tuple(replace(roll, vehicle=new) if roll.vehicle == old else roll for roll in self.diary.rolls)
        self.diary = replace(self.diary, rolls=rolls)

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
        roll = replace(roll, origins=(dice.origin,), **details)
        dice.say(f"That is {roll.result()}.")
        self.diary = replace(self.diary, rolls=(*self.diary.rolls, roll))
        self._settle(roll, 1)
        return roll

    def reroll(self, index: int, neutral: str, dice: NarratedDice) -> None:
        """The new roll stands. Experience, food and hours follow it, and the record keeps both."""
        with about("The neutral player's name"):
            neutral = Text("", required=True).checked(neutral)
        old = self.diary.rolls[index]
        if old.neutral:
            raise Refused(f"That roll has already been rolled again, by {old.neutral}.")
        face = dice.roll(f"{old.who}, {old.skill}, at or under {old.target}, rolled again by {neutral}", D20)
        new = replace(old, faces=(*old.faces, face), origins=(*old.origins, dice.origin), neutral=neutral)
        if old.result() != new.result():
            self._settle(new, 1)
            self._settle(old, -1)
        line = f"{new.who}: {new.words}{self._gain(new)}."
        logs = tuple(
            replace(log, sections=(*log.sections, ("Re-roll", (line,)))) if log.day == old.day else log
            for log in self.diary.logs
        )
        self.diary = replace(
            self.diary, rolls=(*self.diary.rolls[:index], new, *self.diary.rolls[index + 1 :]), logs=logs
        )

    def _portions(self, roll: TaskRoll) -> int:
        found = self.rules.forage_yield * (2 if roll.result() == OUTSTANDING else 1)
        return int(found / self.food.weight) if self.food.weight and roll.activity in ("Forage", "Fish") else 0

    def _gain(self, roll: TaskRoll) -> str:
        if not succeeded(roll.result()) or not roll.activity:
            return ""
        if roll.vehicle:
            return f"; {self.rules.maintenance_hours} hours on {roll.vehicle}"
        return f"; {number(self._portions(roll) * (self.food.weight or 0))} kg of wild food"

    def _settle(self, roll: TaskRoll, way: int) -> None:
        """Grant what a success earns, or with -1 take it back as far as it is still there."""
        if not succeeded(roll.result()):
            return
        if roll.saved_as in self.party:
            soldier, portions = earn(self.party[roll.saved_as], roll.skill, way, self.rules), self._portions(roll)
            if portions and way > 0:
                soldier = soldier.having(arranging.add(soldier.inventory, Stack(item=self.food, quantity=portions)))
            for gear in soldier.inventory.stacks if way < 0 else ():
                if portions and gear.item.name == self.food.name:
                    soldier = soldier.having(arranging.remove(soldier.inventory, gear.id, min(portions, gear.quantity)))
                    portions -= min(portions, gear.quantity)
            self.party[roll.saved_as] = soldier
        if (roll.day - 1) // WEEK == (self.diary.day - 1) // WEEK:
            hours = way * self.rules.maintenance_hours
            vehicles = (
                replace(v, done=max(0, v.done + hours)) if v.name == roll.vehicle else v for v in self.diary.vehicles
            )
            self.diary = replace(self.diary, vehicles=tuple(vehicles))

    def _period(self, who: str, activity: str, dice: NarratedDice) -> str:
        if activity not in _WORK:
            return activity
        vehicle, difficulty = "", self.rules.forage_task
        if activity == "Maintain":
            if not self.diary.vehicles:
                return "Maintenance, but the party has no vehicle"
            own = fold(self.party[who].maintains)
            vehicle = max(self.diary.vehicles, key=lambda each: (fold(each.name) == own, each.needs - each.done)).name
            difficulty = self.rules.maintenance_task
        try:
            roll = self.roll(who, _WORK[activity], difficulty, dice, activity=activity, vehicle=vehicle)
        except Refused as refusal:
            return f"{activity}: {str(refusal).removesuffix('.')}"
        return roll.words + self._gain(roll)

    def _eat(self, who: str) -> tuple[str, bool]:
        """What is eaten, and whether it was enough. The food that keeps worst goes first."""
        soldier, hunger, eaten = self.party[who], Fraction(1), []
        for gear in sorted(soldier.inventory.stacks, key=lambda gear: -gear.item.daily_ration):
            if hunger > 0 and gear.item.kind == "food" and gear.item.daily_ration and gear.item.weight:
                share = gear.item.weight / gear.item.daily_ration
                portions = min(gear.quantity, ceil(hunger / share))
                soldier = soldier.having(arranging.remove(soldier.inventory, gear.id, portions))
                hunger -= portions * share
                eaten.append(f"{number(portions * gear.item.weight)} kg of {gear.name}")
        self.party[who] = soldier
        return f"Eats {' and '.join(eaten) or 'nothing'}{', and goes short' * (hunger > 0)}.", hunger <= 0

    def _live(self, who: str, dice: NarratedDice) -> tuple[str, ...]:
        lines = [f"{roll.words}." for roll in self.diary.rolls if (roll.day, roll.saved_as) == (self.diary.day, who)]
        soldier = self.party[who]
        lines += [f"{each}." for each in soldier.news]
        lines += [f"The unarmed match is over: {unarmed.ending_words(soldier.stun)}."] * bool(soldier.stun)
        self.party[who] = replace(unarmed.end_match(soldier) if soldier.stun else soldier, news=())
        before = fatigue = self.party[who].fatigue
        if self.rules.routines:
            routine = self.party[who].routine
            lines += [
                f"{hours} h: {self._period(who, each, dice)}." for hours, each in zip(PERIODS, routine, strict=True)
            ]
            slept = routine.count("Sleep")
            fatigue = max(0, fatigue - max(0, slept - self.rules.sleep_needed)) if slept else fatigue + 1
            lines += ["Gets no sleep."] * (not slept)
        meal, enough = self._eat(who)
        fatigue = min(999, fatigue + (not enough))
        lines += [meal, *[f"Fatigue goes from {before} to {fatigue}."] * (fatigue != before)]
        lines += [f"{rise}." for rise in self.party[who].news]
        self.party[who] = replace(self.party[who], fatigue=fatigue, news=())
        return tuple(lines)

    def end(self, dice: NarratedDice) -> None:
        if not self.party:
            raise Refused("The campaign has no characters to live the day.")
        sections = [(soldier.name, self._live(who, dice)) for who, soldier in list(self.party.items())]
        vehicles, week_ends = self.diary.vehicles, self.diary.day % WEEK == 0
        lines = []
        for each in vehicles:
            lines.append(f"{each.name}: {each.done} of {each.needs} hours this week.")
            if week_ends and each.done < each.needs:
                lines.append(f"{each.name} ends the week {counted(each.needs - each.done, 'hour')} short.")
        sections += [("Vehicles", tuple(lines))] * bool(lines)
        sections += [("Dice", (f"Routines: {dice.origin}.",))] * dice.thrown
        self.diary = replace(
            self.diary,
            day=self.diary.day + 1,
            vehicles=tuple(replace(each, done=0) for each in vehicles) if week_ends else vehicles,
            logs=(*self.diary.logs, DayLog(day=self.diary.day, sections=tuple(sections))),
        )
