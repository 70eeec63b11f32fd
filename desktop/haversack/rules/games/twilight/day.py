"""The referee's day: task rolls, neutral re-rolls, vehicles, routines and the activity log."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import cast

from msgspec.structs import replace

from haversack.rules.chance.dice import D20
from haversack.rules.chance.events import Event, Fact
from haversack.rules.chance.throws import NarratedDice
from haversack.rules.characters.stores import Store
from haversack.rules.games.twilight import body, day_phrases, first_aid, phrases, recovery, unarmed
from haversack.rules.games.twilight.diary import WEEK, DayLog, Diary, TaskRoll, Vehicle, week_of
from haversack.rules.games.twilight.model import PERIODS, RefereeRules, Soldier, TwilightItem
from haversack.rules.games.twilight.skills import (
    OUTSTANDING,
    check_conscious,
    earn,
    points_to_rise,
    risen,
    succeeded,
    task,
)
from haversack.rules.gear import arranging, rounds
from haversack.rules.gear.stack import Stack
from haversack.rules.packing.supplies import days_words
from haversack.rules.values.amounts import exact_sum, number
from haversack.rules.values.errors import Refused, about
from haversack.rules.values.fields import Text, checked
from haversack.rules.values.names import fold

WILD_FOOD = "Wild Food"
_WORK = {"Forage": "Foraging", "Fish": "Fishing", "Maintain": "Mechanic", "Tend": first_aid.MEDICAL}
_UNREMARKABLE = ("Sleep", "Rest")
PARTY, VEHICLES = "The party", "Vehicles"
_Line = tuple[str, Event]


def _upkeep(vehicles: Iterable[Vehicle], day: int) -> tuple[Event, ...]:
    events = []
    for each in vehicles:
        events.append(day_phrases.MAINTAINED(vehicle=each.name, done=each.done, needs=each.needs))
        if day % WEEK == 0 and each.done < each.needs:
            events.append(day_phrases.NEGLECTED(vehicle=each.name, hours=each.needs - each.done))
    return tuple(events)


def _with_more_hours(log: DayLog, vehicle: str, hours: int) -> DayLog:
    """A day that is over, with its totals corrected."""

    def corrected(events: tuple[Event, ...]) -> tuple[Event, ...]:
        told = (each.facts for each in events if each.kind == day_phrases.MAINTAINED.kind)
        vehicles = [
            Vehicle(name=str(each["vehicle"]), done=cast(int, each["done"]), needs=cast(int, each["needs"]))
            for each in told
        ]
        more = (replace(each, done=max(0, each.done + hours)) if each.name == vehicle else each for each in vehicles)
        return _upkeep(more, log.day) or events

    return replace(
        log,
        sections=tuple((title, corrected(events) if title == VEHICLES else events) for title, events in log.sections),
    )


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
        stores: Iterable[Store] = (),
    ) -> None:
        self.diary, self.party, self.food, self.rules = diary, dict(party), food, rules
        self.rolls, self.logs, self.stores = list(rolls), list(logs), list(stores)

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
        self._note_news()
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
        hours = (succeeded(new.result) - succeeded(old.result)) * self.rules.maintenance_hours
        for place, log in enumerate(self.logs):
            if hours and old.vehicle and log.day >= old.day and week_of(log.day) == week_of(old.day):
                log = _with_more_hours(log, old.vehicle, hours)
            self.logs[place] = replace(log, sections=(*log.sections, section)) if log.day == old.day else log

    def _portions(self, roll: TaskRoll) -> int:
        found = self.rules.forage_yield * (2 if roll.result == OUTSTANDING else 1)
        return int(found / self.food.weight) if self.food.weight and roll.activity in ("Forage", "Fish") else 0

    def _gain(self, roll: TaskRoll) -> dict[str, Fact]:
        if not succeeded(roll.result) or not roll.activity:
            return {}
        if roll.activity == "Tend":
            return {"tends": True}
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
        vehicle, difficulty = "", "Average" if activity == "Tend" else self.rules.forage_task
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

    @property
    def _present(self) -> list[str]:
        return [key for key, each in self.party.items() if not each.absent]

    @property
    def _living(self) -> list[str]:
        return [key for key in self._present if not body.is_dead(self.party[key], self.rules)]

    def _note_news(self) -> None:
        """Fights and rises go into the diary before each task roll, so that the log can keep their order."""
        rolls = sum(each.day == self.diary.day for each in self.rolls)
        news = [(rolls, self.party[key].name, words) for key in self._present for words in self.party[key].news]
        self.diary = replace(self.diary, news=(*self.diary.news, *news))
        self.party |= {key: replace(self.party[key], news=()) for key in self._present if self.party[key].news}

    def _take_news(self) -> list[_Line]:
        self._note_news()
        news, self.diary = self.diary.news, replace(self.diary, news=())
        return [(who, day_phrases.NEWS(news=words)) for _, who, words in news]

    def _so_far(self) -> list[_Line]:
        """Today's task rolls and fights."""
        self.party |= {key: risen(self.party[key], self.rules) for key in self._present}
        self._note_news()
        places = [(before, 0) for before, _, _ in self.diary.news]
        lines, today = self._take_news(), (each for each in self.rolls if each.day == self.diary.day)
        for nth, roll in enumerate(today):
            if roll.saved_as not in self.party or not self.party[roll.saved_as].absent:
                places.append((nth, 1))
                lines.append((roll.who, day_phrases.ROLLED(**roll.facts)))
        return [line for _, line in sorted(zip(places, lines, strict=True), key=lambda pair: pair[0])]

    def _after_fighting(self, who: str, dice: NarratedDice) -> Iterator[Event]:
        if stun := self.party[who].stun:
            yield day_phrases.MATCH_OVER(stun=stun, lasting=unarmed.lasting_damage(stun))
            self.party[who] = unarmed.end_match(self.party[who])
        yield from self._bleed(who, dice)

    def _routines(self, workers: Sequence[str], dice: NarratedDice) -> Iterator[_Line]:
        """Period by period. Going on with the same thing isn't told again, unless it takes a roll."""
        for nth, hours in enumerate(PERIODS):
            for who in workers:
                name, routine = self.party[who].name, self.party[who].routine
                if routine[nth] in _WORK or routine[nth] not in (*_UNREMARKABLE, *routine[nth - 1 : nth]):
                    yield name, self._period(who, f"{hours} h", routine[nth], dice)
                    yield from self._take_news()
        yield from (
            (self.party[who].name, day_phrases.NO_SLEEP()) for who in workers if "Sleep" not in self.party[who].routine
        )

    def _meals(self) -> dict[str, tuple[list[str], bool]]:
        """What each eats, and whether it is enough: their own, then the stores', then that of companions who share."""
        wanted, eaten = dict.fromkeys(self._living, Fraction(1)), dict[str, list[str]]()
        for who in wanted:
            self.party[who], wanted[who], eaten[who] = recovery.eaten_from(self.party[who], wanted[who])
        for who in wanted:
            for place, store in enumerate(self.stores):
                self.stores[place], wanted[who], more = recovery.eaten_from(store, wanted[who])
                eaten[who] += (f"{each} from {store.name}" for each in more)
            for other in (each for each in wanted if self.party[each].shares_food):
                self.party[other], wanted[who], more = recovery.eaten_from(self.party[other], wanted[who])
                eaten[who] += (f"{each} from {self.party[other].name}" for each in more)
        return {who: (eaten[who], wanted[who] <= 0) for who in wanted}

    def _night(self, who: str, slept: int | None, is_fed: bool, wounds: Mapping[str, int]) -> Iterator[Event]:
        """`wounds` are as the day left them. One that an unarmed match has just added to waits until tomorrow."""
        before = self.party[who]
        is_tended = any(
            (each.day, each.activity) == (self.diary.day, "Tend") and succeeded(each.result) for each in self.rolls
        )
        places = [place for place, taken in before.damage.items() if is_fed and wounds.get(place) == taken]
        after = recovery.healed(recovery.rested(before, slept, is_fed, self.rules), places, 1 + is_tended, self.rules)
        if after.fatigue != before.fatigue:
            yield day_phrases.FATIGUE(before=before.fatigue, after=after.fatigue)
        for place in (each for each in places if after.damage.get(each) != before.damage[each]):
            yield day_phrases.HEALS(location=place, level=body.WOUNDS[body.wound(after, place, self.rules)])
        self.party[who] = replace(after, successes={})

    def _standing(self, soldier: Soldier) -> Event:
        wounds = [
            f"{place} {body.WOUNDS[body.wound(soldier, place, self.rules)]} ({taken})"
            for place, taken in soldier.damage.items()
        ]
        wounds = (wounds or ["unhurt"]) + ([f"fatigue {soldier.fatigue}"] if soldier.fatigue else [])
        experience = (
            f"{skill} {points} of {points_to_rise(soldier.skills.get(skill), self.rules)}"
            for skill, points in soldier.experience.items()
        )
        food = exact_sum(each.item.days_of_food * each.quantity for each in soldier.inventory.stacks)
        left = (f"{figure.text} rounds for {gun.name}" for gun, figure in rounds.by_weapon(soldier.inventory))
        supplies = ", ".join((f"{days_words(food)} of food", *left))
        return day_phrases.STANDING(
            who=soldier.name, wounds=", ".join(wounds), experience=", ".join(experience) or "none", supplies=supplies
        )

    def _bleed(self, who: str, dice: NarratedDice) -> list[Event]:
        """The party's best medic has one last try at each critical wound that is still untreated."""
        told = len(dice.events)
        for location in body.untreated(self.party[who], self.rules):
            if medic := first_aid.best_medic((self.party[each] for each in self._present), self.rules):
                key = next(key for key, each in self.party.items() if each is medic)
                self.party[key], self.party[who] = first_aid.treat(medic, self.party[who], location, self.rules, dice)
            if location not in self.party[who].treated:
                dice.tell(phrases.DIES, who=self.party[who].name, location=location)
                self.party[who] = replace(self.party[who], dead=True)
                break
        return dice.events[told:]

    def end(self, dice: NarratedDice) -> None:
        if not self.party:
            raise Refused("The campaign has no characters to live the day.")
        lines, wounds = self._so_far(), {key: each.damage for key, each in self.party.items()}
        for who in self._present:
            lines += ((self.party[who].name, event) for event in self._after_fighting(who, dice))
        workers = [
            each for each in self._living if self.rules.routines and not body.is_out(self.party[each], self.rules)
        ]
        lines += self._routines(workers, dice)
        for who, (food, is_fed) in self._meals().items():
            name, slept = self.party[who].name, self.party[who].routine.count("Sleep") if who in workers else None
            lines.append((name, day_phrases.EATS(food=" and ".join(food), enough=is_fed)))
            lines += ((name, event) for event in self._night(who, slept, is_fed, wounds[who]))
        lines += self._take_news()
        diary = self.diary
        sections = (
            (PARTY, tuple(self._standing(self.party[each]) for each in self._living)),
            (VEHICLES, _upkeep(diary.vehicles, diary.day)),
            ("Dice", (day_phrases.ROUTINE_DICE(origin=dice.origin),) if dice.thrown else ()),
        )
        told = tuple(each for each in sections if each[1])
        self.logs.append(
            DayLog(day=diary.day, date=diary.date_words, words=diary.words.strip(), events=tuple(lines), sections=told)
        )
        vehicles = tuple(replace(each, done=0) if diary.day % WEEK == 0 else each for each in diary.vehicles)
        self.diary = replace(diary, day=diary.day + 1, vehicles=vehicles, words="")
