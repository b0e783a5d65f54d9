"""Puts a watcher in the place of a function, in a way that the project's code and tests do not notice."""

from __future__ import annotations

from collections.abc import Callable
from types import MethodType
from typing import Any

#: `warnings` and `logging` look for a caller past the import system's frames, and so past these.
UNSEEN_FILE = "<proofmark, unseen like importlib._bootstrap>"

Finish = Callable[[bool, Any], None]
Watcher = Callable[[tuple[Any, ...], dict[str, Any]], "Finish | None"]


def spy_on(target: Any, watcher: Watcher) -> Any:
    """`watcher` hears of each call. What it returns hears whether the call returned, and the result.

    A wrapping function would not do: `inspect` must still see a coroutine or a generator function, and a
    function with a cache must keep its methods.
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
        finish(True, result)
        return result

    call.__code__ = call.__code__.replace(co_filename=UNSEEN_FILE)
    binds = hasattr(type(target), "__get__")

    class Spy:
        __call__ = staticmethod(call)

        def __get__(self, instance: object, owner: object = None) -> Any:
            return MethodType(self, instance) if binds and instance is not None else self

        def __getattribute__(self, name: str) -> Any:
            if name == "__reduce_ex__":
                return lambda protocol: target.__qualname__
            return getattr(target, name)

        def __setattr__(self, name: str, value: object) -> None:
            setattr(target, name, value)

        def __eq__(self, other: object) -> bool:
            return other is self or other is target

        def __hash__(self) -> int:
            return hash(target)

        def __repr__(self) -> str:
            return repr(target)

    return Spy()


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
