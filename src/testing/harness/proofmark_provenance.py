"""Remembers how each object of the project's classes came to be, so that either version can make its own."""

from __future__ import annotations

import contextlib
import functools
import itertools
import weakref
from collections import deque
from collections.abc import Iterator
from enum import Enum
from types import MemberDescriptorType
from typing import Any

from proofmark_values import Unwritable, Value, Writer, code, is_plain_dataclass, member

MOST_OBJECTS = 5000
MOST_USES = 40
MOST_STATE_PARTS = 100
#: An object is sought in so many of the tests' latest results, among so many parts of each.
MOST_RESULTS, MOST_RESULT_PARTS = 3, 300
MOST_ITEMS = 40
ATOMS = frozenset((type(None), bool, int, float, str, bytes))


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
        self.state: dict[str, object] = {}
        try:
            self.holder = weakref.ref(thing)
        except TypeError:
            # Keeping it alive keeps its id from being used again.
            self.holder = lambda: thing

    def begin(self, thing: object, made: Value | None, parts: int, origin: str) -> None:
        self.made, self.uses, self.parts, self.state = made, [], parts, state_of(thing) if made else {}
        self.is_built, self.is_from_test = True, origin == "test"

    def note_use(self, thing: object, use: Value | None, parts: int) -> None:
        """Keeps a call of a method if it changed the object. `use` is None if it could not be written."""
        if not self.made:
            return
        before, self.state = self.state, state_of(thing)
        if before == self.state:
            return
        if use is None or len(self.uses) >= MOST_USES:
            self.made = None
        else:
            self.uses.append(use)
            self.parts += parts

    def note_assignments(self, thing: object, project: Provenance) -> None:
        """Catches up with the public attributes that were set or changed from outside."""
        before, self.state = self.state, state_of(thing)
        for name, now in self.state.items():
            if name[:1].isalpha() and now != before.get(name) and not _is_cached_property(thing, name):
                writer = Writer(project)
                # What follows may lead back to this object.
                self.running += 1
                try:
                    args = [code(repr(name)), writer.write(getattr(thing, name))]
                    self.uses.append({"name": "__setattr__", "args": args})
                    self.parts += writer.parts
                except Unwritable:
                    self.made = None
                finally:
                    self.running -= 1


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
    yield from ((name, each, False) for name, each in _attributes(holder).items() if name[:1].isalpha())


def _item(holder: Value, key: object) -> Value:
    return {"kind": "call", "callee": member(holder, "__getitem__"), "args": [code(repr(key))]}


class Provenance:
    def __init__(self) -> None:
        self.serials = itertools.count()
        self._names: dict[int, tuple[object, Value]] = {}
        self._histories: dict[int, History] = {}
        self._results: deque[Result] = deque(maxlen=MOST_RESULTS)

    def add_name(self, thing: object, name: Value) -> None:
        self._names.setdefault(id(thing), (thing, name))

    def name_of(self, thing: object) -> Value | None:
        known = self._names.get(id(thing))
        return known and known[1]

    def history_of(self, thing: object) -> History | None:
        history = self._histories.get(id(thing))
        return history if history and history.holder() is thing else None

    def is_new(self, thing: object, serial: int) -> bool:
        """Whether this is an object of the project's that was not known when `serial` was drawn."""
        history = self.history_of(thing)
        return history.serial > serial if history else self._is_own(thing)

    def _is_own(self, thing: object) -> bool:
        return bool(self.name_of(type(thing))) and not self.name_of(thing) and not isinstance(thing, Enum)

    def note_result(self, thing: object, call: Value, parts: int) -> None:
        if type(thing) in (list, tuple, dict) or self._is_own(thing):
            self._results.appendleft(Result(thing, call, parts))

    def locate(self, thing: object) -> None:
        """An object that the project's own code made is best written as a part of a test's result."""
        history = self.history_of(thing)
        if not self._is_own(thing) or (history and (history.is_from_test or not history.is_built)):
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
        return (
            {"kind": "used", "object": history.made, "calls": history.uses[:]}
            if history.uses
            else history.made
        )


def _is_cached_property(thing: object, name: str) -> bool:
    return hasattr(getattr(type(thing), name, None), "func")


def state_of(thing: object) -> dict[str, object]:
    """For each attribute, something that compares equal for as long as the attribute stays the same."""
    state = {name: _summary(each) for name, each in _attributes(thing).items()}
    return {**state, "": _summary(_contents(thing))}


def _summary(thing: object) -> object:
    if type(thing) in ATOMS:
        return (thing,)
    summary: list[object] = []
    seen: set[int] = set()
    waiting = deque([thing])
    while waiting and len(summary) < MOST_STATE_PARTS:
        each = waiting.popleft()
        if type(each) in ATOMS:
            summary.append(each)
        elif id(each) not in seen and not callable(each):
            seen.add(id(each))
            contents = _contents(each)
            summary.append(len(contents))
            waiting.extend(contents[-MOST_STATE_PARTS:])
            waiting.extend(_attributes(each).values())
            if not contents and type(each).__hash__ not in (None, object.__hash__):
                # Dates and the like hold nothing that can be seen from here.
                with contextlib.suppress(Exception):
                    summary.append(hash(each))
    return summary


def _contents(thing: Any) -> list[object]:
    """Read through the built-in class, so that none of the project's code runs."""
    base, _ = _layout_of(type(thing))
    if base is dict:
        return [*dict.keys(thing), *dict.values(thing)]
    return list(base.__iter__(thing)) if base else []


def _attributes(thing: object) -> dict[str, object]:
    found: dict[str, Any] = {}
    for name in _layout_of(type(thing))[1]:
        try:
            found[name] = object.__getattribute__(thing, name)
        except AttributeError:
            continue
    return {**found.pop("__dict__", {}), **found}


@functools.lru_cache(maxsize=1024)
def _layout_of(kind: type) -> tuple[Any, list[str]]:
    """The built-in collection that a class extends, and where its objects keep their attributes."""
    base = next((each for each in (dict, list, tuple, set, deque, bytearray) if issubclass(kind, each)), None)
    members = [each for owner in kind.__mro__ if "__slots__" in vars(owner) for each in vars(owner).values()]
    slots = [each.__name__ for each in members if type(each) is MemberDescriptorType]
    return base, ["__dict__", *slots] if kind.__dictoffset__ else slots
