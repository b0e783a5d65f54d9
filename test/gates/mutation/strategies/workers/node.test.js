import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test, vi } from "vitest";
import { applyMutant } from "../../../../../src/core/mutation/mutant.ts";
import { runInWarmWorkers } from "../../../../../src/gates/mutation/strategies/workers/node/index.ts";
import {
  runnerCommand,
  whyRunnerCallIsNotEnough,
} from "../../../../../src/gates/mutation/strategies/workers/node/launcher.ts";
import { run } from "../../../../../src/platform/process/run.ts";
import { which } from "../../../../../src/platform/process/which.ts";
import { Project, tempDir } from "../../../../support/project.js";
import { testWith } from "../../../../support/tools.js";
import { batchOf } from "./batch.js";

const SOURCE = `
const LIMIT = 2 + 3;
let cached;
const lib = {
  limit: () => LIMIT,
  memo: () => (cached ??= 6 * 7),
  sum(n) { let total = 0; for (let i = 0; i < n; i++) total += i; return total; },
  tidy() { process.mess = true; Reflect.deleteProperty(process, "mess"); },
  isAdult: (age) => age >= 18,
  unused: () => 1 + 1,
};
`;

/** The leak comes just before a survivor, which it would make look killed. */
const EDITS = [
  ["2 + 3", "2 - 3", "failure"],
  ["6 * 7", "6 / 7", "failure"],
  ["i++", "i--", "hang"],
  ['Reflect.deleteProperty(process, "mess")', "0", "failure"],
  ["age >= 18", "age > 18", "survived"],
  ["1 + 1", "1 - 1", "uncovered"],
];

const CHECKS = {
  a: ["!process.mess", "lib.memo() > 0", "lib.limit() !== 0", "lib.isAdult(30)", "lib.sum(3) === 3"],
  b: ["lib.memo() === 42", "lib.limit() === 5", "!(lib.tidy(), process.mess)"],
};

const STYLES = {
  "node:test": { imports: { test: "node:test" }, check: (code) => `test('${code}', () => assert(${code}));` },
  tape: {
    imports: { test: "tape" },
    check: (code) => `test('${code}', (t) => { t.ok(${code}); t.end(); });`,
  },
  mocha: { imports: {}, check: (code) => `it('${code}', () => assert(${code}));` },
};

function sample(runner, type, checks = CHECKS) {
  const { imports, check } = STYLES[runner];
  const head = Object.entries({ ...imports, assert: "node:assert", lib: "../lib.js" }).map(([name, from]) =>
    type === "module" ? `import ${name} from "${from}";` : `const ${name} = require("${from}");`,
  );
  const made = new Project(fs.realpathSync(tempDir())).write({
    "package.json": JSON.stringify({ type }),
    "lib.js": `${SOURCE}${type === "module" ? "export default" : "module.exports ="} lib;\n`,
  });
  for (const [name, codes] of Object.entries(checks)) {
    made.write({ [`test/${name}.js`]: [...head, ...codes.map(check)].join("\n") });
  }
  if (runner === "tape") made.link("node_modules/tape", path.join(fs.realpathSync(which("tape")), "../.."));
  return made;
}

const MUTANTS = EDITS.map(([original, replacement], index) => {
  const start = SOURCE.indexOf(original);
  const end = start + original.length;
  return { id: index + 1, file: "lib.js", line: 1, start, end, site: "expression", original, replacement };
});

async function tryFast(made, runner, script, { progress = () => {}, onLaunch } = {}) {
  const { results, fallbackReasons } = await runInWarmWorkers(
    await batchOf({
      progress,
      suite: { dir: ".", script, scripts: {}, env: {} },
      workspace: {
        root: made.root,
        scratch: tempDir(),
        run(command, { env, timeoutMs }) {
          onLaunch?.();
          return run(command, { cwd: made.root, env: { ...process.env, ...env }, timeoutMs });
        },
      },
      lines: [MUTANTS],
      exhaustive: true,
      texts: new Map([["lib.js", made.read("lib.js")]]),
    }),
    runner,
  );
  return { fallbackReasons, results: MUTANTS.map(({ id }) => results.get(id)?.how ?? results.get(id)?.kind) };
}

const RESULTS = EDITS.map(([, , result]) => result);

