"""Writes a function that a test passes as source that needs nothing of the test's."""

from __future__ import annotations

import ast
import builtins
import copy
import functools
import linecache
import os
import sys
from types import CodeType, FunctionType, ModuleType
from typing import Any

STANDARD_LIBRARY = os.path.dirname(ast.__file__)


def library_name(thing: Any) -> str | None:
    """As in "len" or "operator.add", for a class, function or module of the standard library."""
    if isinstance(thing, ModuleType):
        return thing.__name__ if _is_standard(thing) else None
    home = getattr(thing, "__module__", None) or getattr(
        getattr(thing, "__objclass__", None), "__module__", None
    )
    path = getattr(thing, "__qualname__", None)
    if not isinstance(home, str) or not isinstance(path, str):
        return None
    # What is written in C says "_operator" or "_io".
    module = sys.modules.get(home.lstrip("_"))
    if not module or not _is_standard(module):
        return None
    found = functools.reduce(lambda holder, name: getattr(holder, name, None), path.split("."), module)
    if found is not thing:
        return None
    return path if module is builtins else f"{module.__name__}.{path}"


def _is_standard(module: ModuleType) -> bool:
    file = getattr(module, "__file__", None)
    if file is None:
        return module.__name__ in sys.builtin_module_names
    return file.startswith(STANDARD_LIBRARY) and "-packages" not in file


def lambda_of(function: FunctionType) -> ast.Lambda | None:
    """The source of a lambda, or of a function that only returns."""
    compiled = function.__code__
    source = "".join(linecache.getlines(compiled.co_filename))
    found = [
        node
        for name, node in _lambdas_by_line(source).get(compiled.co_firstlineno, ())
        if name == compiled.co_name
    ]
    if len(found) > 1:
        found = [node for node in found if _compiles_to(node, compiled)]
    return found[0] if found else None


def as_lambda(function: FunctionType) -> str | None:
    """For one that uses only constants and the standard library."""
    compiled, found = function.__code__, lambda_of(function)
    if not found or function.__defaults__ or function.__kwdefaults__:
        return None
    cells = {name: cell.cell_contents for name, cell in zip(compiled.co_freevars, function.__closure__ or ())}
    scope = {**vars(builtins), **function.__globals__, **cells}
    tree = copy.deepcopy(found)
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    own = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            own.add(node.arg)
            node.annotation = None
    for node in (each for each in names if each.id not in own):
        outer = scope.get(node.id, ...)
        is_constant = outer is None or type(outer) in (bool, int, str, bytes)
        text = repr(outer) if is_constant else library_name(outer)
        if not text:
            return None
        node.id = f"({text})" if text.startswith("-") else text
    return ast.unparse(tree)


@functools.lru_cache(maxsize=32)
def _lambdas_by_line(source: str) -> dict[int, list[tuple[str, ast.Lambda]]]:
    found: dict[int, list[tuple[str, ast.Lambda]]] = {}
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Lambda):
            found.setdefault(node.lineno, []).append(("<lambda>", node))
        elif isinstance(node, ast.FunctionDef) and not node.decorator_list:
            first = next(iter(node.body[ast.get_docstring(node) is not None :]), None)
            if isinstance(first, ast.Return) and first.value:
                found.setdefault(node.lineno, []).append((node.name, ast.Lambda(node.args, first.value)))
    return found


def _compiles_to(node: ast.Lambda, compiled: CodeType) -> bool:
    own = next(
        each for each in compile(ast.unparse(node), "", "eval").co_consts if isinstance(each, CodeType)
    )
    return all(getattr(own, part) == getattr(compiled, part) for part in ("co_code", "co_consts", "co_names"))
