"""Shows a value as its callers can see it. Equal texts mean equal behaviour, whatever the insides are."""

from __future__ import annotations

import collections
import dataclasses
import enum
import functools
import inspect
import io
import itertools
import math
import re
import types
from collections.abc import Callable, Iterable, Iterator, Mapping, MappingView, Set
from typing import Any

from proofmark_functions import library_name

MOST_PARTS = 20_000
MOST_DRAINED = 100
#: Endless iterators may hold endless iterators.
MOST_DRAINED_PARTS = 500
#: Objects within objects, as properties may lead on for ever.
MOST_OBJECT_DEPTH = 3
#: An object with more attributes than this, those of its parts included, is most likely a parser or the like.
MOST_FIELDS = 20
#: So is one that holds more objects than this.
MOST_HELD = 40
BRACKETS = {list: "[]", tuple: "()", set: "{}"}
ATOMS = (type(None), bool, str, bytes)
ADDRESS = re.compile(r" (at 0x|@ )[0-9a-f]{8,}(?=[>, ])")


class TooLarge(BaseException):
    pass


class WorkingState(BaseException):
    pass


class Display:
    """Shows one value. Iterators are used up if it `drains`, and otherwise left alone.

    One that `shuns_state` gives up on a working state, with `WorkingState`.
    """

    def __init__(self, drains: bool, hidden: frozenset[str], shuns_state: bool = False) -> None:
        #: Whether the text is an expression that equals the value.
        self.is_literal = True
        #: Whether it showed a single object with that many attributes.
        self.has_state = False
        self._drains = drains
        self._hidden = hidden
        self._shuns_state = shuns_state
        self._objects = 0
        self._fields: set[tuple[type, str]] = set()
        self._parts = 0
        self._object_depth = 0
        self._open: set[int] = set()

    def show(self, thing: Any) -> str:
        self._parts += 1
        if self._parts > MOST_PARTS:
            raise TooLarge
        kind = type(thing)
        if kind in ATOMS:
            return quote(thing) if kind is str else repr(thing)
        if kind is int:
            return repr(thing) if thing.bit_length() < 10_000 else hex(thing)
        if kind is float:
            self.is_literal &= not math.isnan(thing)
            # Zero equals its negative.
            return repr(thing + 0.0) if math.isfinite(thing) else f'float("{thing}")'
        if id(thing) in self._open:
            self.is_literal = False
            return "…"
        self._open.add(id(thing))
        try:
            if kind is dict:
                return self._mapping(thing)
            if kind in BRACKETS:
                return self._sequence(thing, kind)
            self.is_literal = False
            return self._other(thing)
        finally:
            self._open.discard(id(thing))

    def _sequence(self, things: Iterable[Any], kind: type) -> str:
        items = [self.show(each) for each in things]
        if kind is set and not items:
            return "set()"
        start, end = BRACKETS[kind]
        comma = "," if kind is tuple and len(items) == 1 else ""
        return f"{start}{', '.join(sorted(items) if kind is set else items)}{comma}{end}"

    def _mapping(self, thing: Mapping[Any, Any], is_ordered: bool = False) -> str:
        items = [f"{self.show(key)}: {self.show(each)}" for key, each in list(thing.items())]
        return f"{{{', '.join(items if is_ordered else sorted(items))}}}"

    def _other(self, thing: Any) -> str:
        kind = type(thing)
        if isinstance(thing, enum.Enum):
            return f"{kind.__name__}.{thing.name}"
        if isinstance(thing, type):
            return thing.__name__
        if inspect.isroutine(thing) or kind is functools.partial:
            return "<function>"
        if kind in (io.StringIO, io.BytesIO):
            return f"{kind.__name__}({'<closed>' if thing.closed else self.show(thing.getvalue())})"
        if isinstance(thing, Iterator):
            return self.drain(thing)
        if isinstance(thing, BaseException):
            return f"{kind.__name__}({quote(str(thing))})"
        if kind in (collections.defaultdict, collections.Counter, types.MappingProxyType):
            return self._mapping(thing)
        if kind is collections.OrderedDict:
            return f"OrderedDict({self._mapping(thing, is_ordered=True)})"
        if kind is frozenset:
            return f"frozenset({self._sequence(thing, set)})"
        if kind is collections.deque or isinstance(thing, MappingView):
            return f"{kind.__name__}({self._sequence(thing, list)})"
        if kind is re.Pattern:
            # Its own text ends after 200 characters.
            flags = int(thing.flags & ~re.UNICODE)
            return f"re.compile({thing.pattern!r}{f', {re.RegexFlag(flags)!r}' if flags else ''})"
        if _has_standard_repr(kind):
            return repr(thing)
        if self._object_depth >= MOST_OBJECT_DEPTH + 3 * dataclasses.is_dataclass(thing):
            return f"{_public_name(kind)}(…)"
        self._object_depth += 1
        try:
            return self._object(thing)
        finally:
            self._object_depth -= 1

    def drain(self, thing: Iterator[Any]) -> str:
        if not self._drains:
            return "<iterator>"
        # Each item is shown before the next is asked for, which may spoil it.
        most = MOST_DRAINED
        items = []
        for each in itertools.islice(thing, most):
            items.append(self.show(each))
            if self._parts >= MOST_DRAINED_PARTS:
                most = len(items)
                break
        self.is_literal &= len(items) < most
        return f"iter([{', '.join(items)}{', …' if len(items) == most else ''}])"

    def _object(self, thing: Any) -> str:
        kind = type(thing)
        own = _attempt(lambda: _own_text(thing))
        names = [name for name in _public_attributes(thing, not own) if name not in self._hidden]
        self._fields.update((kind, name) for name in names)
        self._objects += 1
        self.has_state |= len(names) > MOST_FIELDS
        if self._shuns_state and (len(self._fields) > MOST_FIELDS or self._objects > MOST_HELD):
            raise WorkingState
        fields = {name: _attempt(lambda name=name: self.show(getattr(thing, name))) for name in names}
        # An attribute that the object's own text shows would only say the same again.
        parts = [f"{name}={text}" for name, text in fields.items() if not own or text.strip('"') not in own]
        if own:
            return f"{own} with {', '.join(parts)}" if parts else own
        contents = _attempt(lambda: self._contents(thing))
        return f"{_public_name(kind)}({', '.join(filter(None, [contents, *parts]))})"

    def _contents(self, thing: Any) -> str:
        if isinstance(thing, Mapping):
            return self._mapping(thing, isinstance(thing, collections.OrderedDict))
        for base in (str, bytes, int, float):
            if isinstance(thing, base):
                return self.show(base.__getnewargs__(thing)[0])
        if isinstance(thing, Iterable) and not hasattr(thing, "_fields"):
            if hasattr(thing, "__len__"):
                return self._sequence(thing, set if isinstance(thing, Set) else list)
            return self.drain(iter(thing))
        return quote(str(thing)) if _defines(type(thing), "__str__") else ""


