"""Makes recorded and invented calls, and writes what each did.

Its arguments are its settings as JSON, and the two files of `Replayer` in testing/calls/backend.ts.
"""

from __future__ import annotations

import builtins
import contextlib
import decimal
import dis
import functools
import hashlib
import inspect
import io
import json
import operator
import sys
from collections.abc import Callable, Iterator
from os import _exit as end_process
from pathlib import Path
from types import ModuleType
from typing import Any

from proofmark_isolation import TOO_SLOW, Isolation, OutOfTime, Sizes, Skipped
from proofmark_loading import Scope, compile_expression, find_definition, load
from proofmark_show import MOST_DRAINED, Display, TooLarge, WorkingState, without_addresses

Value = dict[str, Any]

LONGEST_TEXT = 2000
TOO_LARGE = "it uses too much memory"
COLLECTIONS = {"tuple": tuple, "set": set, "frozenset": frozenset, "iterator": iter}
#: A special method is called as its callers would call it, so `NotImplemented` gives what they would get.
OPERATORS: dict[str, Callable[..., Any]] = {
    **{name: each for name, each in vars(operator).items() if name.startswith("__") and callable(each)},
    **{
        f"__{each.__name__}__": each
        for each in (bool, float, format, int, iter, len, next, repr, str, setattr)
    },
    "__getattr__": getattr,
}
#: Asking for the truth of any other value would run the project's code.
PLAIN = frozenset((bool, int, float, str, bytes, list, tuple, dict, set, type(None)))

branches: set[int] = set()


def probe(number: int, value: object) -> object:
    """Notes the branch that a call takes. testing/calls/probes.ts puts it into the code."""
    branches.add(2 * number + (type(value) not in PLAIN or bool(value)))
    return value


