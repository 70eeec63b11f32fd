"""A chance that comes from playing many fights, and how it is worded so that nobody takes it for an exact one."""

from fractions import Fraction
from math import sqrt
from typing import NamedTuple

from haversack.rules.values.amounts import counted, number
from haversack.rules.values.working import Better, Figure, stated

_Z = 1.96  # 19 times in 20
USUAL_RUNS, MOST_RUNS = 10_000, 1_000_000  # the usual number gives a margin within one point


def points(share: float) -> str:
    """A difference of chances, such as "3 points"."""
    size = round(100 * abs(share), 1 if abs(share) < 0.0095 else 0)
    return f"{number(Fraction(str(size)))} {'point' if size == 1 else 'points'}"


def about_percent(share: float) -> str:
    """An estimate is never said to be certain, or impossible."""
    return "<1%" if share < 0.005 else ">99%" if share > 0.995 else f"{round(100 * share)}%"


class Estimate(NamedTuple):
    share: float
    runs: int

    @property
    def margin(self) -> float:
        """Half of Wilson's 95% interval, which isn't nothing even when no fight was won."""
        spread = self.share * (1 - self.share) / self.runs + (_Z / (2 * self.runs)) ** 2
        return _Z * sqrt(spread) / (1 + _Z**2 / self.runs)

    @property
    def margin_words(self) -> str:
        return f"± {points(max(0.001, self.margin))}"

    @property
    def words(self) -> str:
        percent = about_percent(self.share)
        return f"≈{percent}" if percent[0].isdigit() else percent

    def figure(self, label: str, *reasons: str) -> Figure:
        how = f"An estimate from {counted(self.runs, 'fight')}, {self.margin_words}"
        return stated(label, self.words, *reasons, how, value=Fraction(round(self.share, 2)))._replace(
            better=Better.HIGHER
        )
