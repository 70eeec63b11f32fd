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


def _processor_time() -> float:
    return time.process_time() + os.times().children_user


class Survey:
    """How long each test takes, and which lines it runs."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = {}
        self.examples: set[str] = set()  # the rules' tests, but for the slow ones that Hypothesis drives
        self.lines: dict[Path, dict[int, list[str]]] = defaultdict(dict)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item):
        coverage.Coverage.current().switch_context(item.nodeid)
        start = _processor_time()
        result = yield
        self.seconds[item.nodeid] = _processor_time() - start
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
    """Runs the chosen tests, the quickest first, and names each as it starts."""

    def __init__(self, seconds: dict[str, float], answer) -> None:
        self.seconds, self.answer = seconds, answer

    def pytest_sessionstart(self) -> None:
        signal.setitimer(signal.ITIMER_PROF, 3 * SPARE_SECONDS)  # processor time, so a busy machine can't trip it
        unshrunk = hypothesis.settings(phases=[hypothesis.Phase.explicit, hypothesis.Phase.generate])
        hypothesis.settings.register_profile("mutants", unshrunk)
        hypothesis.settings.load_profile("mutants")

    def pytest_collection_modifyitems(self, items) -> None:
        chosen = (item for item in items if item.nodeid in self.seconds)
        items[:] = sorted(chosen, key=lambda item: self.seconds[item.nodeid])

    def pytest_runtest_setup(self, item) -> None:
        self.answer.send(item.nodeid)
        signal.setitimer(signal.ITIMER_PROF, SPARE_SECONDS + 3 * self.seconds[item.nodeid])


def _try(seconds: dict[str, float], answer) -> None:
    with suppress(ValueError):  # macOS has no such limit
        resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    for stream in (sys.stdout, sys.stderr):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    files = sorted({test.partition("::")[0] for test in seconds})
    status = _pytest(_Trial(seconds, answer), "--tb=no", *files)
    if status in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
        answer.send(None)


def _in_own_group(work, *arguments) -> None:
    os.setsid()
    sys.dont_write_bytecode = False  # or each run would compile the whole copy again
    work(*arguments)


def _last_answer(work, *arguments):
    """The last thing that it sent before it ended. Whatever it started ends with it."""
    ours, theirs = _processes.Pipe(duplex=False)
    process = _processes.Process(target=_in_own_group, args=(work, *arguments, theirs))
    process.start()
    theirs.close()
    answer = AT_IMPORT
    try:
        with ours, suppress(EOFError):
            while True:
                answer = ours.recv()
    finally:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.join()
    return answer


def surveyed() -> Survey:
    return _last_answer(_survey) or sys.exit("The tests must pass before any mutant is tried.")


def first_failure(tests: set[str], survey: Survey) -> str | None:
    """The test that failed or ran out of time, AT_IMPORT if none could start, or None if they all passed."""
    return _last_answer(_try, {test: survey.seconds[test] for test in tests}) if tests else None
