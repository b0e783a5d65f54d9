"""Serves the project's modules from memory: with probes, or with mutants."""

from __future__ import annotations

import __future__
import ast
import builtins
import gc
import linecache
import mmap
import os
import re
import tokenize
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.machinery import SourceFileLoader
from importlib.util import decode_source
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any, Callable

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
        #: The live functions, by the name and the first line of their code.
        self._functions: dict[tuple[str, int], list[FunctionType]] = {}
        #: Of each file that Python reads as it is served.
        self._encodings: dict[str, str] = {}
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
            else:
                self._encodings[path] = tokenize.detect_encoding(iter(content.splitlines(True)).__next__)[0]
            first = next(node for node in _parse(text).body if not _must_come_first(node))
            lines = content.removeprefix(b"\xef\xbb\xbf").splitlines(keepends=True)
            lines.insert(_first_line(first) - 1, f"__import__('io').open({mark!a}, 'a').close()\n".encode())
            Path(path).write_bytes(b"".join(lines))

    def is_only_served(self, path: str) -> bool:
        """Whether the tests have loaded the file, and always from here."""
        mark = self._marks[path]
        return os.path.exists(mark + ".served") and not os.path.exists(mark + ".bypassed")

    def can_be_written(self, path: str) -> bool:
        """Whether the tests load the file, and `written` can put its mutants on disk."""
        return os.path.exists(self._marks[path] + ".served") and path in self._encodings

    @contextmanager
    def written(self, mutants: Sequence[Mutant]) -> Iterator[None]:
        """Puts mutants into the files themselves, where any process finds them."""
        saved = {mutant.path: Path(mutant.path).read_bytes() for mutant in mutants}
        for path in saved:
            _rewrite(path, self._mutated(path, mutants).encode(self._encodings[path]))
        yield
        for path, content in saved.items():
            _rewrite(path, content)

    def find_functions(self) -> None:
        """Notes the functions that `swaps` can reach, once the tests are collected."""
        for each in gc.get_objects():
            if type(each) is FunctionType:
                code = each.__code__
                self._functions.setdefault((code.co_name, code.co_firstlineno), []).append(each)

    def take_reached(self) -> list[int]:
        """The ids of the mutants whose statements have run since the last call."""
        flags = self._reached[:]
        self._reached[:] = bytes(len(flags))
        return [found.start() for found in re.finditer(b"\x01", flags)]

    def compiles(self, mutant: Mutant) -> bool:
        try:
            self._code_around(mutant, mutant.path)
        except SyntaxError:
            return False
        return True

    def acts_only_if_reached(self, mutant: Mutant) -> bool:
        """Not so for one that removes a function's only `yield`, or that has no statement to probe."""
        original = _compile_once(self.texts[mutant.path], mutant.path)
        changed = self._code_around(mutant, mutant.path)
        around = self._statements_around(mutant)
        return bool(around) and all(
            [code.co_flags for code in _find(original, node)]
            == [code.co_flags for code in _find(changed, node)]
            for node in around[:-1]
        )

    def swaps(self, mutant: Mutant) -> Swaps | None:
        """New code for the live functions that hold the mutant. None if it takes a fresh import."""
        swaps: Swaps = []
        for node in self._statements_around(mutant)[:-1]:
            for function in self._functions.get((getattr(node, "name", ""), _first_line(node)), ()):
                old = function.__code__
                if os.path.realpath(old.co_filename) != mutant.path:
                    continue
                found = list(_find(self._code_around(mutant, old.co_filename), node))
                if len(found) != 1 or found[0].co_freevars != old.co_freevars:
                    return None
                swaps.append((function, found[0]))
        return swaps

    def _code_around(self, mutant: Mutant, filename: str) -> CodeType:
        """Compiles only the outermost function or class that holds the mutant, on its own lines, if there is one."""
        text = self.texts[mutant.path]
        mutated = self._mutated(mutant.path, [mutant])
        outer = next(iter(self._statements_around(mutant)), None)
        if isinstance(outer, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            lines, before = LINE_BREAK.split(mutated), _first_line(outer) - 1
            after = len(LINE_BREAK.split(text)) - (outer.end_lineno or 0)
            part = "\n" * before + "\n".join(lines[before : len(lines) - after])
            flags = _compile_once(text, mutant.path).co_flags & __future__.annotations.compiler_flag
            with suppress(SyntaxError):
                return _compile_once(part, filename, flags)
        return _compile_once(mutated, filename)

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

    def _statements_around(self, mutant: Mutant, tree: ast.Module | None = None) -> list[ast.stmt]:
        """From the outermost in."""
        text = self.texts[mutant.path]
        start, end = (_position(text, offset) for offset in (mutant.start, mutant.end))

        def holds(node: ast.AST) -> bool:
            return (
                isinstance(node, ast.stmt)
                and not _must_come_first(node)
                and (_first_line(node), node.col_offset) <= start
                and end <= (node.end_lineno or 0, node.end_col_offset or 0)
            )

        return list(_statements_in(tree or _parse(text), holds))


def _statements_in(parent: ast.AST, holds: Callable[[ast.AST], bool]) -> Iterator[Any]:
    for node in ast.iter_child_nodes(parent):
        if holds(node):
            yield node
            yield from _statements_in(node, holds)
        elif not isinstance(node, (ast.stmt, ast.expr)):  # A handler or a case has statements too.
            yield from _statements_in(node, holds)


def _compile(source: str | ast.Module, filename: str, flags: int = 0) -> CodeType:
    return compile(source, filename, "exec", flags, dont_inherit=True)


_compile_once = lru_cache(16)(_compile)
_parse = cache(ast.parse)


def _rewrite(path: str, content: bytes) -> None:
    """Bytecode tells versions apart by the second, so each gets a later one."""
    later = os.path.getmtime(path) + 1
    Path(path).write_bytes(content)
    os.utime(path, (later, later))


def _position(text: str, offset: int) -> tuple[int, int]:
    """As `ast` counts: lines from 1, columns in UTF-8 bytes."""
    if "\r" not in text:
        return text.count("\n", 0, offset) + 1, len(text[text.rfind("\n", 0, offset) + 1 : offset].encode())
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
