"""Runs trials, each in a process of its own, on every core."""

from __future__ import annotations

import json
import os
import shutil
import signal
import tempfile
from collections import deque
from collections.abc import Generator, Iterable
from contextlib import suppress
from dataclasses import dataclass
from select import select
from typing import Any, Callable

from proofmark_source import Mutant, Swaps

POLL_SECONDS = 0.003
# A trial that uses no processor time may be stuck or only starved, so it gets far longer, and decides nothing.
WALL_FACTOR = 10


@dataclass
class Trial:
    mutants: tuple[Mutant, ...] = ()
    #: Indexes of collected tests. None is the whole suite, as the trial itself collects it.
    tests: tuple[int, ...] | None = None
    #: With these it runs in a fork of the collected session. With None it imports and collects afresh.
    swaps: Swaps | None = None
    #: The processor time after which it counts as hung. 0 is no limit.
    seconds: float = 0
    #: Its tests use files or ports that another trial could disturb.
    alone: bool = False
    #: Records what each test reaches and uses.
    observed: bool = False


@dataclass
class TrialResult:
    #: "passed", "failure", "hang" or "unknown".
    end: str
    #: What the trial logged: an entry as each test starts, fails and ends.
    events: list[dict[str, Any]]

    def values(self, key: str) -> list[Any]:
        return [event[key] for event in self.events if key in event]


#: Asks for one trial after another, and is sent the outcome of each.
TrialPlan = Generator[Trial, TrialResult, None]


@dataclass
class _Running:
    plan: TrialPlan
    trial: Trial
    folder: str
    started: float


class Pool:
    def __init__(self, workers: int, perform: Callable[[Trial, str], int]) -> None:
        """`perform` runs in the new process, with a private folder, and returns its exit code."""
        self.workers = workers
        self._perform = perform
        self._running: dict[int, _Running] = {}
        self._waiting: deque[tuple[TrialPlan, Trial]] = deque()

    def run_plans(self, plans: Iterable[TrialPlan]) -> None:
        unstarted = deque(plans)
        while unstarted or self._waiting or self._running:
            if unstarted and len(self._waiting) + len(self._running) < self.workers:
                self._advance(unstarted.popleft(), None)
            elif self._waiting and self._has_room_for(self._waiting[0][1]):
                self._start(*self._waiting.popleft())
            else:
                select([], [], [], POLL_SECONDS)
                for pid in list(self._running):
                    self._reap(pid)

    def _has_room_for(self, trial: Trial) -> bool:
        return not any(trial.alone or other.trial.alone for other in self._running.values())

    def _advance(self, plan: TrialPlan, outcome: Any) -> None:
        with suppress(StopIteration):
            self._waiting.append((plan, plan.send(outcome)))

    def _start(self, plan: TrialPlan, trial: Trial) -> None:
        folder = os.path.realpath(tempfile.mkdtemp())
        open(log_in(folder), "x").close()
        pid = os.fork()
        if pid == 0:
            try:
                os.setpgid(0, 0)
                limit_processor_time(trial.seconds)
                os._exit(self._perform(trial, folder))
            finally:
                os.kill(os.getpid(), signal.SIGKILL)
        self._running[pid] = _Running(plan, trial, folder, os.times().elapsed)

    def _reap(self, pid: int) -> None:
        running = self._running[pid]
        ended, status = os.waitpid(pid, os.WNOHANG)
        if ended or 0 < running.trial.seconds * WALL_FACTOR < os.times().elapsed - running.started:
            with suppress(OSError):
                os.killpg(pid, signal.SIGKILL)
        if not ended:
            return
        del self._running[pid]
        with open(log_in(running.folder), encoding="utf-8") as log:
            events = [json.loads(line) for line in log if line.endswith("\n")]
        shutil.rmtree(running.folder, ignore_errors=True)
        code = os.waitstatus_to_exitcode(status)
        end = {0: "passed", -signal.SIGPROF: "hang"}.get(code, "failure" if code > 0 else "unknown")
        self._advance(running.plan, TrialResult(end, events))


def limit_processor_time(seconds: float) -> None:
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_PROF, seconds)


def log_in(folder: str) -> str:
    return os.path.join(folder, "events.jsonl")
