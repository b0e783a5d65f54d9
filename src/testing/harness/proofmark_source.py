"""Serves the project's modules from memory: with probes, or with mutants."""

from __future__ import annotations

import ast
import builtins
import gc
import linecache
import mmap
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.machinery import SourceFileLoader
from importlib.util import decode_source
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

PROBES = "__proofmark_reached__"
LINE_BREAK = re.compile(r"\r\n?|\n")

Swaps = list[tuple[FunctionType, CodeType]]


@dataclass(frozen=True)
class Mutant:
    id: int
    path: str
    start: int
    end: int
    replacement: str


class Sources:
    """The files that have mutants."""

    def __init__(self, texts: dict[str, str], mutants: Sequence[Mutant], marks: str) -> None:
        self.texts = texts
        self.mutants = mutants
        self.active: Sequence[Mutant] = ()
        self._marks = {path: os.path.join(marks, f"file-{index}") for index, path in enumerate(texts)}
        self._functions: list[FunctionType] | None = None
        # Shared memory, so that threads and forked processes set the same probes.
        self._reached = mmap.mmap(-1, max(mutant.id for mutant in mutants) + 1)

    def install(self) -> None:
        setattr(builtins, PROBES, self._reached)
        from_disk = SourceFileLoader.get_code

        def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            path = os.path.realpath(loader.path)
            if path not in self.texts:
                return from_disk(loader, name)
            Path(self._marks[path] + ".served").touch()
            # On disk, the load marker has moved the lines.
            lines = [f"{line}\n" for line in LINE_BREAK.split(self.texts[path])]
            linecache.cache[loader.path] = (0, None, lines, loader.path)
            return _compile(
                self._mutated(path, self.active) if self.active else self._probed(path), loader.path
            )

        setattr(SourceFileLoader, "get_code", get_code)

    def write_load_markers(self) -> None:
        """Makes each file on disk leave a mark if it runs, as it would in a child process, where no mutant is served."""
        for path, text in self.texts.items():
            content = Path(path).read_bytes()
            mark = self._marks[path] + ".bypassed"
            if decode_source(content) != LINE_BREAK.sub("\n", text):
                Path(mark).touch()
            first = next(node for node in ast.parse(text).body if not _must_come_first(node))
            lines = content.removeprefix(b"\xef\xbb\xbf").splitlines(keepends=True)
            lines.insert(_first_line(first) - 1, f"__import__('io').open({mark!a}, 'a').close()\n".encode())
            Path(path).write_bytes(b"".join(lines))

    def is_only_served(self, path: str) -> bool:
        """Whether the tests have loaded the file, and always from here."""
        mark = self._marks[path]
        return os.path.exists(mark + ".served") and not os.path.exists(mark + ".bypassed")

    def take_reached(self) -> list[int]:
        """The ids of the mutants whose statements have run since the last call."""
        flags = self._reached[:]
        self._reached[:] = bytes(len(flags))
        return [found.start() for found in re.finditer(b"\x01", flags)]

    def compiles(self, mutant: Mutant) -> bool:
        try:
            _compile(self._mutated(mutant.path, [mutant]), mutant.path)
        except SyntaxError:
            return False
        return True

    def acts_only_if_reached(self, mutant: Mutant) -> bool:
        """Not so for one that removes a function's only `yield`, or that has no statement to probe."""
        original = _compile(self.texts[mutant.path], mutant.path)
        changed = _compile(self._mutated(mutant.path, [mutant]), mutant.path)
        around = self._statements_around(mutant, ast.parse(self.texts[mutant.path]))
        return bool(around) and all(
            [code.co_flags for code in _find(original, node)]
            == [code.co_flags for code in _find(changed, node)]
            for node in around[:-1]
        )

    def swaps(self, mutant: Mutant) -> Swaps | None:
        """New code for the live functions that hold the mutant. None if it takes a fresh import."""
        if self._functions is None:
            self._functions = [each for each in gc.get_objects() if type(each) is FunctionType]
        swaps: Swaps = []
        for node in self._statements_around(mutant, ast.parse(self.texts[mutant.path]))[:-1]:
            for function in self._functions:
                old = function.__code__
                if not _is_code_of(old, node) or os.path.realpath(old.co_filename) != mutant.path:
                    continue
                found = list(_find(_compile(self._mutated(mutant.path, [mutant]), old.co_filename), node))
                if len(found) != 1 or found[0].co_freevars != old.co_freevars:
                    return None
                swaps.append((function, found[0]))
        return swaps

    def _mutated(self, path: str, mutants: Sequence[Mutant]) -> str:
        text = self.texts[path]
        for mutant in sorted(mutants, key=lambda each: -each.start):
            if mutant.path == path:
                text = text[: mutant.start] + mutant.replacement + text[mutant.end :]
        return text

    def _probed(self, path: str) -> ast.Module:
        tree = ast.parse(self.texts[path])
        probes: dict[ast.AST, list[ast.stmt]] = {}
        for mutant in (each for each in self.mutants if each.path == path):
            for statement in self._statements_around(mutant, tree)[-1:]:
                probe = ast.parse(f"{PROBES}[{mutant.id}] = 1").body[0]
                for node in ast.walk(probe):
                    ast.copy_location(node, statement)
                probes.setdefault(statement, []).append(probe)
        for parent in list(ast.walk(tree)):
            for _, block in ast.iter_fields(parent):
                if isinstance(block, list):
                    block[:] = [each for node in block for each in (*probes.get(node, ()), node)]
        return tree

    def _statements_around(self, mutant: Mutant, tree: ast.Module) -> list[ast.stmt]:
        """From the outermost in."""
        start, end = (_position(self.texts[mutant.path], offset) for offset in (mutant.start, mutant.end))
        return [
            node
            for node in ast.walk(tree)
            if isinstance(node, ast.stmt)
            and not _must_come_first(node)
            and (_first_line(node), node.col_offset) <= start
            and end <= (node.end_lineno or 0, node.end_col_offset or 0)
        ]


def _compile(source: str | ast.Module, filename: str) -> CodeType:
    return compile(source, filename, "exec", dont_inherit=True)


def _position(text: str, offset: int) -> tuple[int, int]:
    """As `ast` counts: lines from 1, columns in UTF-8 bytes."""
    lines = LINE_BREAK.split(text[:offset])
    return len(lines), len(lines[-1].encode())


def _first_line(node: Any) -> int:
    return min(int(each.lineno) for each in (node, *getattr(node, "decorator_list", ())))


def _must_come_first(node: ast.stmt) -> bool:
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_docstring or (isinstance(node, ast.ImportFrom) and node.module == "__future__")


def _is_code_of(code: CodeType, node: ast.stmt) -> bool:
    return code.co_name == getattr(node, "name", None) and code.co_firstlineno == _first_line(node)


def _find(code: CodeType, node: ast.stmt) -> Iterator[CodeType]:
    if _is_code_of(code, node):
        yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _find(constant, node)