class Replayer:
    def __init__(self, settings: dict[str, Any]) -> None:
        self.root = Path(settings["root"])
        self.hidden = frozenset(settings["hidden"])
        self.django_settings = settings.get("djangoSettings")
        self.isolation = Isolation()
        self._sizes = Sizes()
        self._modules: dict[str, ModuleType | str] = {}
        #: The tests' classes and functions that the running call has defined.
        self._defined: dict[object, Any] = {}
        #: How each input looked when it was last made afresh, by its JSON.
        self._twins: dict[str, str] = {}
        #: The object whose history is being replayed.
        self._subject: Any = None

    def outcome_of(self, call: Value) -> dict[str, Any]:
        isolation = self.isolation
        outcome: dict[str, Any] = {}
        self._sizes.given.clear()
        self._defined.clear()
        branches.clear()
        try:
            with isolation:
                outcome = self._try(call)
        except Skipped as skipped:
            isolation.obstacle = isolation.obstacle or str(skipped)
        except (MemoryError, TooLarge):
            isolation.obstacle = isolation.obstacle or TOO_LARGE
        except OutOfTime:
            pass
        except BaseException as error:
            isolation.obstacle = isolation.obstacle or f"it ends the process ({type(error).__name__})"
        if isolation.obstacle:
            if isolation.obstacle in (TOO_SLOW, TOO_LARGE):
                self._sizes.blame_largest()
            return {"kind": "skipped", "reason": isolation.obstacle}
        if branches:
            outcome["branches"] = list(branches)
        if isolation.used_clock:
            outcome.pop("isLiteral", None)
        return {**outcome, "usedChance": True} if isolation.used_chance else outcome

    def _try(self, call: Value) -> dict[str, Any]:
        #: The receiver and the arguments, each as it is written and as it was made.
        inputs: list[tuple[Value, Any]] = []
        display = Display(True, self.hidden)
        manner: dict[str, bool] = {}
        try:
            result = self._evaluate(call, inputs)
            if inspect.isawaitable(result):
                manner["isAwaited"] = True
                result = self._await(result)
            if hasattr(type(result), "__anext__"):
                display.is_literal, result = False, self._drain(result)
            elif isinstance(result, Iterator) and not isinstance(result, io.IOBase):
                manner["isDrained"] = True
            text = display.drain(result) if "isDrained" in manner else display.show(result)
            outcome = {"kind": "returned", "text": self._tidy(text), **manner}
            if display.is_literal and outcome["text"] == text:
                outcome["isLiteral"] = True
        except MemoryError:
            raise
        except Exception as error:
            if not self._is_deliberate(error):
                manner["isIncidental"] = True
            return {"kind": "threw", "text": self._tidy(_describe(error)), **manner}
        # Callers rely on what a converter gives, and not on the state in which that leaves it.
        is_command = result is None or any(result is made for _, made in inputs[:1])
        changed = []
        for written, made in inputs:
            after = Display(False, self.hidden, shuns_state=not is_command)
            if text := self._if_changed(written, made, after):
                changed.append(text)
                display.has_state |= after.has_state
        if display.has_state:
            outcome["isWorkingState"] = True
        return {**outcome, "changed": self._tidy(", ".join(changed))} if changed else outcome

    def _is_deliberate(self, error: Exception) -> bool:
        """Whether a `raise` of the project's own made it, and not the interpreter or a library."""
        trace: Any = error.__traceback__
        while trace.tb_next:
            trace = trace.tb_next
        code = trace.tb_frame.f_code
        is_own = code.co_filename.startswith(f"{self.root}/") and "-packages/" not in code.co_filename
        return is_own and dis.opname[code.co_code[trace.tb_lasti]] == "RAISE_VARARGS"

    def _if_changed(self, written: Value, made: Any, display: Display) -> str | None:
        """It is compared with an untouched twin, since a look before the call might fill its caches."""
        if written["kind"] in ("boolean", "number", "string", "code", "name"):
            return None
        try:
            after, key = display.show(made), json.dumps(written)
            # Many calls share an object, and most leave it as it was, which spares making the twin again.
            if after != self._twins.get(key):
                self._twins[key] = Display(False, self.hidden).show(self._evaluate(written))
        except (Exception, WorkingState):
            return None
        return after if self._tidy(after) != self._tidy(self._twins[key]) else None

    def _tidy(self, text: str) -> str:
        text = without_addresses(text).replace(f"{self.root}/", "").replace(str(self.root), ".")
        if len(text) <= LONGEST_TEXT:
            return text
        return f"{text[:LONGEST_TEXT]}… #{hashlib.sha256(text.encode(errors='replace')).hexdigest()[:8]}"

    def _evaluate(self, value: Value, inputs: list[tuple[Value, Any]] | None = None) -> Any:
        kind, evaluate = value["kind"], self._evaluate
        if kind == "number":
            return _number(value)
        if kind == "string" and value.get("type") == "bytes":
            return b"".join(each.encode("latin-1" if each <= "\xff" else "utf-8") for each in value["value"])
        if kind in ("boolean", "string"):
            return value["value"]
        if kind == "list":
            return COLLECTIONS.get(value.get("type"), list)([evaluate(each) for each in value["items"]])
        if kind == "map":
            return {evaluate(key): evaluate(each) for key, each in value["entries"]}
        if kind == "code" and "scope" in value:
            return self._define(value)
        if kind == "code":
            return self._subject if value["text"] == "it" else eval(*compile_expression(value["text"]))
        if kind == "name":
            return _member(self._module(value), value["name"]) if value["name"] else self._module(value)
        if kind == "member":
            return _member(evaluate(value["object"]), value["name"])
        if kind == "used":
            thing = evaluate(value["object"])
            for use in value["calls"]:
                self._subject = thing
                self._call(_method(evaluate(use["on"]) if "on" in use else thing, use["name"]), use, None)
            return thing
        callee = value["callee"]
        if callee["kind"] == "member":
            receiver = evaluate(callee["object"])
            if inputs is not None:
                inputs.append((callee["object"], receiver))
            return self._call(_method(receiver, callee["name"]), value, inputs)
        try:
            return self._call(evaluate(callee), value, inputs)
        except Exception as error:
            if callee["kind"] == "code" and "scope" not in callee:
                raise Skipped("its arguments are not valid") from error
            raise

    def _define(self, value: Value) -> Any:
        """One of the tests' classes or functions, which is the same throughout a call and new in the next."""
        text, known = value["text"], dict(value["scope"])
        apart = Skipped(f"the tests' {text} cannot be used apart from them")

        def make(name: str) -> Any:
            if name not in known:
                raise apart
            return self._evaluate(known[name])

        scope = {"__name__": "__main__", "__builtins__": Scope(set(known), make)}
        if "source" not in value:
            return eval(text, scope)
        place = operator.itemgetter("file", "line", "length", "digest")(value["source"])
        if place not in self._defined:
            if not (compiled := find_definition(self.root, *place)):
                raise Skipped(f"the tests' {text} is not the same on both sides")
            try:
                exec(compiled, scope)
            except Exception:
                raise apart from None
            self._defined[place] = scope[text]
        return self._defined[place]

    def _call(self, function: Any, given: Value, inputs: list[tuple[Value, Any]] | None) -> Any:
        args = [self._evaluate(each) for each in given["args"]]
        named = {name: self._evaluate(each) for name, each in given.get("named", ())}
        if inputs is not None:
            inputs += [
                *zip(given["args"], args),
                *((each, named[name]) for name, each in given.get("named", ())),
            ]
        self._sizes.check(function, [*enumerate(args), *named.items()])
        try:
            result = function(*args, **named)
        except TypeError:
            if not _accepts(function, args, named):
                raise Skipped("its parameters are not the same on both sides") from None
            raise
        # The outermost call's result is awaited by the caller.
        return self._await(result) if inputs is None and inspect.iscoroutine(result) else result

    def _drain(self, source: Any) -> Iterator[Any]:
        with contextlib.suppress(StopAsyncIteration):
            for _ in range(MOST_DRAINED):
                yield self._await(source.__anext__())

    def _await(self, awaitable: Any) -> Any:
        """On a loop of its own, where waiting moves the clock on and takes no time."""
        import asyncio
        import selectors

        isolation = self.isolation

        class Selector(selectors.SelectSelector):
            def select(self, timeout: float | None = None) -> Any:
                # The clock's readings are too coarse to land exactly on a timer.
                isolation.sleep(timeout + 1e-6 if timeout else 0)
                return super().select(timeout and 0)

        class Loop(asyncio.SelectorEventLoop):
            def time(self) -> float:
                return isolation.elapsed

        with contextlib.closing(Loop(Selector())) as loop:
            return loop.run_until_complete(awaitable)

    def _module(self, value: Value) -> ModuleType:
        file = value["file"]
        if file not in self._modules:
            try:
                with self.isolation.loading():
                    self._modules[file] = load(self.root / file, value.get("module"), self.django_settings)
            except (Exception, SystemExit) as error:
                cause = self._tidy(_describe(error))[:120]
                self._modules[file] = f"its module does not load by itself ({cause})"
        module = self._modules[file]
        if isinstance(module, str):
            raise Skipped(module)
        return module


