"""Remembers how each object of the project's classes came to be, so that either version can make its own."""

from __future__ import annotations

import contextlib
import itertools
import weakref
from collections import deque
from enum import Enum
from typing import Any

from proofmark_values import Unwritable, Value, Writer, code, is_plain_dataclass

MOST_OBJECTS = 5000
MOST_USES = 40
MOST_STATE_PARTS = 300
ATOMS = (type(None), bool, int, float, str, bytes)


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
        self.state: dict[str, object] = {}
        try:
            self.holder = weakref.ref(thing)
        except TypeError:
            # Keeping it alive keeps its id from being used again.
            self.holder = lambda: thing

    def begin(self, thing: object, made: Value | None, parts: int) -> None:
        self.made, self.uses, self.parts, self.state = made, [], parts, state_of(thing) if made else {}
        self.is_built = True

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


class Provenance:
    def __init__(self) -> None:
        self.serials = itertools.count()
        self._names: dict[int, tuple[object, Value]] = {}
        self._histories: dict[int, History] = {}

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
        if history:
            return history.serial > serial
        return bool(self.name_of(type(thing))) and not self.name_of(thing) and not isinstance(thing, Enum)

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
    if issubclass(type(thing), dict):
        return [*dict.keys(thing), *dict.values(thing)]
    base = next(
        (each for each in (list, tuple, set, deque, bytearray) if issubclass(type(thing), each)), None
    )
    return list(base.__iter__(thing)) if base else []


def _attributes(thing: object) -> dict[str, object]:
    slots = [name for kind in type(thing).__mro__ for name in vars(kind).get("__slots__", ())]
    found: dict[str, Any] = {}
    for name in ("__dict__", *slots):
        try:
            found[name] = object.__getattribute__(thing, name)
        except AttributeError:
            continue
    found.pop("__weakref__", None)
    return {**found.pop("__dict__", {}), **found}
