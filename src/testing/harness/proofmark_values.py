"""Writes Python's values as the expressions of core/behaviour/value.ts, without using them up."""

from __future__ import annotations

import collections
import dataclasses
import datetime
import decimal
import enum
import fractions
import functools
import inspect
import io
import pathlib
import re
import types
import warnings
from collections.abc import Iterable, Mapping
from typing import Any, Protocol

from proofmark_functions import as_lambda, library_name
from proofmark_tables import table_name

Value = dict[str, Any]

MOST_PARTS = 1000
MOST_DEPTH = 12
#: A tool that stops the clock replaces the class, and every plain reference to it.
REAL_CLOCK_ID = id(datetime.datetime)
NON_FINITE = {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}
SEQUENCES = {list: "list", tuple: "tuple", set: "set", frozenset: "frozenset"}
#: The modules whose objects are made afresh by what `__reduce__` names.
REDUCIBLE = {"builtins", "itertools", "operator", "_operator", "datetime"}
WRITTEN_AS_TEXT = {"decimal", "ipaddress", "uuid", "zoneinfo"}
BUILT_IN_CALLABLES = (types.BuiltinFunctionType, types.MethodDescriptorType, types.WrapperDescriptorType)


class Unwritable(Exception):
    """Says what the value is, as in "a socket"."""


class Project(Protocol):
    def name_of(self, thing: object) -> Value | None: ...
    def origin_of(self, thing: object, writer: Writer) -> Value | None: ...
    def define(self, thing: object) -> Value | None: ...


def code(text: str) -> Value:
    return {"kind": "code", "text": text}


def member(holder: Value, name: str) -> Value:
    return {"kind": "member", "object": holder, "name": name}


def used(made: Value, uses: list[Value]) -> Value:
    return {"kind": "used", "object": made, "calls": uses} if uses else made