def _number(value: Value) -> Any:
    if value.get("type") == "Decimal":
        return decimal.Decimal(value["text"])
    is_whole = value["isInteger"] and value["text"].lstrip("-").isdigit()
    return int(value["text"]) if is_whole else float(value["text"])


def _member(holder: object, name: str) -> Any:
    try:
        return getattr(holder, name)
    except AttributeError:
        if name in dir(holder):
            raise
        raise Skipped(f"{name} exists on one side only") from None


def _method(receiver: object, name: str) -> Any:
    method = _member(receiver, name)
    return functools.partial(OPERATORS[name], receiver) if name in OPERATORS else method


def _accepts(function: Any, args: list[Any], named: dict[str, Any]) -> bool:
    try:
        inspect.signature(function).bind(*args, **named)
    except TypeError:
        return False
    except ValueError:
        pass  # It has no signature to go by.
    return True


def _describe(error: BaseException) -> str:
    # Where the stack runs out, and so the message, is a matter of chance.
    message = "" if isinstance(error, RecursionError) else str(error)
    return f"{type(error).__name__}: {message}" if message else type(error).__name__


def main() -> None:
    settings = json.loads(sys.argv[1])
    calls = Path(sys.argv[2]).read_bytes().splitlines()
    outcomes = open(sys.argv[3], "ab", buffering=0)
    del sys.argv[1:]
    sys.path[:1] = settings["importPath"]
    vars(builtins)["_proofmark_probe"] = probe
    replayer = Replayer(settings)
    replayer.isolation.install()
    for line in calls:
        outcomes.write(f"{json.dumps(replayer.outcome_of(json.loads(line)))}\n".encode())
    # The project's threads and exit handlers are not waited for.
    end_process(0)


if __name__ == "__main__":
    main()
