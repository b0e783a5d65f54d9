import { expect, test } from "vitest";
import { parseLens, selectLenses } from "../../../src/gates/review/lenses.ts";
import { gatherMaterial } from "../../../src/gates/review/material.ts";
import { reviewPrompt } from "../../../src/gates/review/prompts.ts";
import { batchesOf, orderForCycle } from "../../../src/gates/review/rules/batches.ts";
import { Repository } from "../../../src/platform/git/repository.ts";
import { Tree } from "../../../src/platform/git/tree.ts";
import { changedFile } from "../../core/review/support.js";
import { project } from "../../support/project.js";

const added = (path, text = "x = 1\n") => changedFile(path, undefined, text);
const names = (items) => items.map(({ name }) => name);
const standard = { profile: "standard", deep: false };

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
  const passes = async (path, options) => names((await selectLenses([added(path)], options, context)).passes);
  const deep = ["quick", "complexity", "data-structures", "paradigm", "efficiency"];
  expect(await passes("a.js", standard)).toEqual(["structure", "design", "adversarial"]);
  expect(await passes("a.js", { profile: "quick", deep: true })).toEqual(deep);
  expect(await passes("pages/a.js", { profile: "quick", deep: true })).toEqual([...deep, "flow"]);
});

test("a project's lenses and skills join the panel, and advisory ones stay out of the passes", async () => {
  const context = await contextOf({
    ".proofmark/lenses/money.md": "\uFEFF---\r\nname: money\r\npass: design\r\n---\r\nWhole cents.\r\n",
    ".forge/skills/review/logs/SKILL.md":
      "---\nname: logs\nallowed-tools: Read\nshadow: true\n---\nNo names.\n",
  });
  const { passes, prose, shadow } = await selectLenses([added("a.js")], standard, context);
  expect(names(passes[1].lenses)).toContain("money");
  expect([names(prose), names(shadow)]).toEqual([["prose"], ["change-scope", "doc-completeness", "logs"]]);
  expect(
    passes.flatMap(({ lenses }) => lenses).filter((lens) => lens.shadow || lens.lane === "prose"),
  ).toEqual([]);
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

test("callers, callees and tests are listed by place, and not pasted", async () => {
  const fee = 'import { round } from "./round.js";\nexport function fee(n) {\n  return round(n);\n}\n';
  const context = await contextOf({
    "fee.js": fee,
    "round.js": "\nexport function round(n) { return UNSENT; }\n",
    "bill.js": 'import { fee } from "./fee.js";\nfee(UNSENT);\n',
    "bill.test.js": 'import "./bill.js";\n',
  });
  const material = await materialOf([added("fee.js", fee)], context);
  expect(material).toMatch(/bill\.js:2 fee[\s\S]*round\.js:2 round[\s\S]*bill\.test\.js/);
  expect(material).not.toContain("UNSENT");
});

test("the three passes share 70% of their prompts, on 200 short lines that trigger every lens", async () => {
  const context = await contextOf({ "a.js": "" });
  const files = [added("migrations/auth.py", `import json\n${"x = 1\n".repeat(199)}`)];
  const material = await materialOf(files, context);
  const { passes } = await selectLenses(files, standard, context);
  const prompts = passes.map(({ lenses }) => reviewPrompt(material, lenses, []));
  const shared = prompts[0].split("").findIndex((unit, at) => prompts.some((prompt) => prompt[at] !== unit));
  for (const prompt of prompts) expect(shared / prompt.length).toBeGreaterThanOrEqual(0.7);
});
