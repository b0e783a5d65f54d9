"""Makes a replayed call repeatable and harmless: a fixed clock, noted chance, limits, and no effects."""

from __future__ import annotations

import contextlib
import datetime
import gc
import io
import os
import random
import resource
import signal
import sys
import threading  # noqa: F401  Loaded before the clock is fixed, it keeps the real one for its time-outs.
import time
import warnings
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any, NoReturn

#: Saturday 15 June 2024, 12:30:45 UTC.
START = 1718454645.0
MEMORY_BYTES = 1 << 30
CPU_SECONDS = 0.1
#: Where many calls run long, waiting for each would leave no time for the rest.
IMPATIENT_CPU_SECONDS, PATIENCE = 0.02, 2
#: Code written in C cannot be interrupted, so this ends the process.
FATAL_CPU_SECONDS = 0.6
WAITING_SECONDS = 3
TOO_SLOW = "it did not end in time"
#: Where an import keeps what it has compiled.
BYTECODE = os.environ.get("PROOFMARK_BYTECODE")
WRITING_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC

EFFECTS = {
    event: reason
    for reason, events in {
        "it writes a file": "os.chflags os.chmod os.chown os.link os.mkdir os.remove "
        "os.removexattr os.rename os.rmdir os.setxattr "
        "os.symlink os.truncate os.utime shutil.rmtree syslog.syslog",
        "it starts or signals a process": "os.exec os.fork os.forkpty os.kill os.killpg "
        "os.posix_spawn os.spawn os.system signal.pthread_kill subprocess.Popen webbrowser.open",
        "it uses the network": "socket.bind socket.connect socket.getaddrinfo socket.gethostbyaddr "
        "socket.gethostbyname socket.getnameinfo socket.sendmsg socket.sendto",
        "it changes the process's settings": "os.chdir os.putenv os.unsetenv resource.setrlimit",
    }.items()
    for event in events.split()
}


class OutOfTime(BaseException):
    pass


class Skipped(BaseException):
    """Says why the call cannot be compared."""


class Sizes:
    """Learns which arguments are sizes. After `range(10**9)` ran too long, no larger one is tried."""

    def __init__(self) -> None:
        #: The running call's large integers, each with the function and the parameter that it went to.
        self.given: list[tuple[int, str]] = []
        self._limits: dict[str, int] = {}

    def check(self, function: object, arguments: list[tuple[object, Any]]) -> None:
        for parameter, size in arguments:
            if type(size) is int and size >= 10_000:
                place = f"{getattr(function, '__qualname__', '')} {parameter}"
                if size >= self._limits.get(place, size + 1):
                    self.given.clear()
                    raise Skipped(TOO_SLOW)
                self.given.append((size, place))

    def blame_largest(self) -> None:
        if self.given:
            size, place = max(self.given)
            self._limits[place] = size


