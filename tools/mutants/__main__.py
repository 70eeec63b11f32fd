"""Plant small faults in a copy of the rules and the library, one at a time, and count those that the tests catch."""

import argparse
import os
import shutil
import sys
from collections import Counter
from contextlib import chdir
from importlib.util import cache_from_source
from itertools import accumulate, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from tools.mutants.choosing import Mutant, Site, sample, sites
from tools.mutants.running import AT_IMPORT, Survey, first_failure, surveyed

ROOT = Path(__file__).resolve().parents[2]
SOURCES = ("desktop", "db", "resources")
GOAL = 90  # per cent
MOST_SECONDS = 10  # of tests for one mutant, beyond the examples; leaving the slowest out can only lower the count
DEFAULTS_TEST = "tests/library/test_released_formats.py::test_no_stored_field_changes_unnoticed"


def copy_to(copy: Path) -> None:
    """And have every process started from now on import the copy."""
    for folder in (*SOURCES, "tests"):
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", copy)
    paths = [*(str(copy / folder) for folder in SOURCES), str(copy), str(ROOT)]
    sys.path[:0] = paths
    os.environ["PYTHONPATH"] = os.pathsep.join(paths)


def tests_for(site: Site, survey: Survey) -> set[str]:
    """Those that run the statement. A constant might matter to any that use its file, or to any example."""
    ran = survey.lines[site.path]
    tests = {test for line in (site.lines if site.in_function else ran) for test in ran.get(line, ())}
    if AT_IMPORT in tests:
        tests = (tests | survey.examples | {DEFAULTS_TEST}) & survey.seconds.keys()
    others = sorted(tests - survey.examples, key=survey.seconds.get)
    spent = accumulate(map(survey.seconds.get, others))
    return tests - {test for test, seconds in zip(others, spent, strict=True) if seconds > MOST_SECONDS}


def write(path: Path, source: str) -> None:
    path.write_text(source, "utf-8")
    Path(cache_from_source(path)).unlink(missing_ok=True)  # Python misses a change of the same size and second


def caught_by(mutant: Mutant, survey: Survey) -> str | None:
    path, tests = mutant.site.path, tests_for(mutant.site, survey)
    original = path.read_text("utf-8")
    write(path, mutant.source)
    try:
        # Collecting every file takes longer than most mutants last, so the examples go first by themselves.
        failed = first_failure(tests & survey.examples, survey)
        return first_failure(tests - survey.examples, survey) if failed is None else failed
    finally:
        write(path, original)


def main() -> int:
    parser = argparse.ArgumentParser(prog="bootstrap.py mutants", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--only", default="", metavar="TEXT", help="only in files whose path has this in it")
    given = parser.parse_args()
    tried, caught, catchers = Counter(), Counter(), set()
    with TemporaryDirectory(prefix="haversack-mutants-") as folder, chdir(folder):
        copy_to(Path.cwd())
        every = [site for site in sites(Path.cwd()) if given.only in site.path.as_posix()]
        mutants = list(islice(sample(Path.cwd(), every, given.seed), max(0, given.count)))
        if not mutants:
            parser.error("there are no mutants to try")
        print(f"Seed {given.seed}: {len(mutants)} of {len(every):,} mutants. First, the tests as they are.", flush=True)
        survey = surveyed()
        for number, mutant in enumerate(mutants, 1):
            site, failed = mutant.site, caught_by(mutant, survey)
            kind = site.operator.partition("_")[0]
            tried[kind] += 1
            if failed is None:
                print(f"\nMutant {number} survived: {site.path}:{site.lines[-1]}", *mutant.diff, sep="\n", flush=True)
            else:
                caught[kind] += 1
                catchers.add(failed)
        if (failed := first_failure(catchers - {AT_IMPORT} or survey.examples, survey)) is not None:
            sys.exit(f"{failed or 'Importing'} fails here even with no mutant, so the count would be wrong.")
    print("", *(f"{kind}: {caught[kind]} of {number}" for kind, number in tried.most_common()), sep="\n")
    survived = len(mutants) - caught.total()
    print(f"\nCaught {caught.total()} of {len(mutants)} ({caught.total() / len(mutants):.1%}); {survived} survived.")
    return int(100 * caught.total() < GOAL * len(mutants))


if __name__ == "__main__":
    sys.exit(main())
