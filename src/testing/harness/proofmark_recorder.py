"""Records the calls that a project's tests make. A last line in each source file calls `watch`."""

from __future__ import annotations

import contextlib
import functools
import json
import re
import sys
import threading
from collections import Counter
from collections.abc import Callable
from inspect import CO_ASYNC_GENERATOR, CO_COROUTINE, CO_GENERATOR
from os import environ
from types import FunctionType, ModuleType
from typing import Any

from proofmark_provenance import Provenance
from proofmark_sample import Sample
from proofmark_spy import Finish, Place, replace_function, spy_on
from proofmark_values import Unwritable, Value, Writer, code, member

#: So many calls from one line are looked at, and ever fewer after that, so a hot function costs little.
LOOKS = 150
#: For the project's own calls to what is no entry. They matter only if their objects reach one.
INCIDENTAL_LOOKS = 20
#: After so many of those, its spy steps aside until the test's own call has ended.
MOST_INCIDENTAL_CALLS = 200
#: Where the test's call was not heard, neither is its end. The spy may then miss a test, so it stays longer.
CALLS_BETWEEN_RESTS = 2000
MOST_SAMPLE_OBJECTS = 30
TEST_FILE = re.compile(r"(^|/)(tests?/|(test_[^/]*|[^/]*_tests?|tests|conftest)\.py$)")
CONSTRUCTORS = ("__new__", "__init__")
CHANGING_OPERATORS = re.compile(r"__((set|del)item|i(add|sub|mul|or|and|xor)|call|next|enter)__")
RESUMABLE = CO_GENERATOR | CO_COROUTINE | CO_ASYNC_GENERATOR

project = Provenance()
settings: dict[str, Any] = {}
#: For each class, its entries that take no argument.
readers: dict[type, list[Watch]] = {}
#: The watches whose spies have stepped aside.
resting: list[Watch] = []


class ThreadState(threading.local):
    #: Writing a value may run the project's code, and those calls are not the tests'.
    is_recording = False
    #: Whether a call that a test made is running.
    is_in_outer_call = False


thread = ThreadState()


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
            watcher = Watch(name, "static", wanted[0] if wanted else None, value)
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
        roles = {entry["role"]: entry for entry in entries if entry["path"] == f"{path}.{name}"}
        if name[0] != "_" or name in CONSTRUCTORS or CHANGING_OPERATORS.fullmatch(name):
            if role := _role_of(name, thing):
                roles.setdefault(role, None)
        for role, entry in roles.items():
            watcher = Watch(name, role, entry, member(value, name))
            # A class may be closed to changes, and a descriptor may be of any make.
            with contextlib.suppress(Exception):
                if spied := replace_function(thing, role, functools.partial(spy_on, watcher=watcher.hear)):
                    watcher.place, thing = Place(kind, name, thing, spied), spied
                    watcher.place.put_spy()
            if entry and entry["takesNothing"] and role in ("method", "getter"):
                readers.setdefault(kind, []).append(watcher)


def _role_of(name: str, thing: object) -> str | None:
    if isinstance(thing, property):
        return "setter" if thing.fset else None
    if name in CONSTRUCTORS:
        return "constructor"
    return {FunctionType: "method", classmethod: "class", staticmethod: "static"}.get(type(thing))


def _unfailing(function: Callable[..., Any]) -> Callable[..., Any]:
    """Whatever goes wrong in recording, the tests must go on as they would have."""

    def run(*args: Any) -> Any:
        thread.is_recording = True
        try:
            return function(*args)
        except Exception:
            return None
        finally:
            thread.is_recording = False

    return run


