"""Decides mutants: which trials to run, and what their outcomes prove."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Generator, Sequence
from dataclasses import replace
from typing import Any, Callable, Optional

from proofmark_source import Mutant, Sources
from proofmark_trials import Pool, Trial, TrialPlan, TrialResult

HANG_FACTOR = 5
HANG_MARGIN_SECONDS = 1
#: How often a test runs alone and unmutated before it may kill: a quick one, and any other.
QUICK_SECONDS, QUICK_CHECKS, SLOW_CHECKS = 0.2, 4, 2
#: How often a trial is made while its failures are put down to chance.
MOST_TRIES = 3

#: A trial's tests, and whether it is in a new interpreter.
Setting = tuple[Optional[tuple[int, ...]], bool]


class Scheduler:
    def __init__(
        self, job: dict[str, Any], sources: Sources, pool: Pool, report: Callable[..., None], can_fork: bool
    ) -> None:
        self._job = job
        self._sources = sources
        self._pool = pool
        self._report = report
        self._can_fork = can_fork
        self._start_up_seconds = sum(os.times()[:2])
        self._at_import = set(sources.take_reached())
        self._covering: dict[int, set[int]] = {}
        self._seconds: dict[int, float] = {}
        self._sharing: set[int] = set()
        self._kills: Counter[int] = Counter()
        #: The trials that pass unmutated.
        self._green: set[Setting] = set()
        #: Mutants that their covering tests let through, each with the rest of its line.
        self._unconfirmed: dict[Mutant, Sequence[Mutant]] = {}
        self._pending: list[Sequence[Mutant]] = []
        #: How each killing test has ended when run alone and unmutated.
        self._ends_alone: dict[int, list[str]] = {}
        #: Mutants that live in this process, though their files also run where no mutant is served.
        self._unserved: list[Mutant] = []

    def run(self, lines: Sequence[Sequence[Mutant]], test_count: int, likely: tuple[int, ...]) -> None:
        if self._job["exhaustive"]:
            lines = [[mutant] for line in lines for mutant in line]
        if self._can_fork and not self._job["isSurvey"] and 0 < len(likely) <= test_count / 2:
            self._pool.run_plans([self._control(lines, likely, is_whole=False)])
            if self._pending:
                self._pending = []
                self._pool.run_plans(self._try_likely(line, likely) for line in lines)
                lines, self._pending = self._pending, []
        if lines:
            self._pool.run_plans([self._control(lines, tuple(range(test_count)), is_whole=True)])
        while self._pending:
            lines, self._pending, self._unconfirmed = self._pending, [], {}
            self._pool.run_plans(self._try_line(line) for line in lines)
            batches = _batches(list(self._unconfirmed), 1 if self._sharing else self._pool.workers)
            self._pool.run_plans(self._confirm(batch) for batch in batches)
        for batch in _batches(self._unserved, 1):
            self._pool.run_plans([self._confirm_on_disk(batch)])

    def _control(
        self, lines: Sequence[Sequence[Mutant]], tests: tuple[int, ...], is_whole: bool
    ) -> TrialPlan:
        """Learns what the tests reach. The lines become pending only if they pass."""
        trial = Trial(tests=tests, swaps=[], observed=True) if self._can_fork else Trial(observed=True)
        # Earlier trials have set probes too.
        self._sources.take_reached()
        self._covering = {}
        for _ in range(self._job["controlRuns"]):
            outcome = yield trial
            if outcome.end != "passed":
                # A part of the suite may fail for want of the rest.
                if is_whole:
                    failed_test = next(iter(outcome.values("failed")), "the suite")
                    self._report(fallback=f"{failed_test} fails with no mutant")
                return
            for index, test in zip(tests, outcome.values("observed")):
                self._seconds[index] = test["seconds"]
                self._sharing.update([index] if test["shares"] else [])
                for reached in test["reached"]:
                    self._covering.setdefault(reached, set()).add(index)
        if self._job["isSurvey"]:
            tested = zip(outcome.values("started"), outcome.values("observed"))
            self._report(tests=[{"file": file, **test} for file, test in tested])
            return
        if is_whole:
            # A test's own report follows those of its subtests.
            self._report(passed=sum(dict(outcome.values("called")).values()), collected=len(tests))
        self._green.add(_setting_of(trial))
        self._pending = list(lines)

    def _try_likely(self, line: Sequence[Mutant], likely: tuple[int, ...]) -> TrialPlan:
        """A kill needs only the test that fails. The line is left for the whole suite at the first other outcome."""
        for index, mutant in enumerate(line):
            if not self._sources.compiles(mutant):
                self._report(id=mutant.id, result={"kind": "invalid"})
                continue
            trial = self._quick_trial(mutant)
            if mutant.id in self._at_import:
                trial = replace(self._whole_trial([mutant]), tests=likely)
            if not trial or (yield from self._attempt(trial)) != "killed":
                self._pending.append(line[index:])
                return

    def _try_line(self, line: Sequence[Mutant]) -> TrialPlan:
        for index, mutant in enumerate(line):
            if not self._sources.compiles(mutant):
                self._report(id=mutant.id, result={"kind": "invalid"})
                continue
            is_reached = mutant.id in self._covering or mutant.id in self._at_import
            if not is_reached and self._sources.acts_only_if_reached(mutant):
                self._report_alive(mutant, "uncovered")
                return
            trial = self._quick_trial(mutant)
            verdict = (yield from self._attempt(trial)) if trial else "unknown"
            if verdict == "passed":
                if self._can_live(mutant):
                    self._unconfirmed[mutant] = line[index + 1 :]
                return
            if verdict == "unknown" and not (yield from self._dies_in_whole_suite(mutant)):
                return

    def _confirm(self, batch: Sequence[Mutant]) -> TrialPlan:
        """A test can depend on code that it does not run, through a cache or a shared fixture, so all must pass."""
        if len(batch) == 1:
            if (yield from self._dies_in_whole_suite(batch[0])):
                self._pending.append(self._unconfirmed[batch[0]])
        elif (yield self._whole_trial(batch)).end == "passed":
            for mutant in batch:
                self._report_alive(mutant, "survived")
        else:
            yield from self._confirm(batch[::2])
            yield from self._confirm(batch[1::2])

    def _confirm_on_disk(self, batch: Sequence[Mutant]) -> TrialPlan:
        """No other trial may run meanwhile."""
        with self._sources.written(batch):
            outcome = yield self._whole_trial(batch)
        for mutant in batch:
            if outcome.end == "passed":
                self._report(id=mutant.id, result={"kind": "survived"})
            else:
                self._report_unserved(mutant)

    def _dies_in_whole_suite(self, mutant: Mutant) -> Generator[Trial, TrialResult, bool]:
        verdict = yield from self._attempt(self._whole_trial([mutant]))
        if verdict == "passed":
            self._report_alive(mutant, "survived")
        elif verdict == "unknown":
            self._report(fallback="some runs of the suite crashed, stalled, or failed with no mutant")
        return verdict == "killed"

    def _attempt(self, trial: Trial) -> Generator[Trial, TrialResult, str]:
        """Returns "passed", "killed" or "unknown". It is a kill only if the same tests pass without the mutant."""
        for _ in range(MOST_TRIES):
            outcome = yield trial
            if outcome.end in ("passed", "unknown"):
                return outcome.end
            verdict = yield from self._weigh(trial, outcome)
            if verdict != "chance":
                return verdict
        return "unknown"

    def _weigh(self, trial: Trial, outcome: TrialResult) -> Generator[Trial, TrialResult, str]:
        """Whether a failure or a hang is the mutant's doing: "killed", "chance" or "unknown"."""
        started = outcome.values("started")
        ran = trial.tests and trial.tests[: max(len(started), 1)]
        killer = ran[-1] if ran else len(started) - 1
        if outcome.end == "failure":
            can_run_alone = self._can_fork and killer in self._seconds
            ends = (yield from self._run_alone(killer)) if can_run_alone else set()
            if "passed" in ends and len(ends) > 1:
                return "chance"
            # The failure must come back, for which the tests before it are seldom needed.
            for ran in dict.fromkeys([(killer,), ran] if ends == {"passed"} else [ran]):
                again = yield replace(trial, tests=ran)
                if (again.end, again.values("failed")[:1]) == ("failure", outcome.values("failed")[:1]):
                    break
            else:
                return "chance"
        control = replace(trial, mutants=(), swaps=None if trial.swaps is None else [], tests=ran)
        if trial.alone or _setting_of(control) not in self._green:
            if (yield control).end != "passed":
                return "unknown"
            self._green.add(_setting_of(control))
        self._kills.update(ran[-1:] if ran else [])
        result = {"kind": "killed", "how": outcome.end, **({"by": started[-1]} if started else {})}
        self._report(id=trial.mutants[0].id, result=result, name=(outcome.values("name") or [None])[-1])
        return "killed"

    def _run_alone(self, test: int) -> Generator[Trial, TrialResult, set[str]]:
        """The ways in which a test ends with no mutant. A flaky one has more than one."""
        ends, seconds = self._ends_alone.setdefault(test, []), self._seconds[test]
        trial = Trial(tests=(test,), swaps=[], seconds=_limit(seconds), alone=test in self._sharing)
        while len(ends) < (QUICK_CHECKS if seconds < QUICK_SECONDS else SLOW_CHECKS):
            ends.append((yield trial).end)
        if set(ends) == {"passed"}:
            self._green.add(_setting_of(trial))
        return set(ends)

    def _quick_trial(self, mutant: Mutant) -> Trial | None:
        """Only the covering tests, in a fork, with those that have killed before first."""
        covering = self._covering.get(mutant.id)
        if not covering or not self._can_fork or mutant.id in self._at_import:
            return None
        swaps = self._sources.swaps(mutant)
        if swaps is None:
            return None
        tests = tuple(sorted(covering, key=lambda test: (-self._kills[test], test)))
        seconds = _limit(sum(self._seconds[test] for test in tests))
        return Trial((mutant,), tests, swaps, seconds, alone=bool(covering & self._sharing))

    def _whole_trial(self, mutants: Sequence[Mutant]) -> Trial:
        seconds = _limit(self._start_up_seconds + sum(self._seconds.values()))
        return Trial(tuple(mutants), seconds=seconds, alone=bool(self._sharing))

    def _can_live(self, mutant: Mutant) -> bool:
        if self._sources.is_only_served(mutant.path):
            return True
        if self._sources.can_be_written(mutant.path):
            self._unserved.append(mutant)
        else:
            self._report_unserved(mutant)
        return False

    def _report_unserved(self, mutant: Mutant) -> None:
        file = os.path.relpath(mutant.path, self._job["root"])
        self._report(
            fallback=f"the tests do not import {file}, or also run it another way, as in a child process"
        )

    def _report_alive(self, mutant: Mutant, kind: str) -> None:
        if self._can_live(mutant):
            self._report(id=mutant.id, result={"kind": kind})


def _setting_of(trial: Trial) -> Setting:
    return trial.tests, trial.swaps is None


def _limit(seconds: float) -> float:
    return seconds * HANG_FACTOR + HANG_MARGIN_SECONDS


def _batches(mutants: Sequence[Mutant], count: int) -> list[list[Mutant]]:
    """Groups that can be applied at once. Neighbours, which are likeliest to mask each other, are kept apart."""
    batches: list[list[Mutant]] = [[] for _ in range(count)]
    for mutant in sorted(mutants, key=lambda each: (each.path, each.start)):
        free = [
            batch for batch in batches if all(o.path != mutant.path or o.end <= mutant.start for o in batch)
        ]
        if free:
            min(free, key=len).append(mutant)
        else:
            batches.append([mutant])
    return [batch for batch in batches if batch]
