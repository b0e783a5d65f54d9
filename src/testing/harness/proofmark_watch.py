"""Hears the calls of one function, and writes down a sample of them and what they did to objects."""

from __future__ import annotations

import contextlib
import inspect
import sys
import threading
import weakref
from collections import Counter
from collections.abc import Callable
from os import environ
from types import FunctionType
from typing import Any

from proofmark_origin import origin_of_file, settings
from proofmark_provenance import History, Provenance
from proofmark_reach import OuterCall, running, traced
from proofmark_sample import Sample
from proofmark_spy import Finish, Place, spy_on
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
#: A larger object is slow to make for each guess.
MOST_OBJECT_PARTS = 30
#: What these do to an object is no part of its history.
READING_OPERATORS = ("__iter__", "__len__", "__contains__", "__str__")
#: These lead from an object to a part of it.
LOOKUPS = ("__getitem__", "__getattr__")
RESUMABLE = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR

project = Provenance()
#: For each class, its methods and properties that are entries, and whether they can do without an argument.
members: dict[type, list[tuple[Watch, bool]]] = {}
#: The watches whose spies have stepped aside.
resting: list[Watch] = []
#: The spies that the tests were given for closures, by the id of the closure.
closure_spies: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()


class ThreadState(threading.local):
    #: Writing a value may run the project's code, and those calls are not the tests'.
    is_recording = False
    #: Whether a call that a test made is running.
    is_in_outer_call = False