class Watch:
    """Hears of the calls of one function."""

    def __init__(self, name: str, role: str, entry: dict[str, Any] | None, callee: Value) -> None:
        self.name, self.role, self.callee = name, role, callee
        self.sample = entry and Sample(entry["index"], settings["folder"])
        self.place: Place
        self._calls: Counter[object] = Counter()
        self._incidental_calls = 0
        self._is_resting = False
        #: For each line of the tests, the last test that called from it.
        self._tests: dict[object, str | None] = {}

    def hear(self, args: tuple[Any, ...], named: dict[str, Any]) -> Finish | None:
        # Another module may have imported the spy, and goes on calling it.
        if self._is_resting or thread.is_recording:
            return None
        frame, origin = sys._getframe(1), None
        while not origin and frame.f_back:
            frame = frame.f_back
            origin = _origin_of(frame.f_code.co_filename)
        is_incidental = origin == "source" and not self.sample
        self._incidental_calls += is_incidental
        if is_incidental and self._incidental_calls > MOST_INCIDENTAL_CALLS:
            self._rest()
            return None
        site = (frame.f_code.co_filename, frame.f_code.co_firstlineno, frame.f_lasti)
        count = self._calls[site] = self._calls[site] + 1
        is_due = count % (1 + count // (INCIDENTAL_LOOKS if is_incidental else LOOKS)) ** 2 == 0
        finish = None
        if (origin == "test" and self._is_new_test(site)) or is_due:
            finish = self._look(args, named, origin or "test", site, bool(frame.f_code.co_flags & RESUMABLE))
            finish = finish and _unfailing(finish)
        return finish if origin == "source" or thread.is_in_outer_call else self._begin_outer_call(finish)

    def _is_new_test(self, site: object) -> bool:
        """One line may serve many tests, as a helper's or a parametrised test's does."""
        test = environ.get("PYTEST_CURRENT_TEST")
        is_new, self._tests[site] = self._tests.get(site) != test, test
        return is_new

    def _rest(self) -> None:
        if thread.is_in_outer_call or self._incidental_calls % CALLS_BETWEEN_RESTS == 0:
            self._is_resting = True
            self.place.remove_spy()
            resting.append(self)

    @staticmethod
    def _begin_outer_call(finish: Finish | None) -> Finish:
        """When it ends every spy is back, so the test's next call is heard."""
        thread.is_in_outer_call = True

        def end(has_returned: bool, result: Any) -> None:
            thread.is_in_outer_call = False
            # Another thread may take the last one.
            with contextlib.suppress(IndexError):
                while resting:
                    watcher = resting.pop()
                    watcher._is_resting = False
                    watcher.place.put_spy()
            if finish:
                finish(has_returned, result)

        return end

    @_unfailing
    def _look(self, args: Any, named: Any, origin: str, site: object, is_resumable: bool) -> Finish | None:
        if self.role == "constructor":
            return self._look_at_constructor(args, named, origin, site)
        if self.sample:
            for each in (*args, *named.values()):
                project.locate(each)
        has_receiver = self.role in ("method", "getter", "setter")
        history = has_receiver and (project.history_of(args[0]) or _follow_from_contents(args[0]))
        # The body of a generator or coroutine runs after its own call has been noted.
        is_inner = history and (history.running or (origin == "source" and is_resumable))
        if is_inner and not self.sample:
            return None
        writer, use, call = Writer(project), None, None
        try:
            given = writer.arguments(args if self.role == "static" else args[1:], named)
            use, use_parts = {"name": self.name, **given}, writer.parts
            if self.role == "setter":
                use = {"name": "__setattr__", "args": [code(repr(self.name)), *given["args"]]}
            callee = self.callee if self.role == "static" else member(writer.write(args[0]), use["name"])
            call = {"kind": "call", "callee": callee, **given, "args": use["args"]}
            call = callee if self.role == "getter" else call
            if self.sample:
                self.sample.offer(call, origin, site)
        except Unwritable as obstacle:
            if self.sample:
                self.sample.refuse(obstacle)
        if is_inner or self.role == "getter":
            return None
        serial = next(project.serials)
        if history:
            history.running += 1

        def finish(has_returned: bool, result: Any) -> None:
            if history:
                history.running -= 1
                is_kept = use and has_returned
                history.note_use(args[0], use if is_kept else None, use_parts if is_kept else 0)
            # An outer call ends later, so the last word on a new object is that of the outermost.
            if not call or self.name[0] == "_":
                return
            if project.is_new(result, serial):
                project.follow(result).begin(result, call, writer.parts, origin)
                _try_readers(result, origin)
            if origin == "test":
                project.note_result(result, call, writer.parts)

        return finish

    def _look_at_constructor(
        self, args: tuple[Any, ...], named: Any, origin: str, site: object
    ) -> Finish | None:
        is_new = self.name == "__new__"
        history = None if is_new else project.history_of(args[0])
        if history and history.running:
            # It was called by a subclass's constructor, or is `__post_init__`.
            if self.sample and history.made:
                self.sample.offer(history.made, origin, site)
            return None
        writer, call = Writer(project), None
        try:
            kind = writer.write(args[0] if is_new else type(args[0]))
            call = {"kind": "call", "callee": kind, **writer.arguments(args[1:], named)}
            if self.sample:
                self.sample.offer(call, origin, site)
        except Unwritable as obstacle:
            if self.sample:
                self.sample.refuse(obstacle)
        if not is_new:
            history = project.follow(args[0])
            history.made, history.running = call, 1

        def finish(has_returned: bool, result: Any) -> None:
            if has_returned:
                thing = result if is_new else args[0]
                made = history or project.follow(thing)
                made.running = 0
                made.begin(thing, call, writer.parts, origin)
                _try_readers(thing, origin)
                if call and origin == "test":
                    project.note_result(thing, call, writer.parts)

        return finish


def _follow_from_contents(thing: object) -> Any:
    """The history of an object whose class has no constructor to watch."""
    writer = Writer(project)
    with contextlib.suppress(Unwritable):
        if not project.name_of(thing) and (made := writer.from_contents(thing)):
            history = project.follow(thing)
            history.begin(thing, made, writer.parts, "source")
            return history
    return None


def _try_readers(thing: object, origin: str) -> None:
    """Any object that a test makes can be asked for a changed property, whether the test asks or not."""
    for kind in type(thing).__mro__ if origin == "test" else ():
        for reader in readers.get(kind, ()):
            if reader.sample and reader.sample.sites[None] < MOST_SAMPLE_OBJECTS:
                read = member(Writer(project).write(thing), reader.name)
                call = read if reader.role == "getter" else {"kind": "call", "callee": read, "args": []}
                reader.sample.offer(call, "signature", None)


@functools.cache
def _origin_of(file: str) -> str | None:
    """None for a file that only passes calls on, such as one of the standard library's."""
    root = settings["root"] + "/"
    if not file.startswith(root) or "-packages/" in file:
        return "test" if file.startswith("<doctest") else None
    return "test" if TEST_FILE.search(file[len(root) :]) else "source"
