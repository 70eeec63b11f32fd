"""One procedure, three ways to run it.

A rule that needs dice is a function of a Thrower. `SeededDice` runs it from a seed, `TypedDice` from dice thrown at the
table, and `outcomes` runs it down every path for the exact odds, so the odds and the dice can't disagree.
"""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from math import gcd, lcm
from typing import TypeVar

from haversack.rules.chance.dice import Chart, Dice, ways
from haversack.rules.chance.distribution import Distribution
from haversack.rules.values.errors import Refused

H = TypeVar("H", bound=Hashable)
Bands = tuple[tuple[int, str], ...]  # the highest total of each band, and its result; the last takes the rest


def _band(bands: Bands, total: int) -> str:
    return next((result for highest, result in bands if total <= highest), bands[-1][1])


class Thrower(ABC):
    @abstractmethod
    def roll(self, label: str, dice: Dice) -> int: ...

    @abstractmethod
    def pick(self, label: str, dice: Dice, bands: Bands) -> str: ...

    @abstractmethod
    def say(self, line: str) -> None: ...

    def under(self, label: str, dice: Dice, highest: int, yes: str, no: str) -> bool:
        return self.pick(label, dice, ((highest, yes), (highest + 1, no))) == yes

    def look_up(self, label: str, chart: Chart) -> str:
        return self.pick(label, chart.dice, tuple((row.high, row.result) for row in chart.rows))


class NarratedDice(Thrower):
    """Throws real faces and tells each one in words."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.thrown = False

    @property
    @abstractmethod
    def origin(self) -> str: ...

    @abstractmethod
    def faces(self, label: str, dice: Dice) -> list[int]: ...

    def _throw(self, label: str, dice: Dice) -> tuple[int, str]:
        if not dice.number:
            return dice.bonus, f"{label}: {dice.bonus}"
        faces = self.faces(label, dice)
        self.thrown = True
        total = sum(faces) + dice.bonus
        shown = " + ".join(map(str, faces))
        if dice.bonus:
            shown += f" {'+' if dice.bonus > 0 else '-'} {abs(dice.bonus)}"
        if dice.bonus or len(faces) > 1:
            shown += f" = {total}"
        return total, f"{label}: {dice} shows {shown}"

    def roll(self, label: str, dice: Dice) -> int:
        total, words = self._throw(label, dice)
        self.say(f"{words}.")
        return total

    def pick(self, label: str, dice: Dice, bands: Bands) -> str:
        total, words = self._throw(label, dice)
        result = _band(bands, total)
        self.say(f"{words}, {result}.")
        return result

    def say(self, line: str) -> None:
        self.lines.append(line)


class SeededDice(NarratedDice):
    def __init__(self, seed: int | None = None) -> None:
        super().__init__()
        self.seed = random.SystemRandom().randrange(1, 10**9) if seed is None else seed
        self._random = random.Random(self.seed)

    @property
    def origin(self) -> str:
        return f"seed {self.seed}"

    def faces(self, label: str, dice: Dice) -> list[int]:
        # Of Python's methods only random() is promised to repeat for a seed in every version.
        return [1 + int(self._random.random() * dice.sides) for _ in range(dice.number)]


class MoreDice(Refused):
    """The typed dice ran out. The message says what to throw next."""


class TypedDice(NarratedDice):
    def __init__(self, faces: Sequence[int]) -> None:
        super().__init__()
        self.left = list(faces)

    @property
    def origin(self) -> str:
        return "thrown at the table"

    def faces(self, label: str, dice: Dice) -> list[int]:
        taken, self.left = self.left[: dice.number], self.left[dice.number :]
        for face in taken:
            if not 1 <= face <= dice.sides:
                raise Refused(f"{label}: a die of {dice.sides} sides can't show {face}. Type each die by itself.")
        if len(taken) < dice.number:
            raise MoreDice(f"Next, throw {dice.number - len(taken)}d{dice.sides}. {label}.")
        return taken


@lru_cache(maxsize=4096)
def _branches(dice: Dice, bands: Bands | None) -> tuple[tuple[int | str, int, int], ...]:
    merged: dict[int | str, int] = {}
    for total, count in ways(dice).items():
        result = total if bands is None else _band(bands, total)
        merged[result] = merged.get(result, 0) + count
    return tuple((result, count, dice.sides**dice.number) for result, count in merged.items())


class _Explorer(Thrower):
    """Follows a set path through a procedure's throws, and notes the turnings that it passes beyond it."""

    def __init__(self) -> None:
        self.waiting: list[tuple[list[int | str], int, int]] = [([], 1, 1)]
        self.path: list[int | str] = []
        self.depth, self.weight, self.out_of = 0, 1, 1

    def _choose(self, dice: Dice, bands: Bands | None) -> int | str:
        if self.depth == len(self.path):
            (first, count, out_of), *others = _branches(dice, bands)
            self.out_of *= out_of
            for result, share, _ in others:
                self.waiting.append(([*self.path, result], self.weight * share, self.out_of))
            self.weight *= count
            self.path.append(first)
        self.depth += 1
        return self.path[self.depth - 1]

    def roll(self, label: str, dice: Dice) -> int:
        return int(self._choose(dice, None))

    def pick(self, label: str, dice: Dice, bands: Bands) -> str:
        return str(self._choose(dice, bands))

    def say(self, line: str) -> None:
        """Odds need no words."""


def outcomes(procedure: Callable[[Thrower], H]) -> Distribution[H]:
    explorer = _Explorer()
    ends = []
    while explorer.waiting:
        explorer.path, explorer.weight, explorer.out_of = explorer.waiting.pop()
        explorer.depth = 0
        ends.append((procedure(explorer), explorer.weight, explorer.out_of))
    common = lcm(*{out_of for _, _, out_of in ends})
    weights: dict[H, int] = {}
    for result, weight, out_of in ends:
        weights[result] = weights.get(result, 0) + weight * (common // out_of)
    shared = gcd(*weights.values())
    return Distribution({result: weight // shared for result, weight in weights.items()}, common // shared)
