"""Puts a watcher in the place of a function, in a way that the project's code and tests do not notice."""

from __future__ import annotations

from collections.abc import Callable
from types import MethodType
from typing import Any

#: `warnings` and `logging` look for a caller past the import system's frames, and so past these.
UNSEEN_FILE = "<proofmark, unseen like importlib._bootstrap>"

Finish = Callable[[bool, Any], Any]
Watcher = Callable[[tuple[Any, ...], dict[str, Any]], "Finish | None"]


def spy_on(target: Any, watcher: Watcher) -> Any:
    """`watcher` hears of each call. What it returns hears whether the call returned, and the result.

    That in turn may give a spy for the result, which the caller then gets in its place.
    """

    def call(*args: Any, **named: Any) -> Any:
        __tracebackhide__ = True
        finish = watcher(args, named)
        if finish is None:
            return target(*args, **named)
        try:
            result = target(*args, **named)
        except BaseException:
            finish(False, None)
            raise
        spy = finish(True, result)
        return result if spy is None else spy

    call.__code__ = call.__code__.replace(co_filename=UNSEEN_FILE)
    spy = Spy() if hasattr(type(target), "__get__") else UnboundSpy()
    object.__setattr__(spy, "__call__", call)
    object.__setattr__(spy, "target", target)
    return spy


class UnboundSpy:
    """Passes for its target in all but calls.

    A wrapping function would not do: `inspect` must still see a coroutine or a generator function, and a
    function with a cache must keep its methods.
    """

    __slots__ = ("__call__", "__weakref__", "target")

    def __getattribute__(self, name: str) -> Any:
        if name == "__reduce_ex__":
            return lambda protocol: _target_of(self).__qualname__
        return getattr(_target_of(self), name)

    def __setattr__(self, name: str, value: object) -> None:
        setattr(_target_of(self), name, value)

    def __delattr__(self, name: str) -> None:
        delattr(_target_of(self), name)

    def __eq__(self, other: object) -> bool:
        return other is self or other is _target_of(self)

    def __hash__(self) -> int:
        return hash(_target_of(self))

    def __repr__(self) -> str:
        return repr(_target_of(self))


_target_of = vars(UnboundSpy)["target"].__get__


class Spy(UnboundSpy):
    __slots__ = ()

    def __get__(self, instance: object, owner: object = None) -> Any:
        return self if instance is None else MethodType(self, instance)


class Place:
    """Where a spy stands, in a class or a module's globals. Whatever a test has put there is left alone."""

    def __init__(self, holder: type | dict[str, Any], name: str, plain: object, spied: object) -> None:
        self._holder, self._name, self._plain, self._spied = holder, name, plain, spied

    def put_spy(self) -> None:
        self._swap(self._plain, self._spied)

    def remove_spy(self) -> None:
        self._swap(self._spied, self._plain)

    def _swap(self, old: object, new: object) -> None:
        holder, name = self._holder, self._name
        if isinstance(holder, dict):
            if holder.get(name) is old:
                holder[name] = new
        elif vars(holder).get(name) is old:
            type.__setattr__(holder, name, new)


def replace_function(member: Any, role: str, replace: Callable[[Any], Any]) -> Any:
    """A member of a class or module, with its function replaced. None if it has no function for the role."""
    if isinstance(member, (classmethod, staticmethod)):
        return type(member)(replace(member.__func__))
    if isinstance(member, property):
        return (
            member.setter(replace(member.fset)) if role == "setter" else member.getter(replace(member.fget))
        )
    if callable(member):
        return None if isinstance(member, type) else replace(member)
    # As `functools.cached_property` and its like have it.
    if callable(getattr(member, "func", None)):
        member.func = replace(member.func)
        return member
    return None
