"""Keeps a process in which pytest has loaded and the project has not. Its forks serve as new interpreters."""

from __future__ import annotations

import json
import os
import signal
from pathlib import Path
from typing import Any

from proofmark_trials import limit_processor_time


class ForkServer:
    def __init__(self) -> None:
        """Returns in the caller, and again in each later fork, which has a `request`."""
        self.request: dict[str, Any] | None = None
        reading, self._writing = os.pipe()
        if os.fork():
            os.close(reading)
            return
        os.close(self._writing)
        try:
            self.request = _serve(reading)
        finally:
            if not self.request:
                os._exit(0)

    def run(self, folder: str, **request: Any) -> int:
        """Waits for a fork, which joins this process's group, and ends as that did."""
        Path(folder, "request").write_text(json.dumps({"folder": folder, "group": os.getpgrp(), **request}))
        os.mkfifo(Path(folder, "ending"))
        os.write(self._writing, os.fsencode(folder) + b"\n")
        code = int(Path(folder, "ending").read_text())
        if code < 0:
            os.kill(os.getpid(), signal.SIGPROF if code == -signal.SIGPROF else signal.SIGKILL)
        return code


def _serve(reading: int) -> dict[str, Any] | None:
    """Ends when nobody is left to ask. Each fork has a parent of its own, which reports its end."""
    usual = signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    with open(reading, "rb") as folders:
        folder = next((os.fsdecode(line[:-1]) for line in folders if os.fork() == 0), None)
    if folder is None:
        return None
    signal.signal(signal.SIGCHLD, usual)
    request: dict[str, Any] = json.loads(Path(folder, "request").read_text())
    with open(Path(folder, "ending"), "w") as ending:
        os.setpgid(0, request["group"])
        pid = os.fork()
        if pid == 0:
            limit_processor_time(request["seconds"])
            return request
        ending.write(str(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])))
    return None
