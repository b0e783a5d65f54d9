"""Chooses which of an entry's calls to keep, and writes them down."""

from __future__ import annotations

import json
from collections import Counter
from os import O_APPEND, O_CREAT, O_WRONLY, close, getpid, write
from os import open as open_file

from proofmark_values import Unwritable, Value

#: For each origin, so that the project's own calls leave room for the tests'.
MOST_RECORDS = 600
MOST_OBJECTS = 100
#: Of the calls that may not lead to an entry, the first are all kept, and then one from each line.
FIRST_OTHERS, MOST_OTHERS = 40, 120


class Sample:
    """The recorded calls of an entry: a limited number, but some from every line that calls it."""

    def __init__(self, entry: int, folder: str) -> None:
        self.entry, self._folder = entry, folder
        self.sites: Counter[object] = Counter()
        self._seen: set[int] = set()
        self._written: Counter[str] = Counter()
        self._makers: set[object] = set()
        self._others: list[object] = []

    def offer(self, call: Value, origin: str, site: object) -> None:
        line = json.dumps({"entry": self.entry, "call": call, "origin": origin})
        if hash(line) in self._seen:
            return
        self._seen.add(hash(line))
        self.sites[site] += 1
        if self.sites[site] <= 3 or self._written[origin] < MOST_RECORDS:
            self._written[origin] += 1
            self._append(line)

    def offer_other(self, call: Value, site: object) -> None:
        """Any call of a test's. If none leads to the entry, a neighbour of one still may."""
        kept = self._others
        is_wanted = len(kept) < FIRST_OTHERS or (len(kept) < MOST_OTHERS and site not in kept)
        if is_wanted and self._append_once(json.dumps({"entry": self.entry, "other": call})):
            kept.append(site)

    def wants_object(self, site: object) -> bool:
        """Only the first from each line that makes one, so that they differ."""
        is_wanted = site not in self._makers and len(self._makers) < MOST_OBJECTS
        if is_wanted:
            self._makers.add(site)
        return is_wanted

    def keep_object(self, made: Value) -> None:
        self._append_once(json.dumps({"entry": self.entry, "object": made}))

    def refuse(self, obstacle: Unwritable) -> None:
        reason = f"it is given a value that is {obstacle}"
        self._append_once(json.dumps({"entry": self.entry, "unrecorded": reason}))

    def _append_once(self, line: str) -> bool:
        is_new = hash(line) not in self._seen
        if is_new:
            self._seen.add(hash(line))
            self._append(line)
        return is_new

    def _append(self, line: str) -> None:
        # Tests may fork, or close every descriptor, so none is kept.
        file = open_file(f"{self._folder}/python-{getpid()}.jsonl", O_WRONLY | O_APPEND | O_CREAT, 0o600)
        try:
            write(file, f"{line}\n".encode())
        finally:
            close(file)
