"""Remembers how each object of the project's classes came to be, so that either version can make its own."""

from __future__ import annotations

import functools
import itertools
import weakref
from collections import deque
from collections.abc import Iterator
from enum import Enum
from typing import Any

from proofmark_definitions import Definitions
from proofmark_state import ATOMS, State, attributes_of, is_partial, public_state_of, state_of
from proofmark_values import Unwritable, Value, Writer, code, is_plain_dataclass, member, used

MOST_OBJECTS = 5000
MOST_USES = 40
#: An object is sought in so many of the tests' latest results, among so many parts of each.
MOST_RESULTS, MOST_RESULT_PARTS = 3, 300
MOST_ITEMS = 40


class History:
    """The call that made an object, and those that have changed it since."""

    def __init__(self, thing: object, serial: int) -> None:
        self.serial = serial
        self.made: Value | None = None
        self.uses: list[Value] = []
        self.parts = 0
        self.why_lost = f"a {type(thing).__name__} that could not be made again"
        #: How many of its methods are running.
        self.running = 0
        self.is_built = False
        #: Whether `made` is the tests' own way to it.
        self.is_from_test = False
        self.state: State = {}
        #: The changed functions that had a hand in it.
        self.reached: set[Any] = set()
        #: The object that a test took it from, and how: by a use or, if that has no `args`, by a property.
        self.taken_from: tuple[History, Value] | None = None
        try:
            self.holder = weakref.ref(thing)
        except TypeError:
            # Keeping it alive keeps its id from being used again.
            self.holder = lambda: thing

    def begin(self, thing: object, made: Value | None, parts: int, origin: str) -> None:
        self.made, self.uses, self.parts, self.state = made, [], parts, state_of(thing) if made else {}
        self.is_built, self.is_from_test = True, origin == "test"

    def wholes(self) -> Iterator[tuple[History, Value]]:
        """Each object that this is a part of, with the way from `it`, which stands for that object, to this."""
        history, steps = self, []
        while history.taken_from:
            history, step = history.taken_from
            steps.insert(0, step)
            yield history, functools.reduce(_after_step, steps, code("it"))

    def take_from(self, whole: History, step: Value) -> None:
        if all(each is not self for each, _ in [(whole, None), *whole.wholes()]):
            self.taken_from = whole, step

    def note_use(
        self, thing: object, use: Value | None, parts: int, reached: set[Any], is_command: bool
    ) -> bool:
        """Keeps a call of a method if it changed the object, and says so. `use` is None if it could not be written.

        A command, which gives nothing or the object itself, is taken to change what is too large to be seen whole.
        """
        if not self.made:
            return False
        before, self.state = self.state, state_of(thing)
        if before == self.state and not (use and is_command and is_partial(before)):
            return False
        self._add(use, parts, reached)
        for whole, way in self.wholes():
            whole._add(use and {**use, "on": way}, parts, reached)
            if whole.made and (held := whole.holder()) is not None:
                whole.state = state_of(held)
        return True

    def _add(self, use: Value | None, parts: int, reached: set[Any]) -> None:
        if use is None or len(self.uses) >= MOST_USES:
            self.made = None
        else:
            self.uses.append(use)
            self.parts += parts
            self.reached |= reached

    def note_assignments(self, thing: object, project: Provenance) -> None:
        """Catches up with the public attributes that were set or changed from outside."""
        public = public_state_of(thing)
        before, self.state = self.state, {**self.state, **public}
        for name, now in public.items():
            if now != before.get(name) and not _is_cached_property(thing, name):
                writer = Writer(project)
                # What follows may lead back to this object.
                self.running += 1
                try:
                    self._add(writer.assignment(name, getattr(thing, name)), writer.parts, writer.reached)
                except Unwritable:
                    self.made = None
                finally:
                    self.running -= 1


def _after_step(holder: Value, step: Value) -> Value:
    found = member(holder, step["name"])
    given = {key: each for key, each in step.items() if key != "name"}
    return {"kind": "call", "callee": found, **given} if given else found


