"""Loads the modules that a replayed call names, under the names that the tests know them by."""

from __future__ import annotations

import ast
import builtins
import contextlib
import functools
import importlib
import os
import re
import sys
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any


def load(file: Path, name: str | None, django_settings: str | None) -> ModuleType:
    """Raises ImportError if the name leads to another file, such as an installed copy."""
    path = file.parent if file.name == "__init__.py" else file.with_suffix("")
    parts = name.split(".") if name else []
    if not parts or list(path.parts[-len(parts) :]) != parts:
        parts = list(path.relative_to(_import_root(path)).parts)
    sys.path.insert(0, str(path.parents[len(parts) - 1]))
    if django_settings:
        _set_up_django(django_settings)
    module = importlib.import_module(".".join(parts))
    if not file.samefile(module.__file__ or "/"):
        raise ImportError(f"another module is named {module.__name__}")
    return module


@functools.cache
def _set_up_django(settings: str) -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", settings)
    importlib.import_module("django").setup()


@functools.cache
def compile_expression(text: str) -> tuple[CodeType, dict[str, Any]]:
    """An expression, and the modules of the standard library that it names."""
    tree = ast.parse(text, mode="eval")
    known = {*vars(builtins), *(node.arg for node in ast.walk(tree) if isinstance(node, ast.arg))}
    scope = {}
    for holder in (ast.unparse(node.value) for node in ast.walk(tree) if isinstance(node, ast.Attribute)):
        first = holder.split(".")[0]
        if re.fullmatch(r"\w[\w.]*", holder) and first not in known:
            with contextlib.suppress(ImportError):
                scope[first] = __import__(holder)
    return compile(tree, "<argument>", "eval"), scope


def _import_root(path: Path) -> Path:
    """The folder above the outermost package or, outside any package, the nearest on the import path."""
    plain = next(folder for folder in path.parents if not (folder / "__init__.py").exists())
    if plain != path.parent:
        return plain
    sys.path.append(str(plain))
    return next((folder for folder in path.parents if str(folder) in sys.path[:-1]), plain)
