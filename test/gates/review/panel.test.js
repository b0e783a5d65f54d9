import { expect, test } from "vitest";
import { parseLens, planPasses } from "../../../src/gates/review/lenses.ts";
import { gatherMaterial } from "../../../src/gates/review/material.ts";
import { batchesOf, orderForCycle } from "../../../src/gates/review/rules/batches.ts";
import { Repository } from "../../../src/platform/git/repository.ts";
import { Tree } from "../../../src/platform/git/tree.ts";
import { changedFile } from "../../core/review/support.js";
import { project } from "../../support/project.js";

const added = (path, text = "x = 1\n") => changedFile(path, undefined, text);
const names = (items) => items.map(({ name }) => name);
const plan = (path, { base }, profile, review) =>
  planPasses([added(path)], { base, config: { profile, review: { passes: {}, ...review } } });

async function contextOf(files) {
  const repo = project(files);
  const repository = await Repository.open(repo.root);
  const base = new Tree(repository, repo.git("rev-parse", "HEAD^{tree}").trim());
  return { repository, base, head: base, config: { ignore: [] }, cache: { get() {}, set() {} } };
}

const materialOf = (files, context) =>
  gatherMaterial(batchesOf(files)[0], {
    change: { intent: "", files },
    context: { ...context, waivers: [], earlier: [] },
    warnings: new Set(),
  });

test("the profile and the files decide the passes", async () => {
  const context = await contextOf({ "a.js": "" });
  const passes = async (path, ...settings) => names(await plan(path, context, ...settings));
  const three = ["structure", "design", "adversarial"];
  const deep = ["complexity", "data-structures", "paradigm", "efficiency"];
  expect(await plan("a.js", context, "standard")).toEqual([
    { name: "standard", lenses: [], isGeneral: true },
  ]);
  expect(await passes("a.js", "strict")).toEqual(three);
  expect(await passes("a.js", "standard", { deep: true })).toEqual([...three, ...deep]);
  expect(await passes("pages/a.js", "quick", { deep: true })).toEqual(["quick", ...deep, "flow"]);
});

test("a project's lenses and skills join the single reading, or else their own pass", async () => {
  const context = await contextOf({
    ".proofmark/lenses/money.md": "\uFEFF---\r\nname: money\r\npass: design\r\n---\r\nWhole cents.\r\n",
    ".proofmark/lenses/tone.md": "---\nname: tone\nlane: prose\n---\nBe brief.\n",
    ".forge/skills/review/logs/SKILL.md":
      "---\nname: logs\nallowed-tools: Read\nshadow: true\n---\nNo names.\n",
  });
  const [single] = await plan("a.js", context, "standard");
  const [, design, adversarial] = await plan("a.js", context, "strict");
  expect(names(single.lenses)).toEqual(["logs", "money"]);
  expect(names(design.lenses)).toContain("money");
  expect(names(adversarial.lenses.filter(({ shadow }) => shadow))).toEqual([
    "change-scope",
    "doc-completeness",
    "logs",
  ]);
});

test.each([
  ["---\nname: a\npass: desing\n---\nText.", /at pass/],
  ["---\nname: a\ntrigger: {}\n---\nText.", /never fire/],
  ["---\nname: a\n---\n", /no checklist/],
])("a lens that could not work is refused: %j", (text, message) => {
  expect(() => parseLens("a.md", text)).toThrow(message);
});

test("each of three cycles reads the files in another order", () => {
  expect([1, 2, 3].map((cycle) => orderForCycle(cycle, [..."abc"]).join(""))).toEqual(["abc", "cba", "bca"]);
});

test("callers are listed by place, apart from those of a name that is everywhere", async () => {
  const fee = "export function fee(n) {\n  return n;\n}\nexport function handler() {}\n";
  const context = await contextOf({
    "fee.js": fee,
    "bill.js": `import * as all from "./fee.js";\nall.fee(UNSENT);\n${"handler();\n".repeat(13)}`,
  });
  const material = await materialOf([added("fee.js", fee)], context);
  expect(material).toMatch(/fee: .*bill\.js:2\n/);
  expect(material).not.toMatch(/UNSENT|handler:/);
});