class Result:
    """What a test's own call gave."""

    def __init__(self, thing: object, call: Value, parts: int) -> None:
        self._thing, self._call, self.parts = thing, call, parts

    @functools.cached_property
    def paths(self) -> dict[int, tuple[object, Value]]:
        """By id, what it holds, and the shortest way there through items and public attributes."""
        found = [(self._thing, self._call)]
        paths = {id(self._thing): found[0]}
        for holder, path in found:
            for key, each, is_item in _steps_from(holder):
                if len(found) >= MOST_RESULT_PARTS:
                    return paths
                if type(each) not in ATOMS and id(each) not in paths and not callable(each):
                    found.append((each, _item(path, key) if is_item else member(path, key)))
                    paths[id(each)] = found[-1]
        return paths


def _steps_from(holder: Any) -> Iterator[tuple[Any, object, bool]]:
    """Each key or attribute's name, what is there, and whether it is an item."""
    if type(holder) in (list, tuple, dict):
        items = holder.items() if type(holder) is dict else enumerate(holder)
        items = itertools.islice(items, MOST_ITEMS)
        yield from ((key, each, True) for key, each in items if type(key) in (int, str))
    yield from ((name, each, False) for name, each in attributes_of(holder).items() if name[:1].isalpha())


def _item(holder: Value, key: object) -> Value:
    return _after_step(holder, {"name": "__getitem__", "args": [code(repr(key))]})


class Provenance:
    def __init__(self) -> None:
        self.serials = itertools.count()
        self._names: dict[int, tuple[object, Value]] = {}
        self._histories: dict[int, History] = {}
        self._results: deque[Result] = deque(maxlen=MOST_RESULTS)
        self.define = Definitions(self).write

    def add_name(self, thing: object, name: Value) -> None:
        self._names.setdefault(id(thing), (thing, name))

    def name_of(self, thing: object) -> Value | None:
        if known := self._names.get(id(thing)):
            return known[1]
        return self.define(thing) if issubclass(type(thing), type) else None

    def history_of(self, thing: object) -> History | None:
        history = self._histories.get(id(thing))
        return history if history and history.holder() is thing else None

    def is_new(self, thing: object, serial: int) -> bool:
        """Whether this is an object of the project's that was not known when `serial` was drawn."""
        history = self.history_of(thing)
        return history.serial > serial if history else self.is_own(thing)

    def is_own(self, thing: object) -> bool:
        return bool(self.name_of(type(thing))) and not self.name_of(thing) and not isinstance(thing, Enum)

    def note_result(self, thing: object, call: Value, parts: int) -> None:
        if type(thing) in (list, tuple, dict) or self.is_own(thing):
            self._results.appendleft(Result(thing, call, parts))

    def locate(self, thing: object) -> None:
        """An object that the project's own code made is best written as a part of a test's result."""
        history = self.history_of(thing)
        if not self.is_own(thing) or (history and (history.is_from_test or not history.is_built)):
            return
        for result in self._results:
            if found := result.paths.get(id(thing)):
                (history or self.follow(thing)).begin(thing, found[1], result.parts, "test")
                return

    def follow(self, thing: object) -> History:
        self._histories.pop(id(thing), None)
        if len(self._histories) >= MOST_OBJECTS:
            self._histories = dict(list(self._histories.items())[MOST_OBJECTS // 2 :])
        history = self._histories[id(thing)] = History(thing, next(self.serials))
        return history

    def origin_of(self, thing: object, writer: Writer) -> Value | None:
        history = self.history_of(thing)
        if not history or is_plain_dataclass(type(thing)):
            return None
        if history.made and history.is_built and not history.running:
            history.note_assignments(thing, self)
        if not history.made or not history.is_built:
            raise Unwritable(history.why_lost)
        writer.spend(history.parts)
        writer.reached |= history.reached
        return used(history.made, history.uses[:])


def _is_cached_property(thing: object, name: str) -> bool:
    return hasattr(getattr(type(thing), name, None), "func")