class Isolation:
    """What the running call has done, besides giving a result."""

    def __init__(self) -> None:
        #: Why the call cannot be compared. It stays set even if the code catches the error.
        self.obstacle: str | None = None
        self.used_chance = False
        self.used_clock = False
        self._is_loading = False
        self.elapsed = 0.0
        self._is_running = False
        self._overruns = 0
        #: It keeps step with the `random` module's own generator, until a call draws from that.
        self._twin = random.Random()
        self._align_chance()

    def install(self) -> None:
        self._fix_clock()
        self._watch_chance()
        warnings.simplefilter("ignore")
        sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8", errors="replace")
        sys.stdin = io.TextIOWrapper(io.BufferedReader(_Keyboard(self)))
        os._exit = lambda code: self.refuse("it ends the process")
        _, most = resource.getrlimit(resource.RLIMIT_DATA)
        if sys.platform == "linux" and not 0 <= most < MEMORY_BYTES:
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, most))
        signal.signal(signal.SIGPROF, self._interrupt)
        signal.signal(signal.SIGALRM, self._interrupt)
        sys.addaudithook(self._audit)

    def __enter__(self) -> None:
        self.obstacle, self.used_chance, self.used_clock, self.elapsed = None, False, False, 0.0
        self._is_running = True
        self._start_timers()

    def __exit__(self, *error: object) -> None:
        self._is_running = False
        if random.random() != self._twin.random():
            self.used_chance = True
            self._align_chance()

    @contextlib.contextmanager
    def loading(self) -> Iterator[None]:
        """What a module does as it loads is not the doing of the first call that needs it."""
        before, self._is_loading = (self.used_chance, self.used_clock, self.elapsed), True
        self._set_timers(0, 0, 0)
        try:
            yield
        finally:
            self.used_chance, self.used_clock, self.elapsed = before
            self._is_loading = False
            self._align_chance()
            self._start_timers()

    def _align_chance(self) -> None:
        random.seed(0)
        self._twin.seed(0)

    def refuse(self, reason: str) -> NoReturn:
        # A module may well probe for something as it loads, and do without.
        if not self._is_loading:
            self.obstacle = self.obstacle or reason
        raise PermissionError(reason)

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if event in ("open", "os.rename") and BYTECODE and str(args[0]).startswith(BYTECODE):
            return
        if event in EFFECTS:
            # Libraries set variables for themselves as they load.
            if not (self._is_loading and event in ("os.putenv", "os.unsetenv")):
                self.refuse(EFFECTS[event])
        elif event == "open" and args[2] & WRITING_FLAGS and args[0] != os.devnull:
            self.refuse("it writes a file")
        elif event == "open" and isinstance(args[0], int) and not self._is_loading:
            # An invented number would be taken for one of this process's own files, and a read would wait.
            self.refuse("it opens a file descriptor")
        elif event == "sqlite3.connect" and args[0] != ":memory:":
            self.refuse("it opens a database")

    def _start_timers(self) -> None:
        seconds = CPU_SECONDS if self._overruns < PATIENCE else IMPATIENT_CPU_SECONDS
        self._set_timers(seconds, WAITING_SECONDS, FATAL_CPU_SECONDS)

    def _set_timers(self, working: float, waiting: float, fatal: float) -> None:
        """The first two repeat, in case the code catches the interruption."""
        signal.setitimer(signal.ITIMER_PROF, working, IMPATIENT_CPU_SECONDS)
        signal.setitimer(signal.ITIMER_REAL, waiting, waiting)
        signal.setitimer(signal.ITIMER_VIRTUAL, fatal)

    def _interrupt(self, number: int, frame: FrameType | None) -> None:
        if not self._is_running:
            return
        while frame and "importlib._bootstrap" not in frame.f_code.co_filename:
            frame = frame.f_back
        # Loading a module is no part of the call's own time.
        if frame:
            self._start_timers()
            return
        self._overruns += not self.obstacle
        self.obstacle = self.obstacle or TOO_SLOW
        raise OutOfTime

    def sleep(self, seconds: float) -> None:
        if seconds < 0:
            raise ValueError("sleep length must be non-negative")
        self.elapsed += seconds

    def _now(self) -> float:
        self.used_clock = True
        return START + self.elapsed

    def _fix_clock(self) -> None:
        now = self._now
        for name in ("time", "monotonic", "perf_counter", "process_time"):
            setattr(time, name, now)
            setattr(time, f"{name}_ns", _like_built_in(lambda: int(now() * 1e9)))
        time.sleep = self.sleep
        for name in ("gmtime", "localtime", "ctime"):
            real = getattr(time, name)
            setattr(time, name, _like_built_in(lambda at=None, real=real: real(now() if at is None else at)))
        strftime = time.strftime
        time.strftime = _like_built_in(
            lambda form, at=None: strftime(form, time.localtime() if at is None else at)
        )

        # A subclass would fail checks of exact type, and extensions need the classes that are written in C.
        # So the methods are replaced in the dictionaries behind the classes' read-only views.
        (date_members,), (datetime_members,) = (
            gc.get_referents(vars(kind)) for kind in (datetime.date, datetime.datetime)
        )
        date_members["today"] = classmethod(lambda kind: kind.fromtimestamp(now()))
        datetime_members["now"] = classmethod(lambda kind, tz=None: kind.fromtimestamp(now(), tz))
        datetime_members["utcnow"] = classmethod(lambda kind: kind.fromtimestamp(now()))
        (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()

    def _watch_chance(self) -> None:
        urandom, seed = os.urandom, random.Random.seed

        def draw(size: int) -> bytes:
            self.used_chance = True
            return urandom(size)

        def reseed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            self.used_chance |= a is None
            seed(generator, a, version)

        os.urandom = random._urandom = draw
        random.Random.seed = reseed


def _like_built_in(function: Callable[..., Any]) -> Any:
    """It does not become a method when a class holds it, as `logging.Formatter` holds `localtime`."""
    return function.__call__


class _Keyboard(io.RawIOBase):
    def __init__(self, isolation: Isolation) -> None:
        self._isolation = isolation

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: object) -> NoReturn:
        self._isolation.refuse("it reads its standard input")
