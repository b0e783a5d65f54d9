import { expect, test } from "vitest";
import { project } from "../../../../support/project.js";

const check = (...cases) =>
  `import { expect, test } from "vitest";\nimport { isFree } from "./fee.js";\ntest("fee", () => {\n${cases.join("\n")}\n});\n`;
const FAR = ["expect(isFree(10)).toBe(false);", "expect(isFree(90)).toBe(true);"];
const EDGE = "expect(isFree(50)).toBe(true);";

/** Judges a project whose script starts Vitest from a program of its own, on one file of tests. */
async function judge(tests) {
  const steps = [];
  const repo = project({
    "package.json": JSON.stringify({ type: "module", scripts: { test: "sh check.sh" } }),
    "check.sh": "vitest run fee.test.js\n",
    "fee.js": "export const isFree = () => false;\n",
    ...tests,
  });
  repo.install("vitest").write({ "fee.js": "export const isFree = (total) => total >= 50;\n" });
  const verdict = await repo.judge({
    only: ["tests", "mutation"],
    settings: { gates: { behaviour: "off" } },
    onProgress: ({ doing = "" }) => steps.push(doing),
  });
  const ranScript = steps.some((step) => step.endsWith("without mutants"));
  return { survivors: verdict.of("mutation").map(({ replacement }) => replacement), ranScript };
}

test("mutants that a wrapped runner kills need no run of the script", async () => {
  expect(await judge({ "fee.test.js": check(...FAR, EDGE) })).toEqual({ survivors: [], ranScript: false });
});

test("a test that the script leaves out kills nothing", async () => {
  expect(await judge({ "fee.test.js": check(...FAR), "edge.test.js": check(EDGE) })).toEqual({
    survivors: ["total > 50"],
    ranScript: true,
  });
});
