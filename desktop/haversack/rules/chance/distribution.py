"""Exact distributions, in whole numbers."""

from collections.abc import Callable, Hashable, Mapping
from fractions import Fraction
from math import lcm
from typing import Any, Generic, NamedTuple

from typing_extensions import TypeVar

T = TypeVar("T")
H = TypeVar("H", bound=Hashable)


class Distribution(NamedTuple, Generic[H]):
    """An exact distribution: whole-number weights over one denominator."""

    weights: Mapping[H, int]
    out_of: int

    def chance(self, test: Callable[[H], object]) -> Fraction:
        return Fraction(sum(weight for result, weight in self.weights.items() if test(result)), self.out_of)

    def by(self, key: Callable[[H], T]) -> dict[T, Fraction]:
        merged: dict[Any, int] = {}
        for result, weight in self.weights.items():
            value = key(result)
            merged[value] = merged.get(value, 0) + weight
        return {value: Fraction(merged[value], self.out_of) for value in sorted(merged)}

    def then(self, step: "Callable[[H], Distribution[Any]]") -> "Distribution[Any]":
        """Follow each result with the distribution that `step` gives for it."""
        steps = [(weight, step(result)) for result, weight in self.weights.items()]
        common = lcm(*(following.out_of for _, following in steps))
        merged: dict[Any, int] = {}
        for weight, following in steps:
            scale = weight * (common // following.out_of)
            for result, share in following.weights.items():
                merged[result] = merged.get(result, 0) + scale * share
        return Distribution(merged, self.out_of * common)


def certainly(result: H) -> Distribution[H]:
    return Distribution({result: 1}, 1)
