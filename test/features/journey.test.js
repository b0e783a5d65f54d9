import path from "node:path";
import { expect, test } from "vitest";
import { advanceFeature, featureStatus, newFeature, verifyStage } from "../../src/index.ts";
import { project, tempDir } from "../support/project.js";

const PACKAGE = { "package.json": JSON.stringify({ type: "module", scripts: { test: "node --test" } }) };
const HANDOVER = "specs/post/.verification/handover.json";
const item = (id, title, ...acceptanceCriteria) => ({
  ...{ id, type: "feature", priority: 1, title, description: "", acceptanceCriteria, status: "pending" },
});
const documents = (dir, items) => [
  { [`${dir}/PRD.md`]: "- REQ-POST-01: Post is free from 50.\n- REQ-POST-02: A label names the town.\n" },
  { [`${dir}/tech-spec.md`]: "Each function is a module of its own.\n" },
  {
    [`${dir}/01-post.md`]: "fee.js meets REQ-POST-01, and label.js REQ-POST-02.\n",
    [`${dir}/TRACEABILITY.md`]: "| REQ-POST-01 | 01-post.md |\n| REQ-POST-02 | 01-post.md |\n",
  },
  { [`${dir}/backlog.json`]: JSON.stringify({ project: "post", description: "", items }) },
];
const testsOf = (name, cases) =>
  `import assert from "node:assert";\nimport test from "node:test";\nimport { ${name} } from "./${name}.js";\n` +
  Object.entries(cases)
    .map(
      ([title, [given, wanted]]) => `test("${title}", () => assert.equal(${name}(${given}), ${wanted}));\n`,
    )
    .join("");
const FEE = "export function fee(total) {\n  return total >= 50 ? 0 : 5;\n}\n";
const LABEL = {
  "label.js": "export const label = (town) => town.toUpperCase();\n",
  "label.test.js": testsOf("label", { shouts: ['"Ely"', '"ELY"'] }),
};

test("an agent takes two items from new to delivery on next alone, and a later break undoes that", async () => {
  const repo = project(PACKAGE);
  const cli = (args, input) => {
    const { code, stdout, stderr } = repo.cli(args, { input });
    expect(code, stdout + stderr).toBe(0);
    return stdout;
  };
  const next = (files = {}) => advanceFeature({ cwd: repo.write(files).root, feature: "post" });
  cli(["feature", "new", "post"]);
  expect(cli(["feature", "next", "post"])).toMatch(/new branch forge\/post.*specs\/post\/PRD.md/s);
  expect((await next({ "specs/post/PRD.md": "Make post nice." })).brief).toContain(
    "no numbered requirements",
  );
  const items = [
    item("001", "Add fee", "Large orders are free (REQ-POST-01)", "Small orders cost 5 (REQ-POST-01)"),
    item("002", "Add label", "The town is in capitals (REQ-POST-02)"),
  ];
  const stages = [];
  for (const files of documents("specs/post", items)) stages.push((await next(files)).stage);
  expect(stages).toEqual(["tech", "specs", "backlog", "loop"]);

  const handover = {
    files: ["fee.js", "fee.test.js"],
    tests: { 2: ["small"] },
    lessons: "Prices are whole.",
  };
  const weak = testsOf("fee", { "large orders are free": [100, 0] });
  const built = { "fee.js": FEE, "fee.test.js": weak, [HANDOVER]: JSON.stringify(handover) };
  await expect(next({ ...built, "mine.txt": "Mine\n" })).rejects.toThrow("no claim to mine.txt");
  expect((await next({ "mine.txt": null })).brief).toMatch(/No passing test is named "small".*fee.js:2/s);
  const strong = testsOf("fee", { "large orders are free": [50, 0], small: [49, 5] });
  const { brief, tasks } = await next({ "fee.test.js": strong });
  expect(brief).toMatch(/Item 001 passed.*Build item 002.*Prices are whole/s);

  repo.write(LABEL);
  cli(["task", "submit", tasks[0].id], JSON.stringify({ files: Object.keys(LABEL) }));
  expect((await next()).stage).toBe("docs");
  expect(await next({ "docs/architecture/post/README.md": "Post is free from 50.\n" })).toMatchObject({
    action: "done",
    brief: expect.stringContaining("post is done. 2 of 2 requirements delivered"),
  });
  expect([repo.git("rev-list", "--count", "main.."), repo.git("status", "--porcelain")]).toEqual(["8", ""]);
  expect(repo.git("log", "--format=", "--name-only", "--grep=post/001")).toMatch(
    /evidence.json\n.*progress.md/,
  );
  const page = path.join(tempDir(), "post.html");
  expect(cli(["feature", "status", "post", "--output", page])).toMatch(
    /^001.2 +failed +passes +fee.test.js: small .*^001 +done +(\d) of \1, \1 by its tests/ms,
  );
  expect(repo.read(path.relative(repo.root, page))).toMatch(/Delivered.*<td>fee.test.js: small<\/td>/s);

  repo.write({ "fee.js": FEE.replace("5;", "6;"), "label.js": null, "label.test.js": null }).commit();
  const { status, findings } = await verifyStage({ cwd: repo.root, feature: "post", stage: "impl" });
  expect([status, ...findings.map(({ issue }) => issue)]).toEqual([
    "fail",
    expect.stringMatching(/"small".*fails now/),
    expect.stringContaining("edited later"),
    expect.stringMatching(/"shouts".*is gone/),
  ]);
});

test("an item that was finished before evidence was kept stays finished, and shows its commit's tests", async () => {
  const done = { ...item("001", "Add label", "It shouts (REQ-POST-02)", "It is short"), status: "done" };
  const repo = project({ ...PACKAGE, ...Object.assign(...documents("specs/post", [done])) });
  await repo
    .write({ ...LABEL, "specs/post/.pipeline-state.json": '{"stages": {}}' })
    .judge({ profile: "quick" });
  repo.commit("Add label\n\nBacklog-Item: post/001");
  const { items, requirements } = await featureStatus({ cwd: repo.root, feature: "post" });
  expect(items).toMatchObject([
    { status: "done", otherTests: [{ name: "shouts", failedBefore: true, now: "passes" }] },
  ]);
  expect(items[0].broken.filter(({ link }) => link === "evidence")).toMatchObject([
    { isExcused: true },
    { isExcused: true },
  ]);
  expect(requirements[1].missing).not.toBeNull();
});

test("an epic hands on to its member, whose stages are committed under the hooks", async () => {
  const repo = project({ "proofmark.yaml": "builder: { provider: command, command: 'true' }\n" });
  const cwd = repo.root;
  for (const words of ["hooks install", "feature epic new shop"])
    expect(repo.cli(words.split(" ")).code).toBe(0);
  await newFeature({ cwd, epic: "shop", name: "post" });
  repo.write({ "specs/shop/EPIC.md": "The one member is post.\n" });
  expect((await verifyStage({ cwd, feature: "shop", stage: "epic" })).status).toBe("pass");
  repo.write(Object.assign(...documents("specs/shop/post", [item("001", "Add it", "REQ-POST-01..02 hold")])));
  expect(await advanceFeature({ cwd, feature: "shop" })).toMatchObject({
    command: "proofmark feature loop post --epic shop",
    taken: { length: 5 },
  });
  expect([repo.git("branch", "--show-current"), repo.git("status", "--porcelain")]).toEqual([
    "forge/shop",
    "",
  ]);
});
