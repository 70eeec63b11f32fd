"""Timing, and lines of the table."""

import time
from statistics import median


def timed(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def medians(rounds, *works):
    """Taken in turn, so that a busy moment falls on each alike."""
    return [median(times) for times in zip(*([timed(work) for work in works] for _ in range(rounds)), strict=True)]


def shown(seconds):
    return f"{seconds:,.1f} s" if seconds >= 10 else f"{seconds * 1000:,.{1 if seconds < 0.1 else 0}f} ms"


def line(work, measured, baseline, ratio, target, met):
    print(f"| {work} | {measured} | {baseline} | {ratio} | {target} | {'yes' if met else 'NO'} |", flush=True)


def at_most(work, measured, baseline, times, seconds=None):
    target = f"at most {times} ×" + (f", and {shown(seconds).replace('.0', '')}" if seconds else "")
    met = measured <= times * baseline and (seconds is None or measured <= seconds)
    line(work, shown(measured), shown(baseline), f"{measured / baseline:.2f} ×", target, met)


def faster(work, measured, baseline, times):
    ratio = baseline / measured
    line(work, shown(measured), shown(baseline), f"{ratio:,.0f} × faster", f"{times} × faster", ratio >= times)
