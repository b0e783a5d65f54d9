import { stripVTControlCharacters } from "node:util";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { startProgress } from "../../src/cli/progress/index.ts";
import { styleFor } from "../../src/cli/terminal.ts";

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubEnv("CI", undefined);
  vi.stubEnv("NO_COLOR", undefined);
  vi.stubEnv("TERM", "xterm");
});

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

const TERMINAL = { isTTY: true, columns: 80, rows: 24 };

/** Starts the progress of a run whose `tests` gate has begun. */
function watch(size = {}) {
  const writes = [];
  const progress = startProgress({ ...size, write: (text) => writes.push(text) });
  progress.onEvent({ kind: "planned", gates: ["syntax", "lint", "tests"] });
  progress.onEvent({ kind: "started", gate: "tests" });
  return {
    ...progress,
    writes,
    step: (doing) => progress.onEvent({ kind: "step", gate: "tests", doing }),
    finish: (gate, ms) => progress.onEvent({ kind: "finished", row: { gate, result: "PASS", ms } }),
    frame: () => stripVTControlCharacters(writes.at(-1)).replace("\r", "").trimEnd().split("\n"),
  };
}

test.each([
  ["a terminal", TERMINAL, {}, true],
  ["a pipe", {}, {}, false],
  ["NO_COLOR", TERMINAL, { NO_COLOR: "1" }, false],
  ["an empty NO_COLOR", TERMINAL, { NO_COLOR: "" }, true],
  ["TERM=dumb", TERMINAL, { TERM: "dumb" }, false],
  ["CI", TERMINAL, { CI: "true" }, false],
  ["CI=false", TERMINAL, { CI: "false" }, true],
])("colour and animation follow %s", (_title, size, env, expected) => {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  const run = watch(size);
  vi.advanceTimersByTime(3000);

  expect(styleFor(size).colour).toBe(expected);
  expect(run.writes.join("").includes("\x1b")).toBe(expected);
});

test.each([
  [60, 60],
  [300, 120],
  [0, 120],
  [undefined, 120],
])("a stream of %s columns is written %i wide", (columns, width) => {
  expect(styleFor({ columns }).width).toBe(width);
});

test.each([
  ["a terminal", TERMINAL, 100],
  ["a pipe", {}, 1500],
])("a quick run prints nothing on %s, then or later", (_title, size, ms) => {
  const run = watch(size);
  vi.advanceTimersByTime(ms);
  run.finish("tests", ms);
  run.stop();
  vi.advanceTimersByTime(5000);
  run.step("late");
  expect(run.writes).toEqual([]);
});

describe("without a terminal", () => {
  test("a slow gate says what it is doing, keeps a heartbeat and says how it ended", () => {
    const run = watch();
    run.step("npm test");
    vi.advanceTimersByTime(25_000);
    run.finish("tests", 25_000);
    expect(run.writes).toEqual([
      "[tests] npm test (2.0s)\n",
      "[tests] npm test (12.0s)\n",
      "[tests] npm test (22.0s)\n",
      "[tests] PASS in 25.0s\n",
    ]);
  });

  test("a flood of steps gives a few harmless lines", () => {
    const run = watch();
    for (let step = 1; step <= 500; step++) {
      run.step(`${step}\n::error::\x1b`);
      vi.advanceTimersByTime(10);
    }
    expect(run.writes).toEqual([
      "[tests] 200 ::error::\\x1b (2.0s)\n",
      "[tests] 400 ::error::\\x1b (4.0s)\n",
    ]);
  });

  test("slow work before the first gate has a heartbeat too", () => {
    const writes = [];
    startProgress({ write: (text) => writes.push(text) });
    vi.advanceTimersByTime(3000);
    expect(writes).toEqual(["[proofmark] reading the change (2.0s)\n"]);
  });
});

describe("on a terminal", () => {
  test("the block shows finished and running gates, and is erased once", () => {
    const run = watch(TERMINAL);
    run.finish("syntax", 12);
    run.step("npm test");
    vi.advanceTimersByTime(2000);
    expect(run.frame()).toEqual(["  ✓ syntax    12ms  ", "  ⠴ tests     2.0s  npm test"]);

    run.writes.length = 0;
    run.stop();
    run.stop();
    expect(run.writes).toEqual(["\r\x1b[2A\x1b[J"]);
  });

  test("the block fits a small window and keeps the running gate", () => {
    const run = watch({ isTTY: true, columns: 20, rows: 2 });
    run.finish("syntax", 12);
    run.step("a step that is much too long to fit");
    vi.advanceTimersByTime(2000);
    expect(run.frame()).toEqual(["  ⠴ tests     2.0s…"]);
  });
});
