import fs from "node:fs";
import path from "node:path";
import { expect, vi } from "vitest";
import { applyMutant } from "../../../../../src/core/mutation/mutant.ts";
import { pytestStrategy } from "../../../../../src/gates/mutation/strategies/workers/pytest.ts";
import { project } from "../../../../support/project.js";
import { testWith } from "../../../../support/tools.js";
import { lease } from "../../../../workspace/lease.js";

const test = testWith("pytest");

const SHOP = `"""Prices 🛒."""
from __future__ import annotations
import functools

LIMIT = 10

@functools.lru_cache
def rate():
    return 2 * 3

def count(n):
    while n > 0:
        n -= 1
    return n

def half(n):
    """
    >>> half(4)
    2
    """
    return n // 2

class Cart:
    def fits(self, n):
        if n < 0:
            return "🛒" and None
        return n <= LIMIT
`;

const TESTS = `import pytest, shop

@pytest.fixture(scope="module")
def cart(): return shop.Cart().fits(3)

def test_warms_the_cache(cart): shop.rate()
def test_rate(): assert shop.rate() == 6
def test_count(): assert shop.count(2) == 0
def test_fits(cart): assert cart
`;

/** Tries `[original, replacement]` edits of shop.py. Each list in `lines` is one line's. */
function attempt(files, lines, { script = "pytest", killers = [], then = () => {} } = {}) {
  const text = files["shop.py"].replace(/^\uFEFF/, "");
  let id = 0;
  const mutants = lines.map((line) =>
    line.map(([original, replacement]) => {
      const start = text.indexOf(original);
      return { id: ++id, file: "shop.py", start, end: start + original.length, replacement };
    }),
  );
  return lease(project(files), async (workspace) => {
    const progress = vi.fn();
    const { results, fallbackReasons } = await pytestStrategy.run({
      context: { progress },
      change: { files: [] },
      order: { killersNear: () => killers, record: () => {} },
      workspace,
      suite: { dir: ".", script, env: {} },
      lines: mutants,
      texts: new Map([["shop.py", text]]),
      exhaustive: false,
      controlRuns: 1,
      deadline: performance.now() + 100_000,
    });
    expect(fs.readFileSync(path.join(workspace.root, "shop.py"), "utf8")).toBe(files["shop.py"]);
    if (results.size > 0) expect(progress.mock.lastCall[0]).toContain(`(${results.size} of `);
    await then(workspace, mutants.flat(), results);
    const told = mutants.flat().map((mutant) => results.get(mutant.id));
    return { results: told.map((result) => result?.how ?? result?.kind), fallbackReasons };
  });
}

test("agrees with editing the file and running pytest", async () => {
  const script = "pytest --doctest-modules";
  const cases = [
    ["LIMIT = 10", "LIMIT = 0", "failure"],
    ["2 * 3", "2 + 3", "failure"],
    ["n -= 1", "pass", "hang"],
    ["n // 2", "n * 2", "failure"],
    ["n < 0", "n <= 0", "survived"],
    ["None", "1", "uncovered"],
    ["n <= LIMIT", "n > LIMIT", "failure"],
    ["n > 0", "n >", "invalid"],
  ];
  const then = async (workspace, mutants, results) => {
    for (const mutant of mutants.filter(({ id }) => results.get(id)?.how !== "hang")) {
      fs.writeFileSync(path.join(workspace.root, "shop.py"), applyMutant(SHOP, mutant));
      const { code } = await workspace.run(script, { timeoutMs: 60_000 });
      expect(code === 0).toBe(["survived", "uncovered"].includes(results.get(mutant.id)?.kind));
    }
  };
  const lines = cases.map((edit) => [edit]);
  const result = await attempt({ "shop.py": SHOP, "test_shop.py": TESTS }, lines, { script, then });
  expect(result).toEqual({ results: cases.map(([, , result]) => result), fallbackReasons: [] });
});

const DOUBLE = "def double(n):\n    return n * 2\n";
const EDITS = [
  [
    ["n * 2", "n * 3"],
    ["n * 2", "n + 2"],
    ["n * 2", "n"],
  ],
];
const CHECK = "def test_double(): assert shop.double(2) == 4\n";

