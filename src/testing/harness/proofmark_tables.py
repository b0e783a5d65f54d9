"""Finds the name of a large collection that the project's source defines, such as a table of default styles."""

from __future__ import annotations

import functools
import sys
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from proofmark_origin import origin_of_file, path_in_project

Value = dict[str, Any]

#: A smaller one is written out, so that it can be varied.
LEAST_ITEMS = 20


def table_name(thing: Any) -> Value | None:
    return _tables(len(sys.modules)).get(id(thing), (None, None))[1] if _is_large(thing) else None


def _is_large(thing: Any) -> bool:
    return type(thing) in (dict, list, tuple, set, frozenset) and len(thing) >= LEAST_ITEMS


@functools.lru_cache(maxsize=1)
def _tables(module_count: int) -> dict[int, tuple[object, Value]]:
    """By id. They are sought again once another module has been loaded."""
    return {id(thing): (thing, name) for thing, name in _public_values() if _is_large(thing)}


def _public_values() -> Iterator[tuple[object, Value]]:
    for module, holder in list(sys.modules.items()):
        scope = vars(holder) if type(holder) is ModuleType and module != "__main__" else {}
        file = scope.get("__file__")
        if file and origin_of_file(file) == "source":
            place = {"kind": "name", "file": path_in_project(file), "module": module}
            yield from ((each, {**place, "name": name}) for name, each in list(scope.items()) if name[0] != "_")