thread = ThreadState()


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

    def __init__(self, name: str, role: str, entries: list[dict[str, Any]], callee: Value) -> None:
        self.name, self.role, self.callee = name, role, callee
        samples = {each["isIndirect"]: Sample(each["index"], settings["folder"]) for each in entries[::-1]}
        #: Its own calls if it is an entry and, if it was changed, the tests' calls that lead to it.
        self.sample, self._indirect = samples.get(False), samples.get(True)
        if self._indirect:
            traced.append(self._indirect)
        self.place: Place | None = None
        self._only_reads = role == "getter" or name in READING_OPERATORS
        self._calls: Counter[object] = Counter()
        self._incidental_calls = 0
        self._is_resting = False
        #: For each line of the tests, the last test that called from it.
        self._tests: dict[object, str | None] = {}

    def hear(self, args: tuple[Any, ...], named: dict[str, Any]) -> Finish | None:
        # Another module may have imported the spy, and goes on calling it.
        if self._is_resting or thread.is_recording:
            return None
        # Libraries ask any object for names such as `__deepcopy__`.
        if self.name == "__getattr__" and str(args[-1]).startswith("_"):
            return None
        frame, origin = sys._getframe(1), None
        while not origin and frame.f_back:
            frame = frame.f_back
            origin = origin_of_file(frame.f_code.co_filename)
        is_incidental = origin == "source" and not self.sample
        self._incidental_calls += is_incidental
        if is_incidental and self._incidental_calls > MOST_INCIDENTAL_CALLS:
            self._rest()
            return None
        if is_incidental and (self._only_reads or self.name in LOOKUPS):
            return None
        site = (frame.f_code.co_filename, frame.f_code.co_firstlineno, frame.f_lasti)
        count = self._calls[site] = self._calls[site] + 1
        is_due = count % (1 + count // (INCIDENTAL_LOOKS if is_incidental else LOOKS)) ** 2 == 0
        finish = None
        if (origin == "test" and self._is_new_test(site)) or is_due:
            finish = self._look(args, named, origin or "test", site, bool(frame.f_code.co_flags & RESUMABLE))
            finish = finish and _unfailing(finish)
        if self._indirect and running.call and self._indirect not in running.call.reached:
            _unfailing(running.call.reach)(self._indirect)
        return finish if origin == "source" or thread.is_in_outer_call else self._begin_outer_call(finish)

    def _is_new_test(self, site: object) -> bool:
        """One line may serve many tests, as a helper's or a parametrised test's does."""
        test = environ.get("PYTEST_CURRENT_TEST")
        is_new, self._tests[site] = self._tests.get(site) != test, test
        return is_new

    def _rest(self) -> None:
        if self.place and (thread.is_in_outer_call or self._incidental_calls % CALLS_BETWEEN_RESTS == 0):
            self._is_resting = True
            self.place.remove_spy()
            resting.append(self)

    @staticmethod
    def _begin_outer_call(finish: Finish | None) -> Finish:
        """When it ends every spy is back, so the test's next call is heard."""
        thread.is_in_outer_call = True

        def end(has_returned: bool, result: Any) -> Any:
            thread.is_in_outer_call = False
            # Another thread may take the last one.
            with contextlib.suppress(IndexError):
                while resting:
                    watcher = resting.pop()
                    watcher._is_resting = False
                    watcher.place.put_spy()
            return finish(has_returned, result) if finish else None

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
        writer, use, use_parts, call = Writer(project), None, 0, None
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
        if is_inner or (self.role == "getter" and origin != "test"):
            return None
        serial = next(project.serials)
        outer = self._outer_call(call, writer, origin, site)
        reached = outer.reached if outer else writer.reached
        if history:
            history.running += 1

        def finish(has_returned: bool, result: Any) -> Any:
            if outer:
                outer.end(result)
            has_changed = False
            if history:
                history.running -= 1
            if history and not self._only_reads:
                is_command = result is None or result is args[0]
                kept = use if has_returned else None
                has_changed = history.note_use(args[0], kept, use_parts, reached, is_command)
            if not call or (self.name[0] == "_" and not self.name.endswith("__")):
                return None
            spy = _spy_on_closure(result, args) if outer else None
            thing = result if spy is None else spy
            # An outer call ends later, so the last word on a new object is that of the outermost.
            is_new = spy is not None or project.is_new(result, serial)
            is_way = self.role == "getter" or self.name in LOOKUPS or not (is_new or has_changed)
            is_part = is_way and outer and history and result is not args[0] and project.is_own(result)
            if is_new or is_part:
                made = (is_part and project.history_of(thing)) or project.follow(thing)
                made.begin(thing, call, writer.parts, origin)
                made.reached |= reached
                if is_part:
                    made.take_from(history, {"name": self.name} if self.role == "getter" else use)
                _show_to_members(thing, origin, site)
            if outer:
                project.note_result(result, call, writer.parts)
            return spy

        return finish

    def _outer_call(self, call: Value | None, writer: Writer, origin: str, site: object) -> OuterCall | None:
        """An entry has its own sample, so its calls need no second place."""
        if origin != "test":
            return None
        return OuterCall(None if self.sample else call, writer.parts - writer.text_parts, site, writer.reached)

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
            given = (args, named) if is_new else _given_to_class(args, named)
            call = {"kind": "call", "callee": kind, **writer.arguments(given[0][1:], given[1])}
            if self.sample:
                self.sample.offer(call, origin, site)
        except Unwritable as obstacle:
            if self.sample:
                self.sample.refuse(obstacle)
        if not is_new:
            history = project.follow(args[0])
            history.made, history.running = call, 1
        outer = self._outer_call(call, writer, origin, site)

        def finish(has_returned: bool, result: Any) -> None:
            if outer:
                outer.end(None)
            if has_returned:
                thing = result if is_new else args[0]
                made = history or project.follow(thing)
                made.running = 0
                made.begin(thing, call, writer.parts, origin)
                made.reached |= outer.reached if outer else writer.reached
                _show_to_members(thing, origin, site)
                if call and origin == "test":
                    project.note_result(thing, call, writer.parts)

        return finish


closures = Watch("__call__", "method", [], {})


def _spy_on_closure(result: Any, args: tuple[Any, ...]) -> Any:
    """A function that the project makes for a test, as a decorator does, is followed like any other object."""
    if type(result) is not FunctionType or not result.__closure__ or any(result is each for each in args):
        return None
    if origin_of_file(result.__code__.co_filename) != "source" or project.define(result):
        return None
    if id(result) not in closure_spies:
        spy = spy_on(result, lambda args, named: closures.hear((held(), *args), named))
        held = weakref.ref(spy)
        closure_spies[id(result)] = spy
    return closure_spies[id(result)]


def _given_to_class(args: tuple[Any, ...], named: Any) -> tuple[Any, Any]:
    """The arguments of the object's own `__init__`. One that has no spy, like a test's, is still on the stack."""
    own = type(args[0]).__init__
    if type(own) is not FunctionType:
        return args, named
    frame: Any = sys._getframe()
    while frame and frame.f_code is not own.__code__:
        frame = frame.f_back
    if not frame:
        raise Unwritable(f"a {type(args[0]).__name__} that could not be made again")
    signature = inspect.signature(own, follow_wrapped=False)
    given = signature.bind_partial()
    for name, parameter in signature.parameters.items():
        if frame.f_locals[name] is not parameter.default:
            given.arguments[name] = frame.f_locals[name]
    return given.args, given.kwargs


def _follow_from_contents(thing: object) -> History | None:
    """The history of an object whose class has no constructor to watch."""
    writer = Writer(project)
    with contextlib.suppress(Unwritable):
        if not project.name_of(thing) and (made := writer.from_contents(thing)):
            history = project.follow(thing)
            history.begin(thing, made, writer.parts, "source")
            return history
    return None


def _show_to_members(thing: object, origin: str, site: object) -> None:
    """Any object that a test makes can be asked for a changed property or method, whether the test asks or not."""
    for kind in type(thing).__mro__ if origin == "test" else ():
        for watch, takes_nothing in members.get(kind, ()):
            sample = watch.sample
            if takes_nothing and sample.sites[None] < MOST_SAMPLE_OBJECTS:
                read = member(Writer(project).write(thing), watch.name)
                call = read if watch.role == "getter" else {"kind": "call", "callee": read, "args": []}
                sample.offer(call, "signature", None)
            if sample.wants_object(site):
                writer = Writer(project)
                with contextlib.suppress(Unwritable):
                    if (made := writer.write(thing)) and writer.parts <= MOST_OBJECT_PARTS:
                        sample.keep_object(made)
