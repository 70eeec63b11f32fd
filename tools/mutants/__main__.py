"""Plant small faults in a copy of the rules and the library, one at a time, and count those that the tests catch."""

import argparse
import os
import shutil
import sys
from collections import Counter
from contextlib import chdir
from importlib.util import cache_from_source
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from tools.mutants.choosing import Mutant, Site, sample, sites
from tools.mutants.running import AT_IMPORT, Survey, passes, surveyed

ROOT = Path(__file__).resolve().parents[2]
SOURCES = ("desktop", "db", "resources")
GOAL = 90  # per cent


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
    return tests - {AT_IMPORT} | survey.examples if AT_IMPORT in tests else tests


def write(path: Path, source: str) -> None:
    path.write_text(source, "utf-8")
    Path(cache_from_source(path)).unlink(missing_ok=True)  # Python misses a change of the same size and second


def verdict(mutant: Mutant, survey: Survey) -> str:
    path, tests = mutant.site.path, tests_for(mutant.site, survey)
    original = path.read_text("utf-8")
    write(path, mutant.source)
    try:
        # Collecting every file takes longer than most mutants last, so the examples go first by themselves.
        passed = passes(tests & survey.examples, survey) and passes(tests - survey.examples, survey)
    finally:
        write(path, original)
    return {True: "survived", False: "failed a test", None: "ran out of time"}[passed]


def main() -> int:
    parser = argparse.ArgumentParser(prog="bootstrap.py mutants", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--only", default="", metavar="TEXT", help="only in files whose path has this in it")
    given = parser.parse_args()
    verdicts, tried, caught = Counter(), Counter(), Counter()
    with TemporaryDirectory(prefix="haversack-mutants-") as folder, chdir(folder):
        copy_to(Path.cwd())
        every = [site for site in sites(Path.cwd()) if given.only in site.path.as_posix()]
        mutants = list(islice(sample(Path.cwd(), every, given.seed), max(0, given.count)))
        if not mutants:
            parser.error("there are no mutants to try")
        print(f"Seed {given.seed}: {len(mutants)} of {len(every):,} mutants. First, the tests as they are.", flush=True)
        survey = surveyed()
        if not passes(survey.examples, survey):
            sys.exit("The tests fail when run in another order, so every mutant would seem caught.")
        for number, mutant in enumerate(mutants, 1):
            site, result = mutant.site, verdict(mutant, survey)
            kind = site.operator.partition("_")[0]
            verdicts[result] += 1
            tried[kind] += 1
            caught[kind] += result != "survived"
            if result == "survived":
                print(f"\nMutant {number} survived: {site.path}:{site.lines[-1]}", *mutant.diff, sep="\n", flush=True)
    print("", *(f"{kind}: {caught[kind]} of {number}" for kind, number in tried.most_common()), sep="\n")
    print(
        f"\nCaught {caught.total()} of {len(mutants)} ({caught.total() / len(mutants):.1%}), "
        f"{verdicts['ran out of time']} of them by the time limit. {verdicts['survived']} survived."
    )
    return int(100 * caught.total() < GOAL * len(mutants))


if __name__ == "__main__":
    sys.exit(main())
