import { expect, test } from "vitest";
import { describeBreak, describeResults } from "../../../src/gates/mutation/findings.ts";
import { MutantQueue } from "../../../src/gates/mutation/mutant-queue.ts";
import { mutantsOf } from "../../../src/languages/mutants/index.ts";
import { parseText } from "../../../src/languages/parse.ts";

test.each([
  ["ok", "(false && ok)", "`ok` becomes `false`"],
  ["a || b", "(true || (a || b))", "`a || b` becomes `true`"],
  ["save(x)", "if false { save(x) }", "`save(x)` is removed"],
  ["ok", "(true && ok)", "`ok` becomes `(true && ok)`"],
])("%s turned into %s is told by its effect", (original, replacement, told) => {
  expect(describeBreak({ operator: "force-condition", original, replacement })).toBe(told);
});

test.each([
  ["survived", ["P2", "P3", "P2"]],
  ["killed", ["P2", "P2"]],
])("where the removal of a statement with a callback is %s, the findings are %j", (kind, severities) => {
  const text = "on(() => {\n  stop();\n});\nstart();\n";
  const mutants = ["on(() => {\n  stop();\n});", "stop();", "start();"].map((original, index) => {
    const start = text.indexOf(original);
    const line = text.slice(0, start).split("\n").length;
    const place = { file: "a.js", line, start, end: start + original.length };
    return { ...place, id: index + 1, original, replacement: "", operator: "drop-call" };
  });
  const queue = new MutantQueue(mutants, false);
  for (const mutant of mutants) queue.record(mutant, { kind: mutant.id === 1 ? kind : "survived" });
  const { findings } = describeResults(queue, new Map([["a.js", text]]));
  expect(findings.map(({ severity }) => severity)).toEqual(severities);
});

test("a branch that no test takes is one warning, and the code after it has its own", () => {
  const text = "function fee(kg) {\n  if (kg < 0) {\n    refuse(kg);\n  }\n  charge(kg);\n}\n";
  const all = mutantsOf(parseText("a.js", text), "a.js", new Set([2, 3, 5]));
  const mutants = all
    .filter(({ replacement, operator }) => replacement === "false" || operator === "drop-call")
    .map((mutant, index) => ({ ...mutant, id: index + 1 }));
  const queue = new MutantQueue(mutants, false);
  for (const mutant of mutants) queue.record(mutant, { kind: "survived" });
  const { findings } = describeResults(queue, new Map([["a.js", text]]));
  expect(findings.map(({ line, severity }) => `${line} ${severity}`)).toEqual(["2 P2", "3 P3", "5 P2"]);
});
