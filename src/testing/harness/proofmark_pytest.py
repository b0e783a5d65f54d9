"""A pytest plug-in that collects once, and then tries mutants in forks instead of running the tests."""

from __future__ import annotations

import gc
import json
import os
import sys
import tempfile
import threading
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from proofmark_observer import Observer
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

# All taken before the project's code can change them.
ENVIRONMENT = dict(os.environ)
FOLDER = os.getcwd()
PROGRAM = ["-m", "pytest"] if sys.argv[0].endswith("__main__.py") else sys.argv[:1]
COMMAND = [sys.executable, *getattr(sys, "orig_argv", ["", *PROGRAM, *sys.argv[1:]])[1:]]
JOB = json.loads(Path(os.environ.pop("PROOFMARK_JOB")).read_bytes())
#: Set in a new interpreter that runs a single trial.
TRIAL = json.loads(os.environ.pop("PROOFMARK_TRIAL", "null"))

LINES = [[Mutant(**mutant) for mutant in line] for line in JOB["lines"]]
SOURCES = Sources(JOB["texts"], [mutant for line in LINES for mutant in line], JOB["folder"])
SOURCES.install()
if TRIAL:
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


class Coordinator:
    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        session.config.pluginmanager.unregister(self)
        if session.testsfailed or not session.items:
            report(fallback="pytest could not collect the tests")
            return True
        filters = list(warnings.filters)

        def perform(trial: Trial, folder: str) -> int:
            warnings.filters = filters
            return run_afresh(trial, folder) if trial.tests is None else run_collected(session, trial, folder)

        # A fork would lose the threads that importing has started.
        can_fork = threading.active_count() == 1
        SOURCES.find_functions()
        # Otherwise each fork would look through all that is loaded for garbage, and so copy it.
        gc.freeze()
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            Scheduler(JOB, SOURCES, Pool(JOB["workers"], perform), report, can_fork).run(
                LINES, len(session.items)
            )
        return True


def run_collected(session: pytest.Session, trial: Trial, folder: str) -> int:
    SOURCES.active = trial.mutants
    for function, code in trial.swaps:
        function.__code__ = code
    os.environ["TMPDIR"] = tempfile.tempdir = folder
    session.config.pluginmanager.register(Observer(folder, SOURCES, trial.observed))
    session.items = [session.items[index] for index in trial.tests or ()]
    try:
        session.config.hook.pytest_runtestloop(session=session)
    except (session.Failed, session.Interrupted):
        return 1
    return 1 if session.testsfailed else 0


def run_afresh(trial: Trial, folder: str) -> int:
    request = {
        "folder": folder,
        "observed": trial.observed,
        "mutants": [mutant.id for mutant in trial.mutants],
    }
    os.chdir(FOLDER)
    os.execve(
        sys.executable, COMMAND, {**ENVIRONMENT, "TMPDIR": folder, "PROOFMARK_TRIAL": json.dumps(request)}
    )


def report(**entry: Any) -> None:
    with open(JOB["results"], "a", encoding="utf-8") as results:
        results.write(json.dumps(entry) + "\n")
