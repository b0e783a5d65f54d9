"""Translates between changed lines and mutmut's names. Its arguments are "patterns" or "results", and the lines."""

import ast
import json
import sys
from itertools import zip_longest
from pathlib import Path

#: The exit codes that mutmut takes for "survived" and "no tests".
LIVING = (0, 5, 33)


def functions_in(text):
    """Each function and method, with the name of its class."""
    for top in ast.parse(text).body:
        owner, members = (top.name, top.body) if isinstance(top, ast.ClassDef) else (None, [top])
        yield from (
            (owner, node) for node in members if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))
        )


def changed_functions(file, lines):
    """By the names that mutmut gives them."""
    return {
        f"x\u01c1{owner}\u01c1{node.name}" if owner else f"x_{node.name}": node
        for owner, node in functions_in(Path(file).read_text())
        if any(node.lineno <= line <= node.end_lineno for line in lines)
    }


def patterns(file, lines):
    module = file.removesuffix(".py").removesuffix("/__init__").removeprefix("src/").replace("/", ".")
    return [f"{module}.{name}__mutmut_*" for name in changed_functions(file, lines)]


def results(file, lines):
    """Each mutant is a copy of its function, so it lies where that first differs from the original."""
    meta = Path("mutants", f"{file}.meta")
    if not meta.exists():
        return
    text = Path("mutants", file).read_text()
    rows = text.splitlines()
    copies = {
        node.name: [row.replace(node.name, "") for row in rows[node.lineno - 1 : node.end_lineno]]
        for _, node in functions_in(text)
    }
    originals = changed_functions(file, lines)
    for key, code in json.loads(meta.read_text())["exit_code_by_key"].items():
        if code is None:
            continue
        mutant = key.rpartition(".")[2]
        name = mutant.partition("__mutmut_")[0]
        pairs = zip_longest(copies[f"{name}__mutmut_orig"], copies[mutant])
        offset = next((at for at, (old, new) in enumerate(pairs) if old != new), 0)
        yield {"place": f"{file}:{originals[name].lineno + offset}", "lives": code in LIVING}


read = {"patterns": patterns, "results": results}[sys.argv[1]]
print(json.dumps([each for file, lines in json.loads(sys.argv[2]) for each in read(file, lines)]))
