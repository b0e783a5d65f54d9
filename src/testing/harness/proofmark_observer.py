"""The pytest hooks that log a trial from within."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterator
from time import process_time
from typing import Any

import pytest
from proofmark_source import Sources
from proofmark_trials import log_in

#: Audit events that change the path in their first argument.
PATH_EVENTS = {"os.mkdir", "os.remove", "os.rename", "os.rmdir", "os.truncate", "sqlite3.connect"}
OUTSIDE_EVENTS = {
    "socket.bind",
    "socket.connect",
    "subprocess.Popen",
    "os.system",
    "os.posix_spawn",
    "os.fork",
}
#: Writing to these disturbs no other trial.
UNSHARED = (os.devnull, ":memory:", os.environ.get("PROOFMARK_BYTECODE", os.devnull))
#: These connect from native code, which raises no audit event.
NATIVE_CLIENTS = {"psycopg", "psycopg2", "MySQLdb", "pyodbc", "oracledb", "duckdb", "grpc", "zmq", "pycurl"}


def path_of(item: Any) -> str:
    return str(getattr(item, "path", None) or item.fspath)


def name_of(item: pytest.Item) -> str:
    """Without its class or its case."""
    return item.name.partition("[")[0]


class Observer:
    def __init__(self, folder: str, sources: Sources, observed: bool) -> None:
        self._folder = folder
        self._sources = sources
        self._observed = observed
        self._log = open(log_in(folder), "a", buffering=1, encoding="utf-8")
        self._shares = False
        #: What setting up each fixture of a wider scope reached, and whether it used anything shared.
        self._fixtures: dict[str, tuple[list[int], bool]] = {}
        self._reached: set[int] = set()
        if observed:
            sys.addaudithook(self._audit)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Iterator[None]:
        self._write(started=path_of(item), name=name_of(item))
        self._shares, self._reached = False, set()
        before = process_time()
        yield
        if not self._observed:
            return
        used = [self._fixtures[name] for name in getattr(item, "fixturenames", ()) if name in self._fixtures]
        reached = self._reached.union(self._sources.take_reached(), *(ids for ids, _ in used))
        shares = (
            self._shares or any(shared for _, shared in used) or bool(NATIVE_CLIENTS & sys.modules.keys())
        )
        seconds = process_time() - before
        self._write(
            observed={"name": item.nodeid, "reached": list(reached), "shares": shares, "seconds": seconds}
        )

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Iterator[None]:
        if not self._observed or fixturedef.scope == "function":
            yield
            return
        self._reached.update(self._sources.take_reached())
        yield
        reached = self._sources.take_reached()
        self._reached.update(reached)
        self._fixtures[fixturedef.argname] = (reached, self._shares)

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.failed:
            self._write(failed=report.nodeid)
        elif self._observed and report.when == "call":
            self._write(called=(report.nodeid, report.passed))

    def pytest_unconfigure(self) -> None:
        self._log.close()

    def _write(self, **event: Any) -> None:
        self._log.write(json.dumps(event) + "\n")

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if event in OUTSIDE_EVENTS:
            self._shares = True
        elif event in PATH_EVENTS or (event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR)):
            # Removing a folder's contents names each entry from the folder's descriptor.
            is_from_folder = event in ("os.remove", "os.rmdir") and args[1] != -1
            if not is_from_folder and isinstance(args[0], (str, bytes, os.PathLike)):
                self._shares |= not os.fsdecode(args[0]).startswith((self._folder, *UNSHARED))
