"""Making a worker, and their growth."""

from collections import Counter
from collections.abc import Mapping
from typing import cast

from msgspec.structs import replace

from haversack.rules.chance.throws import NarratedDice, Thrower
from haversack.rules.characters.kinds import CharacterType
from haversack.rules.characters.points import Award, paid_out
from haversack.rules.games.city.model import GRADES, TRAITS, CityRules, Worker
from haversack.rules.interface.creation import Book, Creation, CreationStep, Rise
from haversack.rules.values.amounts import counted
from haversack.rules.values.names import listed, sentence

MOST_DICE = 4


def picks(worker: Worker, rules: CityRules) -> list[tuple[str, int, int]]:
    """Each grade, how many abilities have it, and how many a new character takes."""
    taken = Counter(worker.abilities.values())
    allowed = {"Expert": rules.experts, "Trained": rules.trained, "Novice": rules.novices}
    return [(grade, taken[grade], most) for grade, most in allowed.items()]


def beyond_allowance(worker: Worker, rules: CityRules) -> list[str]:
    """Nothing for someone who has paid for growth, since it can't be told from what they began with."""
    if paid_out(worker.points):
        return []
    found = [
        f"{has} abilities are {grade}; a new character has {most}."
        for grade, has, most in picks(worker, rules)
        if has > most
    ]
    if (spent := sum(worker.traits.values())) > rules.trait_points:
        found.append(f"The Traits add up to {spent}; a new character shares out {rules.trait_points}.")
    return found


def _next_grade(worker: Worker, ability: str) -> str | None:
    grades = list(GRADES)
    held = worker.abilities.get(ability)
    return next(iter(grades[grades.index(held) + 1 :] if held else grades), None)


class CityCreation(Creation[Worker, CityRules]):
    usual_awards = (Award("Growth, granted by the referee", 1),)

    def begin(self, character: Worker) -> Worker:
        return replace(character, making=True, traits=dict.fromkeys(TRAITS, 1))

    def steps(self, character: Worker, settings: CityRules) -> list[CreationStep]:
        spare = settings.trait_points - sum(character.traits.values())
        traits = f"{counted(spare, 'point')} to share out." if spare > 0 else f"{-spare} too many." if spare else ""
        can_add = len(character.abilities) < len(settings.abilities)
        wrong = [
            f"{most - has} more {grade}" if has < most else f"{has - most} too many {grade}"
            for grade, has, most in picks(character, settings)
            if has > most or (has < most and can_add)
        ]
        return [
            CreationStep(
                "Traits",
                "Character",
                "Each point is a d12 to roll, and the lowest counts. Fights use Physical.",
                traits,
            ),
            CreationStep(
                "Abilities",
                "Character",
                f"A die succeeds at 8 or less for an Expert, 6 if Trained, 4 for a Novice, else {settings.untrained}.",
                f"{sentence(listed(wrong))}." if wrong else "",
            ),
        ]

    def fill(self, character: Worker, step: int, model: CharacterType, book: Book, dice: NarratedDice) -> Worker:
        rules = cast(CityRules, book.settings)
        if step == 0:
            favoured = (each for each in model.favours if each in TRAITS)
            while sum(character.traits.values()) < rules.trait_points:
                trait = next(favoured, None) or TRAITS[dice.draw(len(TRAITS))]
                character = self.raised(character, trait, rules) if character.traits[trait] < MOST_DICE else character
            return character
        known = [name for name, _ in rules.abilities]
        order = dict.fromkeys((*(each for each in model.favours if each in known), *dice.shuffled(known)))
        grades = [grade for grade, has, most in picks(character, rules) for _ in range(most - has)]
        new = zip((each for each in order if each not in character.abilities), grades, strict=False)
        return replace(character, abilities=character.abilities | dict(new))

    def at_random(self, model: CharacterType, book: Book, dice: Thrower) -> CharacterType:
        abilities = [each for each in model.favours if each not in TRAITS]
        return replace(model, favours=(model.favours[0], *dice.shuffled(abilities[:2])))

    def levels(self, character: Worker) -> Mapping[str, int | str]:
        return {**character.traits, **character.abilities}

    def skills(self, character: Worker) -> Mapping[str, str]:
        return character.abilities

    def rises(self, character: Worker, settings: CityRules) -> list[Rise]:
        """Each is one point, since the referee grants them one by one."""
        grades = {name: _next_grade(character, name) for name in (*character.abilities, *dict(settings.abilities))}
        found = [Rise(name, f"{grade} in {name}", 1) for name, grade in grades.items() if grade]
        return found + [
            Rise(name, f"{name} {dice + 1}", 1) for name, dice in character.traits.items() if dice < MOST_DICE
        ]

    def raised(self, character: Worker, name: str, settings: CityRules) -> Worker:
        if name in TRAITS:
            return replace(character, traits=character.traits | {name: character.traits[name] + 1})
        return replace(character, abilities=character.abilities | {name: _next_grade(character, name) or "Expert"})