test("a line stops at its first survivor, in a file with a BOM and CRLF, under the script's PYTHONPATH", async () => {
  const files = {
    "shop.py": `\uFEFF${DOUBLE.replaceAll("\n", "\r\n")}`,
    "t/test_shop.py": `import shop\n${CHECK}`,
  };
  const { results } = await attempt(files, EDITS, { script: "PYTHONPATH=. pytest t" });
  expect(results).toEqual(["failure", "survived", undefined]);
});

test("a test that needs an earlier one kills nothing by running alone", async () => {
  const tests = `import shop
seen = []
def test_first(): seen.append(1)
def test_second(): assert seen and shop.double(2) == 4
`;
  const { results } = await attempt({ "shop.py": DOUBLE, "test_shop.py": tests }, EDITS);
  expect(results).toEqual(["failure", "survived", undefined]);
});

test("mutants that the likely tests kill need no run of the others, even if they act on import", async () => {
  const files = {
    "shop.py": `BY = 2\n${DOUBLE.replace("2", "BY")}`,
    "test_shop.py": `import shop\n${CHECK}def test_other(): open("ran", "w"); assert shop.double(3) == 6\n`,
  };
  const killers = [{ file: "test_shop.py", name: "test_double" }];
  const ran = [];
  const then = ({ root }) => ran.push(fs.existsSync(path.join(root, "ran")));
  const results = async (lines) => (await attempt(files, lines, { killers, then })).results;
  expect(await results([[["BY = 2", "BY = 3"]], [["n * BY", "n"]]])).toEqual(["failure", "failure"]);
  expect(await results([["n + BY", "n + n"].map((code) => ["n * BY", code])])).toEqual([
    "failure",
    "survived",
  ]);
  expect(ran).toEqual([false, true]);
});

test("a mutant that hangs on import is killed, and one that only renames a likely test's case is not", async () => {
  const files = {
    "shop.py": "SIZES = [1]\nwhile False: pass\n",
    "test_shop.py": `import pytest, shop
@pytest.mark.parametrize("size", shop.SIZES)
def test_size(size): assert size
def test_other(): pass
`,
  };
  const killers = [{ file: "test_shop.py", name: "test_size" }];
  const { results } = await attempt(files, [[["[1]", "[2]"]], [["False", "True"]]], { killers });
  expect(results).toEqual(["survived", "hang"]);
});

test("a thread that importing starts still serves the tests", async () => {
  const tests = `import shop, concurrent.futures
pool = concurrent.futures.ThreadPoolExecutor(1)
pool.submit(int).result()
def test_double(): assert pool.submit(shop.double, 2).result() == 4
`;
  const { results } = await attempt({ "shop.py": DOUBLE, "test_shop.py": tests }, EDITS);
  expect(results).toEqual(["failure", "survived", undefined]);
});

test("a flaky test kills nothing, though it fails twice in a row", async () => {
  const tests = `import os, shop
def test_double():
    with open("runs", "a") as runs: runs.write("x")
    assert shop.double(2) and os.path.getsize("runs") not in (2, 3)
`;
  const { results } = await attempt({ "shop.py": DOUBLE, "test_shop.py": tests }, EDITS);
  expect(results).toEqual(["survived", undefined, undefined]);
});

test("a mutant of a file that a child process also runs survives only on disk", async () => {
  const tests = `import shop, subprocess, sys
${CHECK}
def test_child(): subprocess.run([sys.executable, "-c", "import shop; assert shop.double(3) == 6"], check=True)
`;
  const { results, fallbackReasons } = await attempt({ "shop.py": DOUBLE, "test_shop.py": tests }, EDITS);
  expect(results).toEqual(["failure", undefined, undefined]);
  expect(fallbackReasons).toEqual([expect.stringContaining("child process")]);
  const alike = await attempt({ "shop.py": DOUBLE, "test_shop.py": tests }, [[["n * 2", "n + n"]]]);
  expect(alike).toEqual({ results: ["survived"], fallbackReasons: [] });
});

test("a red suite, or a script with a build step, decides nothing", async () => {
  const files = { "shop.py": DOUBLE, "test_shop.py": `import shop\n${CHECK}def test_red(): assert False\n` };
  const results = [undefined, undefined, undefined];
  expect(await attempt(files, EDITS)).toEqual({
    results,
    fallbackReasons: ["test_shop.py::test_red fails with no mutant"],
  });
  expect(await attempt(files, EDITS, { script: "make && pytest" })).toEqual({
    results,
    fallbackReasons: ['"make && pytest" does more than call pytest'],
  });
});