def quote(text: str) -> str:
    """In double quotes, as most of Python's formatters have it."""
    shown = repr(text)
    return shown if '"' in text or "'" in text else f'"{shown[1:-1]}"'


def without_addresses(text: str) -> str:
    return ADDRESS.sub(r" \1…", text)


def _attempt(show: Callable[[], str]) -> str:
    try:
        return show()
    except MemoryError:
        raise
    except Exception as error:
        return f"<raises {type(error).__name__}>"


@functools.cache
def _defines(kind: type, method: str) -> bool:
    """Whether somebody wrote this method for the class. A generated one would show private fields."""
    written = getattr(inspect.unwrap(getattr(kind, method)), "__code__", None)
    owner = next(each for each in kind.__mro__ if method in vars(each))
    if written is None:
        return not library_name(owner)
    is_generated = written.co_filename.startswith("<") or hasattr(owner, "_fields")
    return not is_generated and not library_name(owner) and written.co_name == method


@functools.cache
def _has_standard_repr(kind: type) -> bool:
    has_repr = kind.__repr__ is not object.__repr__ and kind is not types.SimpleNamespace
    return has_repr and bool(library_name(kind))


def _own_text(thing: object) -> str:
    text = repr(thing) if _defines(type(thing), "__repr__") else ""
    for base in "dxX":
        text = text.replace(format(id(thing), base), "…")
    # An attribute's value must not be found, by chance, among the digits of an address.
    return without_addresses(text)


def _public_name(kind: type) -> str:
    return next(each.__name__ for each in kind.__mro__ if not each.__name__.startswith("_"))


def _public_attributes(thing: object, with_properties: bool) -> list[str]:
    stored, computed = _members_of(type(thing))
    names = {*getattr(thing, "__dict__", ()), *stored}
    names = names | computed if with_properties else names - computed
    return sorted(name for name in names if isinstance(name, str) and not name.startswith("_"))


@functools.cache
def _members_of(kind: type) -> tuple[set[str], set[str]]:
    """The names of a class's slots, and of its properties."""
    members = {name: each for base in reversed(kind.__mro__[:-1]) for name, each in vars(base).items()}
    slots = {name for name, each in members.items() if isinstance(each, types.MemberDescriptorType)}
    properties = {
        name for name, each in members.items() if isinstance(each, (property, functools.cached_property))
    }
    return slots | set(getattr(kind, "_fields", ()) if issubclass(kind, tuple) else ()), properties
