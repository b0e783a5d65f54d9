"""Writes a class or function that a test defines as its place in the test's file, and the values that it names."""

from __future__ import annotations

import ast
import contextlib
import dis
import functools
import json
import linecache
import sys
import weakref
from collections import ChainMap
from collections.abc import Iterator, Mapping
from types import CodeType, FunctionType, ModuleType
from typing import Any

from proofmark_functions import lambda_of
from proofmark_loading import compile_definition, digest_of
from proofmark_origin import origin_of_file, path_in_project
from proofmark_values import Project, Unwritable, Value, Writer, code, member

#: In characters of JSON. A longer value is left out of the scope, and a call that needs it is not compared.
LONGEST_NAMED_VALUE = 1500
READS_GLOBAL = ("LOAD_GLOBAL", "LOAD_NAME")
TEST_TOOLS = ("pytest", "_pytest", "unittest", "mock", "hypothesis")


class Definitions:
    """The classes and functions that no watched file has named."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._written: weakref.WeakKeyDictionary[object, Value | None] = weakref.WeakKeyDictionary()

    def write(self, thing: Any) -> Value | None:
        if thing not in self._written:
            # Its scope may lead back to it.
            self._written[thing] = None
            with contextlib.suppress(Exception):
                self._written[thing] = _in_source(thing) or self._in_tests(thing)
        return self._written[thing]

    def _in_tests(self, thing: Any) -> Value | None:
        is_class = type(thing) is not FunctionType
        outer = vars(sys.modules[thing.__module__]) if is_class else thing.__globals__
        file = outer["__file__"] if is_class else thing.__code__.co_filename
        if origin_of_file(file) != "test" or _is_test(thing):
            return None
        visible = ChainMap(_cells_of(thing), _locals_around(thing, file), outer)
        if thing.__name__ == "<lambda>":
            text = ast.unparse(lambda_of(thing))
            return {**code(text), "scope": self._scope(compile(text, file, "eval"), visible, thing)}
        nodes = _nodes_in(file)[thing.__qualname__]
        (node,) = (
            nodes if is_class else (each for each in nodes if _top_of(each) == thing.__code__.co_firstlineno)
        )
        # A function was handed to its decorators as it is written, but a class is known only by what they made of it.
        first = _top_of(node) if is_class else node.lineno
        lines = linecache.getlines(file)
        own = lines[first - 1 : node.end_lineno]
        return {
            **code(node.name),
            "source": {
                "file": path_in_project(file),
                "line": first,
                "length": len(own),
                "digest": digest_of(own),
            },
            "scope": self._scope(compile_definition(own, lines, file), visible, thing),
        }

    def _scope(self, compiled: CodeType, visible: Mapping[str, Any], own: Any) -> list[tuple[str, Value]]:
        scope = []
        for name in sorted(set(_globals_of(compiled)) & visible.keys() - {"__name__", own.__name__}):
            with contextlib.suppress(Unwritable):
                value = _imported(visible[name]) or Writer(self._project).write(visible[name])
                if len(json.dumps(value)) <= LONGEST_NAMED_VALUE:
                    scope.append((name, value))
        return scope


def _is_test(thing: Any) -> bool:
    """To replay a test, or a class of tests, would be to run it outside its runner."""
    if type(thing) is FunctionType:
        return thing.__name__.startswith("test")
    return any(name.startswith("test") for owner in thing.__mro__ for name in vars(owner))


def _top_of(node: Any) -> int:
    return min(each.lineno for each in (node, *node.decorator_list))


def _in_source(thing: Any) -> Value | None:
    module = sys.modules.get(thing.__module__)
    is_named = module and vars(module).get(thing.__name__) is thing
    return _named_in(module, thing.__name__) if is_named else None


def _named_in(module: ModuleType, name: str) -> Value | None:
    """An empty name stands for the module itself."""
    file = vars(module).get("__file__") or ""
    if origin_of_file(file) != "source":
        return None
    return {"kind": "name", "file": path_in_project(file), "name": name, "module": module.__name__}


def _imported(thing: Any) -> Value | None:
    """A module, or a library's class or function."""
    is_module = issubclass(type(thing), ModuleType)
    if not is_module and not issubclass(type(thing), (type, FunctionType)):
        return None
    module = thing if is_module else sys.modules.get(thing.__module__)
    if not module or module.__name__.split(".")[0] in TEST_TOOLS:
        return None
    if origin_of_file(vars(module).get("__file__") or ""):
        return _named_in(module, "") if is_module else None
    loaded = code(f"importlib.import_module({module.__name__!r})")
    if is_module:
        return loaded
    return member(loaded, thing.__name__) if vars(module).get(thing.__name__) is thing else None


def _globals_of(compiled: CodeType) -> Iterator[str]:
    yield from (each.argval for each in dis.get_instructions(compiled) if each.opname in READS_GLOBAL)
    for constant in compiled.co_consts:
        if isinstance(constant, CodeType):
            yield from _globals_of(constant)


def _cells_of(thing: Any) -> dict[str, object]:
    """What a function, or the methods of a class, took from the functions around them."""
    cells = {}
    for each in (thing, *vars(thing).values()):
        if type(each) is FunctionType and origin_of_file(each.__code__.co_filename) == "test":
            for name, cell in zip(each.__code__.co_freevars, each.__closure__ or ()):
                with contextlib.suppress(ValueError):
                    cells[name] = cell.cell_contents
    return cells


def _locals_around(thing: Any, file: str) -> Mapping[str, object]:
    """The variables of the function that defined it, if that is still running."""
    around = thing.__qualname__.rpartition(".<locals>.")[0].rpartition(".")[2]
    frame: Any = sys._getframe()
    while frame and (frame.f_code.co_name, frame.f_code.co_filename) != (around, file):
        frame = frame.f_back
    return frame.f_locals if frame else {}


@functools.lru_cache(maxsize=32)
def _nodes_in(file: str) -> dict[str, list[Any]]:
    """A file's classes and functions, by their qualified names."""
    found: dict[str, list[Any]] = {}
    waiting: list[tuple[str, Any]] = [("", ast.parse("".join(linecache.getlines(file))))]
    for prefix, node in waiting:
        if isinstance(node, (ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)):
            found.setdefault(prefix + node.name, []).append(node)
            prefix += f"{node.name}." if isinstance(node, ast.ClassDef) else f"{node.name}.<locals>."
        waiting += ((prefix, each) for block in ("body", "orelse") for each in getattr(node, block, ()))
    return found
