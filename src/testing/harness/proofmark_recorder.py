"""Records the calls that a project's tests make. A last line in each source file calls `watch`."""

from __future__ import annotations

import contextlib
import functools
import json
import re
import sys
from types import FunctionType, ModuleType
from typing import Any

from proofmark_origin import settings
from proofmark_spy import Place, replace_function, spy_on
from proofmark_values import Value, member
from proofmark_watch import Watch, members, project

CONSTRUCTORS = ("__new__", "__init__")
#: Those that change an object, lead to another, or show it.
OPERATORS = re.compile(
    r"__((get|set|del)item|getattr|i?(add|sub|mul|truediv|or|and|xor)|call|next|enter|iter|len|contains|str)__"
)


def watch(request: str) -> None:
    """Watches a module that has just been run: its entries, and whatever makes or changes its objects."""
    scope = sys._getframe(1).f_globals
    settings.update(json.loads(request))
    file, entries, module = settings["file"], settings["entries"], scope.get("__name__")
    for name, thing in list(scope.items()):
        is_own = getattr(thing, "__module__", None) == module if callable(thing) else _may_be_named(thing)
        if not is_own or name.startswith("__"):
            continue
        value = {
            "kind": "name",
            "file": file,
            "name": name,
            **({} if module == "__main__" else {"module": module}),
        }
        project.add_name(thing, value)
        if isinstance(thing, type):
            _watch_class(thing, value, name, entries)
    for name, thing in list(scope.items()):
        wanted = [entry for entry in entries if entry["path"] == name]
        is_factory = type(thing) is FunctionType and thing.__module__ == module and name[0] != "_"
        if callable(thing) and not isinstance(thing, type) and (wanted or is_factory):
            value = {"kind": "name", "file": file, "name": name, "module": module}
            watcher = Watch(name, "static", wanted, value)
            watcher.place = Place(scope, name, thing, spy_on(thing, watcher.hear))
            watcher.place.put_spy()
            project.add_name(scope[name], value)


def _may_be_named(thing: object) -> bool:
    """Sentinels and other single objects, as opposed to constants that can be written out and varied."""
    kind = type(thing)
    is_standard = kind.__module__ in ("builtins", "datetime", "decimal", "re", "collections", "pathlib")
    return kind is object or not (is_standard or issubclass(kind, ModuleType))


def _watch_class(kind: type, value: Value, path: str, entries: list[dict[str, Any]]) -> None:
    for name, thing in list(vars(kind).items()):
        if isinstance(thing, type):
            if thing.__qualname__ == f"{kind.__qualname__}.{name}":
                project.add_name(thing, member(value, name))
                _watch_class(thing, member(value, name), f"{path}.{name}", entries)
            continue
        own = [entry for entry in entries if entry["path"] == f"{path}.{name}"]
        is_open = name[0] != "_" or name in CONSTRUCTORS or OPERATORS.fullmatch(name)
        for role in sorted({*(entry["role"] for entry in own), *(_roles_of(name, thing) if is_open else ())}):
            wanted = [entry for entry in own if entry["role"] == role]
            watcher = Watch(name, role, wanted, member(value, name))
            # A class may be closed to changes, and a descriptor may be of any make.
            with contextlib.suppress(Exception):
                if spied := replace_function(thing, role, functools.partial(spy_on, watcher=watcher.hear)):
                    watcher.place, thing = Place(kind, name, thing, spied), spied
                    watcher.place.put_spy()
            if watcher.sample and role in ("method", "getter"):
                members.setdefault(kind, []).append((watcher, wanted[0]["takesNothing"]))


def _roles_of(name: str, thing: object) -> list[str]:
    if isinstance(thing, property):
        return [role for role, function in (("getter", thing.fget), ("setter", thing.fset)) if function]
    if name in CONSTRUCTORS:
        return ["constructor"]
    return {FunctionType: ["method"], classmethod: ["class"], staticmethod: ["static"]}.get(type(thing), [])