for (const [runner, type, script, needs] of [
  ["node:test", "commonjs", "node --test test/*.js", []],
  ["node:test", "module", "node --test", []],
  ["tape", "commonjs", "tape 'test/*.js'", ["tape"]],
  ["tape", "module", "tape test/*.js", ["tape"]],
  ["mocha", "commonjs", "mocha --check-leaks", ["mocha"]],
  ["mocha", "module", "mocha --node-option no-warnings", ["mocha"]],
]) {
  testWith(...needs)(
    `"${script}" (${type}) decides a leak, a loop, a memo and a load-time mutant`,
    async () => {
      const [progress, onLaunch] = [vi.fn(), vi.fn()];
      expect(await tryFast(sample(runner, type), runner, script, { progress, onLaunch })).toEqual({
        results: RESULTS,
        fallbackReasons: [],
      });
      expect(onLaunch.mock.calls.length, "processes started").toBeLessThan(MUTANTS.length);
      expect(progress).toHaveBeenNthCalledWith(1, "breaking lines (0 of 6 mutants decided)");
      expect(progress).toHaveBeenLastCalledWith("breaking lines (6 of 6 mutants decided)");
    },
  );
}

test("editing the file and running the tests gives those same results", () => {
  const made = sample("node:test", "commonjs");
  const text = made.read("lib.js");
  const fails = (mutant) => {
    made.write({ "lib.js": applyMutant(text, mutant) });
    // The endless loop is the one run that is not left to finish.
    const timeout = RESULTS[mutant.id - 1] === "hang" ? 1000 : undefined;
    const options = { cwd: made.root, timeout, killSignal: "SIGKILL" };
    return ["a", "b"].some((name) => spawnSync(process.execPath, [`test/${name}.js`], options).status !== 0);
  };

  expect(MUTANTS.map(fails)).toEqual(RESULTS.map((result) => result === "failure" || result === "hang"));
});

test("a file that fails unmutated kills nothing, and nothing is said to survive", async () => {
  const made = sample("node:test", "commonjs", { a: ["lib.limit() === 5"], b: ["lib.memo() === 0"] });
  const { results, fallbackReasons } = await tryFast(made, "node:test", "node --test test/*.js");

  expect(results).toEqual(["failure", ...Array(5).fill(undefined)]);
  expect(fallbackReasons).toEqual(["test/b.js fails in a worker with no mutant on"]);
});

testWith("mocha")("a failure that leaves a timer running is a failure, and no hang", async () => {
  const made = sample("mocha", "commonjs", { a: ["lib.limit() === 5 || !setInterval(() => {}, 1000)"] });
  expect((await tryFast(made, "mocha", "mocha")).results[0]).toBe("failure");
});

test("what one file adds to a prototype does not kill a mutant in another", async () => {
  const made = sample("node:test", "commonjs", {
    a: ["(lib.isAdult(18) || (Array.prototype.extra = 1), true)"],
    b: ["!(lib.isAdult(30) && !lib.isAdult(18) && [].extra)", "new Promise((go) => setTimeout(go, 300))"],
  });
  const { results } = await tryFast(made, "node:test", "node --test test/*.js");

  expect(results[4]).toBe("survived");
});

test("code that only a child process reaches is not called uncovered", async () => {
  const child = `require("child_process").execFileSync(process.execPath, ["-p", "require(process.cwd() + \`/lib\`).unused()"]) == 2`;
  const made = sample("node:test", "commonjs", { a: [child] });
  const { results } = await tryFast(made, "node:test", "node --test test/*.js");

  expect(results.slice(-2)).toEqual(["uncovered", undefined]);
});

test.each([
  ["eslint . && TZ=UTC nyc --all mocha -r x", {}, "TZ=UTC mocha -r x"],
  [
    "A=1 npm run unit",
    { unit: "tape t.js | tap-spec" },
    "A=1 /bin/sh -c 'export npm_lifecycle_event=unit; tape t.js'",
  ],
])("takes the runner's call out of %s", (script, scripts, command) => {
  expect(whyRunnerCallIsNotEnough({ script, scripts })).toBeUndefined();
  expect(runnerCommand({ script, scripts })).toBe(command);
});

test("stands aside for a script that builds first", () => {
  const suite = { script: "npm test", scripts: { pretest: "tsc -p .", test: "mocha dist" } };
  expect(whyRunnerCallIsNotEnough(suite)).toBe('the test script also runs "tsc -p ."');
});
