"""Tells the project's source from its tests, and both from libraries."""

from __future__ import annotations

import functools
import re
from typing import Any

TEST_FILE = re.compile(r"(^|/)(tests?/|(test_[^/]*|[^/]*_tests?|tests|conftest)\.py$)")

#: What testing/calls/python/instrument.ts asked of the file that was loaded last.
settings: dict[str, Any] = {}


def path_in_project(file: str) -> str | None:
    root = settings["root"] + "/"
    return file[len(root) :] if file.startswith(root) and "-packages/" not in file else None


@functools.cache
def origin_of_file(file: str) -> str | None:
    """None for a file that only passes calls on, such as one of the standard library's."""
    if path := path_in_project(file):
        return "test" if TEST_FILE.search(path) else "source"
    return "test" if file.startswith("<doctest") else None
