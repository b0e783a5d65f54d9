"""A pytest plug-in that collects once, and then tries mutants in forks instead of running the tests."""

from __future__ import annotations

import gc
import json
import os
import tempfile
import threading
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from proofmark_fork_server import ForkServer
from proofmark_observer import Observer, name_of, path_of
from proofmark_scheduler import Scheduler
from proofmark_source import Mutant, Sources
from proofmark_trials import Pool, Trial

#: Options that would spread, skip or reshuffle tests between trials, or only slow them down.
OVERRIDES = {
    "numprocesses": 0,
    "dist": "no",
    "tx": [],
    "looponfail": False,
    "lf": False,
    "failedfirst": False,
    "stepwise": False,
    "testmon": False,
    "basetemp": None,
    "xmlpath": None,
    "tbstyle": "native",
    "maxfail": 1,
}

JOB = json.loads(Path(os.environ.pop("PROOFMARK_JOB")).read_bytes())
LINES = [[Mutant(**mutant) for mutant in line] for line in JOB["lines"]]
SOURCES = Sources(JOB["texts"], [mutant for line in LINES for mutant in line], JOB["folder"])
SOURCES.install()
SERVER = ForkServer()
#: Set in a new interpreter that runs a single trial.
TRIAL = SERVER.request
if TRIAL:
    os.environ["TMPDIR"] = tempfile.tempdir = TRIAL["folder"]
    SOURCES.active = [mutant for mutant in SOURCES.mutants if mutant.id in TRIAL["mutants"]]
else:
    SOURCES.write_load_markers()


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config: Any) -> Iterator[None]:
    # pytest-cov starts here, if it has a source to measure.
    early_config.known_args_namespace.cov_source = []
    yield


@pytest.hookimpl(hookwrapper=True)
def pytest_cmdline_main(config: Any) -> Iterator[None]:
    options = vars(config.option)
    options.update({name: value for name, value in OVERRIDES.items() if name in options})
    if options.get("randomly_seed") in ("default", "last"):
        options["randomly_seed"] = 1
    plugin = Observer(TRIAL["folder"], SOURCES, TRIAL["observed"]) if TRIAL else Coordinator()
    config.pluginmanager.register(plugin)
    yield


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    if "testFiles" in JOB:
        items[:] = [item for item in items if path_of(item) in JOB["testFiles"]]


@pytest.hookimpl(hookwrapper=True)
def pytest_runtestloop(session: pytest.Session) -> Iterator[None]:
    if TRIAL and TRIAL["tests"]:
        collected = {item.nodeid: item for item in session.items}
        # A mutant may rename a test's cases. Then nothing runs, and so nothing fails.
        is_whole = all(test in collected for test in TRIAL["tests"])
        session.items = [collected[test] for test in TRIAL["tests"] if is_whole]
    yield


class Coordinator:
    def pytest_collectreport(self, report: Any) -> None:
        if report.skipped:
            note_skipped_file(report.nodeid)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        session.config.pluginmanager.unregister(self)
        if session.testsfailed or not session.items:
            report(fallback="pytest could not collect the tests")
            return True
        filters = list(warnings.filters)

        def perform(trial: Trial, folder: str) -> int:
            warnings.filters = filters
            return (run_afresh if trial.swaps is None else run_collected)(session, trial, folder)

        # A fork would lose the threads that importing has started.
        can_fork = threading.active_count() == 1
        SOURCES.find_functions()
        # Otherwise each fork would look through all that is loaded for garbage, and so copy it.
        gc.freeze()
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            Scheduler(JOB, SOURCES, Pool(JOB["workers"], perform), report, can_fork).run(
                LINES, len(session.items), likely_killers(session)
            )
        return True


def likely_killers(session: pytest.Session) -> tuple[int, ...]:
    """The tests that the job names, with all their cases."""
    named = {(test["file"], test["name"]) for test in JOB["likelyKillers"]}
    return tuple(index for index, item in enumerate(session.items) if (path_of(item), name_of(item)) in named)


def run_collected(session: pytest.Session, trial: Trial, folder: str) -> int:
    SOURCES.active = trial.mutants
    for function, code in trial.swaps or ():
        function.__code__ = code
    os.environ["TMPDIR"] = tempfile.tempdir = folder
    session.config.pluginmanager.register(Observer(folder, SOURCES, trial.observed))
    session.items = [session.items[index] for index in trial.tests or ()]
    try:
        session.config.hook.pytest_runtestloop(session=session)
    except (session.Failed, session.Interrupted):
        return 1
    return 1 if session.testsfailed else 0


def run_afresh(session: pytest.Session, trial: Trial, folder: str) -> int:
    return SERVER.run(
        folder,
        seconds=trial.seconds,
        observed=trial.observed,
        mutants=[mutant.id for mutant in trial.mutants],
        tests=[session.items[index].nodeid for index in trial.tests or ()],
    )


def note_skipped_file(name: str) -> None:
    report(skipped=name)


def report(**entry: Any) -> None:
    with open(JOB["results"], "a", encoding="utf-8") as results:
        results.write(json.dumps(entry) + "\n")