class Writer:
    """Writes the values of one call, which share a limit on their size."""

    def __init__(self, project: Project) -> None:
        self.parts = 0
        #: Those of them that stand for the length of a text.
        self.text_parts = 0
        #: The changed functions that had a hand in the objects written so far.
        self.reached: set[Any] = set()
        self._depth = 0
        self._project = project

    def spend(self, parts: int) -> None:
        self.parts += parts
        if self.parts > MOST_PARTS or self._depth > MOST_DEPTH:
            raise Unwritable("too large to copy")

    def arguments(self, args: Iterable[object], named: Mapping[str, object]) -> Value:
        written: Value = {"args": [self.write(each) for each in args]}
        if named:
            written["named"] = [[name, self.write(each)] for name, each in named.items()]
        return written

    def call(self, callee: Value, /, *args: object, **named: object) -> Value:
        return {"kind": "call", "callee": callee, **self.arguments(args, named)}

    def assignment(self, name: str, thing: object) -> Value:
        return {"name": "__setattr__", "args": [code(repr(name)), self.write(thing)]}

    def write(self, thing: object) -> Value:
        self._depth += 1
        try:
            self.spend(1)
            project = self._project
            written = table_name(thing) or self._plain(thing)
            written = written or project.name_of(thing) or project.origin_of(thing, self)
            written = written or self.from_contents(thing) or self._callable(thing) or self._library(thing)
        finally:
            self._depth -= 1
        if not written:
            raise Unwritable(f"of the type {type(thing).__name__}, which cannot be copied")
        return written

    def _plain(self, thing: Any) -> Value | None:
        kind = type(thing)
        if thing is None or thing is Ellipsis:
            return code(repr(thing))
        if kind is bool:
            return {"kind": "boolean", "value": thing}
        if kind in (int, float):
            self.spend(thing.bit_length() // 8 if kind is int else 0)
            text = repr(thing)
            return {"kind": "number", "text": NON_FINITE.get(text, text), "isInteger": kind is int}
        if kind in (str, bytes):
            self.spend(len(thing) // 10)
            self.text_parts += len(thing) // 10
            if kind is str:
                return {"kind": "string", "value": thing}
            return {"kind": "string", "value": thing.decode("latin-1"), "type": "bytes"}
        if kind is dict:
            entries = [[self.write(key), self.write(each)] for key, each in thing.items()]
            return {"kind": "map", "entries": entries}
        if kind not in SEQUENCES:
            return None
        items = [self.write(each) for each in thing]
        written = {"kind": "list", "items": sorted(items, key=str) if kind in (set, frozenset) else items}
        # A short or mixed tuple is most likely a record.
        is_record = kind is tuple and len(thing) > 1 and (len(thing) < 4 or len(set(map(type, thing))) > 1)
        return {**written, "type": SEQUENCES[kind], **({"isFixed": True} if is_record else {})}

    def from_contents(self, thing: Any) -> Value | None:
        """An object of the project's, where what it holds is all that its constructor takes."""
        kind = type(thing)
        callee = self._project.name_of(kind)
        if not callee:
            return None
        if isinstance(thing, enum.Enum):
            return (
                member(callee, thing.name)
                if thing.name in kind.__members__
                else self.call(callee, thing.value)
            )
        if is_plain_dataclass(kind):
            given = [(field, getattr(thing, field.name)) for field in dataclasses.fields(kind)]
            return self.call(
                callee, **{field.name: each for field, each in given if each is not field.default}
            )
        if isinstance(thing, tuple) and hasattr(kind, "_fields"):
            return self.call(callee, **dict(zip(kind._fields, thing)))
        if hasattr(kind, "__pydantic_fields_set__"):
            given = [(name, each) for name, each in vars(thing).items() if name in thing.model_fields_set]
            return self.call(callee, **dict(given))
        if "source" in callee and kind.__new__ is object.__new__ and hasattr(thing, "__dict__"):
            return self._helper(thing, callee)
        for base in (object, dict, list, set, frozenset, tuple, str, int, float):
            if kind.__init__ is base.__init__ and kind.__new__ is base.__new__:
                return self.call(callee) if base is object else self.call(callee, base(thing))
        return self.call(callee, *thing.args) if isinstance(thing, BaseException) else None

    def _helper(self, thing: Any, callee: Value) -> Value | None:
        """Nobody saw a test make this object, but its class most likely keeps each argument under its name."""
        state, given = vars(thing), {}
        for name, parameter in inspect.signature(type(thing)).parameters.items():
            if parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
                each = state.get(name, state.get(f"_{name}", parameter.default))
                if each is parameter.empty:
                    return None
                if each is not parameter.default:
                    given[name] = each
        initialisers = (getattr(owner.__init__, "__code__", None) for owner in type(thing).__mro__)
        initial = {name for each in initialisers if each for name in each.co_names}
        added = [name for name in state if name not in initial and name[:1].isalpha()]
        return used(self.call(callee, **given), [self.assignment(name, state[name]) for name in added])

    def _callable(self, thing: Any) -> Value | None:
        if type(thing) is functools.partial:
            return self.call(code("functools.partial"), thing.func, *thing.args, **thing.keywords)
        if not isinstance(thing, (type, types.FunctionType, types.MethodType, *BUILT_IN_CALLABLES)):
            return None
        if name := library_name(thing):
            return code(name)
        if isinstance(thing, types.FunctionType):
            text = as_lambda(thing)
            return code(text) if text else self._project.define(thing)
        holder = getattr(thing, "__self__", None)
        return None if holder is None else member(self.write(holder), thing.__name__)

    def _library(self, thing: Any) -> Value | None:
        kind = type(thing)
        if isinstance(thing, (datetime.date, datetime.time)):
            return self._moment(thing)
        if kind is datetime.timedelta:
            sign = -1 if thing.days < 0 else 1
            parts = {name: sign * getattr(abs(thing), name) for name in ("days", "seconds", "microseconds")}
            given = {name: each for name, each in parts.items() if each}
            return self.call(code("datetime.timedelta"), **(given or {"seconds": 0}))
        if thing is datetime.timezone.utc:
            return code("datetime.timezone.utc")
        if kind is decimal.Decimal and thing.is_finite():
            return {"kind": "number", "text": str(thing), "isInteger": False, "type": "Decimal"}
        if kind is range:
            bounds = (thing.start, thing.stop, thing.step)
            return self.call(code("range"), *(bounds if thing.step != 1 else bounds[not thing.start : 2]))
        if isinstance(thing, pathlib.PurePath):
            name = "Path" if isinstance(thing, pathlib.Path) else kind.__name__
            return self.call(code(f"pathlib.{name}"), str(thing))
        if kind is re.Pattern:
            flags = int(thing.flags & ~re.UNICODE)
            return code(f"re.compile({thing.pattern!r}{f', {flags}' if flags else ''})")
        if kind is re.Match and thing.re.search(thing.string).span() == thing.span():
            return self.call(member(self.write(thing.re), "search"), thing.string)
        if kind is types.SimpleNamespace:
            return self.call(code("types.SimpleNamespace"), **vars(thing))
        name = library_name(kind)
        if name and isinstance(thing, enum.Enum) and thing.name in kind.__members__:
            return code(f"{name}.{thing.name}")
        if name and (args := _arguments_for(thing)) is not None:
            return self.call(code(name), *args)
        return self._reduced(thing) if kind.__module__ in REDUCIBLE else None

    def _reduced(self, thing: Any) -> Value | None:
        """What pickle would ask for is the one way to look into an iterator without advancing it."""
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                maker, args, *state = thing.__reduce__()
        except TypeError:
            return None
        if maker is iter and type(args[0]) in (list, tuple, range, str, bytes):
            rest = args[0][(state and state[0]) or 0 :]
            self.spend(len(rest))
            return {**self.write(list(rest)), "type": "iterator"}
        return None if any(state) else self.call(self.write(maker), *args)

    def _moment(self, thing: Any) -> Value:
        """One that was worked out from the clock is written so, since the clock will show another time."""
        has_date, has_time = isinstance(thing, datetime.date), hasattr(thing, "hour")
        if has_date and has_time and (thing.microsecond or id(datetime.datetime) != REAL_CLOCK_ID):
            seconds = round((thing - datetime.datetime.now(thing.tzinfo)).total_seconds())
            if abs(seconds) < 400 * 86400:
                now = self.call(code("datetime.datetime.now"), *filter(None, [thing.tzinfo]))
                return self.call(member(now, "__add__"), datetime.timedelta(seconds=seconds))
        if not has_time:
            if abs(days := (thing - datetime.date.today()).days) <= 2:
                return self.call(member(code("datetime.date.today()"), "__add__"), datetime.timedelta(days))
            return self.call(code("datetime.date"), thing.year, thing.month, thing.day)
        day = [thing.year, thing.month, thing.day] if has_date else []
        time = [thing.hour, thing.minute, thing.second, *filter(None, [thing.microsecond])]
        zone = {"tzinfo": thing.tzinfo} if thing.tzinfo else {}
        return self.call(code("datetime.datetime" if has_date else "datetime.time"), *day, *time, **zone)


def is_plain_dataclass(kind: type) -> bool:
    if not dataclasses.is_dataclass(kind) or hasattr(kind, "__post_init__"):
        return False
    is_generated = (
        getattr(kind.__init__, "__code__", None) and kind.__init__.__code__.co_filename == "<string>"
    )
    return bool(is_generated) and all(field.init for field in dataclasses.fields(kind))


def _arguments_for(thing: Any) -> tuple[object, ...] | None:
    """What the class of one of the standard library's objects takes to make it again."""
    kind = type(thing)
    if kind in (io.StringIO, io.BytesIO):
        return None if thing.closed else (thing.getvalue(),)
    if kind in (collections.OrderedDict, collections.Counter):
        return (dict(thing),)
    if kind is collections.defaultdict:
        return thing.default_factory, dict(thing)
    if kind is collections.deque:
        return (list(thing),) if thing.maxlen is None else (list(thing), thing.maxlen)
    if kind is fractions.Fraction:
        return thing.numerator, thing.denominator
    if kind is complex:
        return thing.real, thing.imag
    if kind is bytearray:
        return (bytes(thing),)
    if kind is object:
        return ()
    return (str(thing),) if kind.__module__ in WRITTEN_AS_TEXT else None
