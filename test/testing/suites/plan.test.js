import { expect, test } from "vitest";
import { doesNothing } from "../../../src/testing/suites/commands.ts";
import { planRun } from "../../../src/testing/suites/rewrite-script.ts";

const suiteOf = (script, scripts) => ({ script: "npm run test", scripts: { test: script, ...scripts } });

function planned(script, selection = {}, scripts = {}) {
  const plan = planRun(suiteOf(script, scripts), "/tmp/run", selection);
  const copies = [...plan.files].filter(([file]) => file.endsWith(".sh")).map(([, text]) => text);
  return { runners: plan.steps.map(({ runner }) => runner.name), text: [plan.script, ...copies].join("\n") };
}

test.each([
  ["nyc tape 'test/**/*.js' | tap-spec", ["tape"], "-preload.cjs 'test/**/*.js' >/tmp/run/step-0.report ||"],
  ["node --test test/*.test.js", ["node:test"], "=stdout --test test/*.test.js"],
  [
    "cross-env X=1 jest --watchAll",
    ["jest"],
    "cross-env X=1 /bin/sh /tmp/run/1-launch.sh jest --watchAll=false --json",
  ],
  ["node --expose-gc node_modules/jest/bin/jest.js", ["jest"], "jest.js --watchAll=false"],
  ["tsc && mocha -R dot", ["mocha"], "code=0; mocha --reporter /tmp/run/"],
  ["vitest watch", ["vitest"], "vitest --run"],
  ["uv run python -m pytest -q", ["pytest"], "-m pytest -q --junitxml="],
  ["npm run lint && npm run unit -- --ci", ["jest"], "jest --ci --watchAll=false"],
  ["run-s lint unit && mocha", ["jest", "mocha"], "eslint --env mocha ."],
  ["npm-run-all -p l*t un*", ["jest"], "eslint --env mocha ."],
  ["yarn unit", ["jest"], "npm_lifecycle_event=unit"],
])("%s gains a report", (script, runners, fragment) => {
  const plan = planned(script, {}, { lint: "eslint --env mocha .", unit: "jest" });
  expect(plan).toEqual({ runners, text: expect.stringContaining(fragment) });
});

test.each([
  "uvu",
  "run-s nothing:*",
  "node test/tape.js",
  "npm test",
  "pnpm -r exec jest",
  "npm run unit --workspace app",
  "cd app && npm run unit",
  "echo 'unclosed",
])("%s is left to the package manager", (script) => {
  expect(planned(script, {}, { unit: "jest" })).toEqual({ runners: [], text: "npm run test" });
});

test.each([
  [
    "vitest run src --config v.js",
    "vitest '/w/a b.js' --config v.js --run",
    "--bail=1 '--testNamePattern=adds \\(1\\)'",
  ],
  [
    "jest src -t old",
    "jest --watchAll=false",
    "--bail '--testNamePattern=adds \\(1\\)' --runTestsByPath '/w/a b.js'",
  ],
  ["mocha -r setup.js test", "mocha -r setup.js --reporter", "--bail '--grep=(adds \\(1\\))' '/w/a b.js'"],
])("%s can run chosen tests, to the first failure", (script, start, end) => {
  const { text } = planned(script, { files: ["/w/a b.js"], names: ["sums > adds (1)"], bail: true });
  expect(text).toContain(start);
  expect(text).toContain(end);
});

test.each([
  ["echo skipped && exit 0", true],
  ["npm run unit", true],
  ["echo start && node test.js", false],
])("whether %s plainly does nothing: %s", (script, expected) => {
  expect(doesNothing(suiteOf(script, { unit: "true" }))).toBe(expected);
});
