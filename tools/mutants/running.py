"""Running tests in the copy. Each run is a fresh process, forked from one that has the slow imports done."""

import multiprocessing
import os
import resource
import signal
import sys
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import coverage
import hypothesis
import pytest

PRELOADED = [__name__, "alembic.command", "icepool", "openpyxl", "pypdf", "reportlab.platypus", "sqlalchemy.orm"]
MOST_MEMORY = 4 * 2**30
SPARE_SECONDS = 5
AT_IMPORT = ""  # coverage's name for what runs outside any test
_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload(PRELOADED)


def _pytest(plugin: object, *words: str) -> int:
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"  # so no Qt, whose settings pytest then doesn't know
    options = ["-qx", "--basetemp=scratch", "-p", "no:cacheprovider", "-W", "ignore::pytest.PytestConfigWarning"]
    return pytest.main([*options, *words], [plugin])


class Survey:
    """How long each test takes, and which lines it runs."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = {}
        self.examples: set[str] = set()  # the rules' tests, but for the slow ones that Hypothesis drives
        self.lines: dict[Path, dict[int, list[str]]] = defaultdict(dict)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item):
        coverage.Coverage.current().switch_context(item.nodeid)
        start = time.monotonic()
        result = yield
        self.seconds[item.nodeid] = time.monotonic() - start
        if item.nodeid.startswith("tests/rules/") and not hypothesis.is_hypothesis_test(item.obj):
            self.examples.add(item.nodeid)
        return result


def _survey(answer) -> None:
    survey, tracer = Survey(), coverage.Coverage(data_file=None, include=["desktop/*"], config_file=False)
    tracer.set_option("run:core", "ctrace")  # the newer core can't tell one test from another
    with tracer.collect():
        if _pytest(survey, "tests", "--ignore=tests/ui"):
            return
    data = tracer.get_data()
    for name in data.measured_files():
        survey.lines[Path(name).relative_to(Path.cwd())] = dict(data.contexts_by_lineno(name))
    answer.send(survey)


class _Trial:
    """Runs the chosen tests, the quickest first. The limit is on processor time, so a busy machine can't trip it."""

    def __init__(self, seconds: dict[str, float]) -> None:
        self.seconds = seconds

    def pytest_sessionstart(self) -> None:
        signal.setitimer(signal.ITIMER_PROF, 3 * SPARE_SECONDS)
        unshrunk = hypothesis.settings(phases=[hypothesis.Phase.explicit, hypothesis.Phase.generate])
        hypothesis.settings.register_profile("mutants", unshrunk)
        hypothesis.settings.load_profile("mutants")

    def pytest_collection_modifyitems(self, items) -> None:
        chosen = (item for item in items if item.nodeid in self.seconds)
        items[:] = sorted(chosen, key=lambda item: self.seconds[item.nodeid])

    def pytest_runtest_setup(self, item) -> None:
        signal.setitimer(signal.ITIMER_PROF, SPARE_SECONDS + 3 * self.seconds[item.nodeid])


def _try(seconds: dict[str, float], answer) -> None:
    with suppress(ValueError):  # macOS has no such limit
        resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    for stream in (sys.stdout, sys.stderr):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    files = sorted({test.partition("::")[0] for test in seconds})
    answer.send(_pytest(_Trial(seconds), "--tb=no", *files) == pytest.ExitCode.OK)


def _in_own_group(work, *arguments) -> None:
    os.setsid()
    sys.dont_write_bytecode = False  # or each run would compile the whole copy again
    work(*arguments)


def _answer_of(work, *arguments):
    """None if it ended without one. Whatever it started ends with it."""
    ours, theirs = _processes.Pipe(duplex=False)
    process = _processes.Process(target=_in_own_group, args=(work, *arguments, theirs))
    process.start()
    theirs.close()
    try:
        with ours, suppress(EOFError):
            return ours.recv()
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.join()


def surveyed() -> Survey:
    return _answer_of(_survey) or sys.exit("The tests must pass before any mutant is tried.")


def passes(tests: set[str], survey: Survey) -> bool | None:
    """None if the time ran out."""
    return _answer_of(_try, {test: survey.seconds[test] for test in tests}) if tests else True
