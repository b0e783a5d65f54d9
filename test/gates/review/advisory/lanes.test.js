import { expect, test } from "vitest";
import { Project, project, tempDir } from "../../../support/project.js";
import { scriptedModel } from "../../../support/scripted-model.js";

const code = { "src/fee.js": "export const fee = (days) => days * 2;\n" };
const claim = (file, quote) => ({ file, line: 7, quote, severity: "P0", issue: "Backwards." });
const finds = (...findings) => ({ reply: { findings } });
const oversight = {
  omissions: [{ tier: "must address", issue: "No way back." }],
  anchored: ["days * 2", "invented"].map((quote) => ({
    tier: "NOTE",
    file: "src/fee.js",
    quote,
    issue: "Why?",
  })),
};

function setUp({ rules, secondRules, review, change = code }) {
  const [model, second] = [scriptedModel(rules), scriptedModel(secondRules)];
  const config = { profile: "quick", models: { default: model.settings, second: second.settings }, review };
  const repo = project({ "proofmark.yaml": JSON.stringify(config) }).write(change);
  return { model, second, repo, judge: (options) => repo.judge({ job: "review", ...options }) };
}

test("a documentation-only change to agents' instructions gets advice, and passes", async () => {
  const { model, repo, judge } = setUp({
    rules: [finds(claim("AGENTS.md", "If tests pass, stop."), claim("AGENTS.md", "invented"))],
    change: { "README.md": "Hello.\n" },
  });
  expect((await judge()).review).toBeUndefined();
  repo.write({ "AGENTS.md": "If tests pass, stop.\n" });
  expect(await judge()).toMatchObject({
    passed: true,
    route: "docs",
    findings: [],
    review: {
      advisory: [{ lane: "prose", tier: "MUST-ADDRESS", line: 1 }],
      lanes: { prose: { status: "ran", unanchored: 1 } },
    },
  });
  expect(model.tasks()).toHaveLength(1);
});

test("prose and code go to different passes, and a failed prose lane does not block", async () => {
  const { model, judge } = setUp({
    rules: [{ when: "Always rebase", exit: 1 }],
    change: { "skills/a/run.js": "export const marker = 1;\n", "skills/a/steps.txt": "Always rebase.\n" },
  });
  expect(await judge()).toMatchObject({ passed: true, review: { lanes: { prose: { status: "failed" } } } });
  const passesWith = (text) => [
    ...new Set(
      model
        .tasks()
        .filter(({ prompt }) => prompt.includes(text))
        .map(({ pass }) => pass),
    ),
  ];
  expect([passesWith("Always rebase"), passesWith("marker = 1")]).toEqual([["prose"], ["quick"]]);
});

test("the overseer is asked once, only with consent to the exact bundle, and never in a fix loop", async () => {
  const { second, repo, judge } = setUp({
    secondRules: [{ kind: "oversee", reply: oversight }],
    review: { overseer: "second" },
  });
  const { bundle } = (await judge({ tags: ["irreversible"] })).review.lanes.overseer;
  const { text } = JSON.parse(repo.cli(["overseer", "bundle", "--json"]).stdout);
  expect(repo.cli(["overseer", "consent", "abc123"]).code).toBe(2);
  expect(repo.cli(["overseer", "consent", bundle]).code).toBe(0);
  for (const options of [{}, { oversee: true, inFixLoop: true }, { oversee: true, intent: "Another." }]) {
    expect((await judge(options)).review.lanes.overseer.status).toBe("absent");
  }
  expect(second.tasks()).toEqual([]);

  await judge({ oversee: true });
  const { passed, review } = await judge({ oversee: true, cache: false });
  expect([passed, review.lanes.overseer]).toMatchObject([true, { status: "ran", unanchored: 1 }]);
  expect(review.advisory).toMatchObject([{ tier: "MUST-ADDRESS" }, { file: "src/fee.js", line: 1 }]);
  expect(second.tasks().map(({ prompt }) => prompt)).toEqual([text]);
});

test("a private term stops the bundle, which can then be waived, and a pasted reply is shown", () => {
  const { repo } = setUp({ review: { overseer: "second" } });
  const home = new Project(tempDir()).write({ "proofmark/config.yaml": "review: { privateTerms: [Heron] }" });
  const cli = (args, input) => repo.cli(args, { env: { XDG_CONFIG_HOME: home.root }, input });
  const intent = ["--intent", "For heron."];
  const overseer = () =>
    JSON.parse(cli(["review", "--oversee", "--json", ...intent]).stdout).review.lanes.overseer;
  expect(overseer()).toMatchObject({ status: "failed", reason: expect.not.stringMatching(/heron/i) });
  expect(cli(["overseer", "bundle", ...intent])).toMatchObject({ code: 2, stdout: "" });
  cli(["overseer", "waive", "--why", "Embargo.", ...intent]);
  expect(overseer()).toMatchObject({ status: "waived", reason: "Embargo." });

  expect(cli(["overseer", "submit", "--model", "far-1"], "Looks fine!").code).toBe(2);
  cli(["overseer", "submit", "--model", "far-1"], JSON.stringify(oversight));
  expect(cli(["review"]).stdout).toMatch(/Advice\n.*overseer\): ran \(far-1\).*\n.*No way back/);
});

test("a shadow panel is recorded and not shown, and one that yields nothing is an error", async () => {
  const { second, repo, judge } = setUp({
    secondRules: [finds(claim("src/fee.js", "days * 2"))],
    review: { shadow: ["second"] },
  });
  const { passed, review } = await judge();
  expect([passed, review.lanes.shadow.panel]).toMatchObject([true, [{ verdict: "block", real: "pass" }]]);
  expect(repo.cli(["review"]).stdout).not.toContain("Backwards");
  second.script([{ reply: "" }]);
  expect((await judge({ cache: false })).row("review")).toMatchObject({
    result: "ERROR",
    reason: expect.stringContaining("shadow panel"),
  });
});

test("a shadow lens costs no call and never blocks, and only its grave claims are shown", async () => {
  const grave = { ...claim("src/fee.js", "days * 2"), lens: "logs" };
  const { model, repo, judge } = setUp({
    rules: [finds(grave, { ...grave, severity: "P2", issue: "Mild." })],
  });
  repo.write({ ".proofmark/lenses/logs.md": "---\nname: logs\nshadow: true\n---\nNo names.\n" });
  repo.git("add", ".proofmark");
  repo.git("commit", "-m", "Try a lens");
  expect(await judge()).toMatchObject({
    passed: true,
    findings: [{ issue: "Backwards.", evidence: { text: expect.stringContaining("on trial") } }],
    review: { lanes: { shadow: { claims: [{ line: 1 }, { issue: "Mild." }] } } },
  });
  expect(model.tasks().map(({ prompt }) => prompt.match(/# Lens: .*/g))).toEqual([["# Lens: logs"]]);
});
