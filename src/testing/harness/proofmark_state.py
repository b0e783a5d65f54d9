"""Sums up an object's insides without running the project's code, to tell whether a call has changed it."""

from __future__ import annotations

import contextlib
import functools
from collections import OrderedDict, deque
from types import MemberDescriptorType
from typing import Any

from proofmark_spy import Spy

MOST_STATE_PARTS = 100
ATOMS = frozenset((type(None), bool, int, float, str, bytes))
COLLECTIONS = (OrderedDict, dict, list, tuple, set, deque, bytearray)

State = dict[str, Any]


def state_of(thing: object) -> State:
    """For each attribute, something that compares equal for as long as the attribute stays the same."""
    state = {name: _summary(each) for name, each in attributes_of(thing).items()}
    return {**state, "": _summary(_contents(thing))}


def public_state_of(thing: object) -> State:
    return {name: _summary(each) for name, each in attributes_of(thing).items() if name[:1].isalpha()}


def is_partial(state: State) -> bool:
    """Whether the object holds so much that a change could go unseen."""
    return any(len(summary) >= MOST_STATE_PARTS for summary in state.values())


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
            waiting.extend(attributes_of(each).values())
            if not contents and type(each).__hash__ not in (None, object.__hash__):
                # Dates and the like hold nothing that can be seen from here.
                with contextlib.suppress(Exception):
                    summary.append(hash(each))
    return summary


def _contents(thing: Any) -> list[object]:
    """Read through the built-in class, so that none of the project's code runs."""
    base, _ = _layout_of(type(thing))
    if base in (dict, OrderedDict):
        return [*base.keys(thing), *dict.values(thing)]
    return list(base.__iter__(thing)) if base else []


def attributes_of(thing: Any) -> dict[str, object]:
    found: dict[str, Any] = {}
    if type(thing) is Spy:
        # A function keeps its state in its closure.
        for at, cell in enumerate(thing.__closure__ or ()):
            with contextlib.suppress(ValueError):
                found[f"_{at}"] = cell.cell_contents
        return {**thing.__dict__, **found}
    for name in _layout_of(type(thing))[1]:
        try:
            found[name] = object.__getattribute__(thing, name)
        except AttributeError:
            continue
    return {**found.pop("__dict__", {}), **found}


@functools.lru_cache(maxsize=1024)
def _layout_of(kind: type) -> tuple[Any, list[str]]:
    """The built-in collection that a class extends, and where its objects keep their attributes."""
    base = next((each for each in COLLECTIONS if issubclass(kind, each)), None)
    members = [each for owner in kind.__mro__ if "__slots__" in vars(owner) for each in vars(owner).values()]
    slots = [each.__name__ for each in members if type(each) is MemberDescriptorType]
    return base, ["__dict__", *slots] if kind.__dictoffset__ else slots
