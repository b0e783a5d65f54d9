import { expect, test } from "vitest";
import { checkEquality } from "../../../src/gates/integrity/source/equality.ts";
import { checked } from "./in-memory.js";

test.each([
  ["Total", "True", ["always-equal"]],
  ["Total", "self.cents == other.cents", []],
  ["Total(int)", "isinstance(other, (int, float))", ["always-equal"]],
  ["Total(int)", "isinstance(other, int) and int(self) == other", []],
  ["IsInt", "isinstance(other, int)", []],
  ["Missing(Marker)", "isinstance(other, Marker)", []],
  ["AnyValue", "True", []],
])("a class %s whose __eq__ gives %s has the findings %j", async (name, answer, rules) => {
  const code = `class ${name}:\n    def __eq__(self, other):\n        return ${answer}\n`;
  const { findings } = await checked(checkEquality, {}, { "shop/total.py": code });
  expect(findings.map(({ rule }) => rule)).toEqual(rules);
});
