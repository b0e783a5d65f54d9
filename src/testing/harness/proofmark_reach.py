"""Notes which changed functions each of the tests' own calls leads to, however far from it they lie."""

from __future__ import annotations

import threading
from types import AsyncGeneratorType, CoroutineType, GeneratorType

from proofmark_sample import Sample
from proofmark_values import Value

#: A larger call is slow to make, and no witness that a person would read. A long text can be cut down.
MOST_PARTS = 100


class Running(threading.local):
    call: OuterCall | None = None


running = Running()
#: The samples of the calls that lead to a changed function.
traced: list[Sample] = []


class OuterCall:
    """A call that a test makes. It counts for each changed function that it runs, or that shaped its objects."""

    def __init__(self, call: Value | None, parts: int, site: object, reached: set[Sample]) -> None:
        self._call, self._site = call if parts <= MOST_PARTS else None, site
        self.reached: set[Sample] = set()
        self._around, running.call = running.call, self
        for sample in reached:
            self.reach(sample)
        for sample in traced if self._call else ():
            sample.offer_other(self._call, site)

    def reach(self, sample: Sample) -> None:
        if sample not in self.reached:
            self.reached.add(sample)
            if self._call:
                sample.offer(self._call, "test", self._site)

    def end(self, result: object) -> None:
        """The work of a generator or a coroutine is still to come."""
        around, self._around = self._around, None
        if type(result) not in (GeneratorType, CoroutineType, AsyncGeneratorType):
            running.call = around
        for sample in self.reached if around else ():
            around.reach(sample)
