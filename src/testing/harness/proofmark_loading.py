"""Loads what a replayed call names: modules, by the names that the tests know, and the tests' own definitions."""

from __future__ import annotations

import __future__
import ast
import builtins
import contextlib
import functools
import importlib
import linecache
import os
import re
import sys
import zlib
from collections.abc import Callable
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


def digest_of(lines: list[str]) -> int:
    return zlib.crc32("".join(lines).encode(errors="replace"))


@functools.cache
def find_definition(root: Path, file: str, line: int, length: int, digest: int) -> CodeType | None:
    """None unless this side's tests have the very same lines. An edited test may not suit the old code."""
    lines = linecache.getlines(str(root / file))
    spans = (lines[at : at + length] for at in (line - 1, *range(len(lines))))
    own = next((span for span in spans if digest_of(span) == digest), None)
    return own and compile_definition(own, lines, str(root / file))


def compile_definition(own: list[str], all_lines: list[str], file: str) -> CodeType:
    """A class or function from any depth of a file, as if it stood at the top."""
    source = re.sub(r"(?m)^(\s+)nonlocal ", r"\1global ", "".join(own))
    is_postponed = "from __future__ import annotations\n" in all_lines
    flags = __future__.annotations.compiler_flag if is_postponed else 0
    return compile(
        f"if 1:\n{source}" if source[0].isspace() else source, file, "exec", flags, dont_inherit=True
    )


class Scope(dict[str, Any]):
    """Takes the place of the built-in names, and makes each value that a definition names when it is first read."""

    def __init__(self, names: set[str], make: Callable[[str], Any]) -> None:
        super().__init__({name: each for name, each in vars(builtins).items() if name not in names})
        self._make = make

    def __missing__(self, name: str) -> Any:
        return self.setdefault(name, self._make(name))


def _import_root(path: Path) -> Path:
    """The folder above the outermost package or, outside any package, the nearest on the import path."""
    plain = next(folder for folder in path.parents if not (folder / "__init__.py").exists())
    if plain != path.parent:
        return plain
    sys.path.append(str(plain))
    return next((folder for folder in path.parents if str(folder) in sys.path[:-1]), plain)
