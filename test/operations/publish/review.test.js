import { fromMarkdown } from "mdast-util-from-markdown";
import { expect, test } from "vitest";
import { BOT, TOKEN } from "../../support/github-server.js";
import { finding, pullRequest, verdictOf } from "./support.js";

const [one, two, three] = [finding("one", 1), finding("two", 2), finding("three", 3)];
const linesOf = (github) => github.comments.map(({ line }) => line);

test("posts one review with its line comments in one request, and then has nothing to write", async () => {
  const { github, post } = await pullRequest();
  expect(await post(verdictOf([one, two, three]))).toMatchObject({
    result: "created",
    onLines: 3,
    inBody: 0,
  });
  expect(await post(verdictOf([one, two, three]))).toMatchObject({ result: "updated", onLines: 3 });

  expect(github.writes).toEqual(["POST /pulls/7/reviews"]);
  expect(github.reviews).toMatchObject([{ event: "COMMENT", commit_id: github.head }]);
  expect(github.comments[1].body).toContain("Issue two.");
});

test("comments only on what is new, resolves what has gone, and reopens what comes back", async () => {
  const { github, post } = await pullRequest();
  await post(verdictOf([one, two]));
  await post(verdictOf([{ ...two, line: 20 }, three]));
  expect(linesOf(github)).toEqual([1, 2, 3]);
  expect(github.comments.map(({ body }) => body.includes("**Resolved**"))).toEqual([true, false, false]);
  expect(github.comments[0].body).toContain("Issue one.");

  await post(verdictOf([one], { waived: [two] }));
  expect(github.comments.map(({ body }) => /\*\*(Resolved|Waived)/.exec(body)?.[1])).toEqual([
    undefined,
    "Waived",
    "Resolved",
  ]);

  await post(verdictOf([]));
  expect(github.summaries).toHaveLength(1);
  expect(github.summaries[0].body).toContain("Proofmark: Passed");
  expect(github.comments[2].body.match(/\*\*Resolved/g)).toHaveLength(1);
});

test.each([
  ["was skipped because another blocked", [{ result: "SKIP" }]],
  ["crashed", [{ result: "ERROR" }]],
  ["failed, with part unchecked", [{ result: "FAIL", gaps: ["no parser"] }]],
  ["was not asked for", []],
])("a finding is not resolved if its gate %s", async (_, rows) => {
  const { github, post } = await pullRequest();
  await post(verdictOf([one]));
  const gates = rows.map((row) => ({ gate: "stubs", reason: "why", cached: false, ms: 0, ...row }));
  await post(verdictOf([], { gates, passed: false, status: "fail" }));
  expect(github.comments[0].body).not.toContain("Resolved");
  expect(github.comments[0].isResolved).toBeUndefined();
});

test.each([
  ["hotfix", "b.js", false],
  ["code", "b.js", false],
  ["chore", "cart.js", false],
  ["docs", "README.md", true],
])(
  "where a %s change to %s passes with the finding's gate skipped, resolved is %s",
  async (route, file, isResolved) => {
    const { github, post } = await pullRequest();
    await post(verdictOf([one]));
    github.patches = { [file]: "" };
    const gates = [{ gate: "stubs", result: "SKIP", reason: "why", cached: false, ms: 0 }];
    await post(verdictOf([], { gates, route }));
    expect(github.comments[0].body.includes("Resolved")).toBe(isResolved);
  },
);

test("a comment says so when its finding comes to block", async () => {
  const { github, post } = await pullRequest();
  await post(verdictOf([{ ...one, blocking: false }]));
  await post(verdictOf([one]));
  expect(github.comments).toMatchObject([{ body: expect.stringContaining("P1, blocks") }]);
});

test("finds its posts on a later page, and takes no one else's marker for its own", async () => {
  const { github: elsewhere, post: postElsewhere } = await pullRequest();
  await postElsewhere(verdictOf([one]));
  const { github, post } = await pullRequest();
  const pasted = elsewhere.reviews[0].body;
  for (const login of ["visitor", null, "github-actions"]) {
    github.add("reviews", { body: pasted }, login);
    github.add("comments", { body: elsewhere.comments[0].body }, login);
  }
  github.add("reviews", { body: `Another workflow quotes it:\n${pasted}` }, BOT);

  expect((await post(verdictOf([one]))).result).toBe("created");
  expect((await post(verdictOf([]))).result).toBe("updated");
  expect(github.reviews.map(({ body }) => body.includes("Passed"))).toEqual([
    false,
    false,
    false,
    false,
    true,
  ]);
  expect(github.comments.map(({ body }) => body.includes("Resolved"))).toEqual([false, false, false, true]);
});

test("jobs of different names keep a review each", async () => {
  const { github, post } = await pullRequest();
  await post(verdictOf([one]), { name: "linux" });
  await post(verdictOf([]), { name: "macos" });
  expect(github.summaries).toHaveLength(2);
  expect(github.comments[0].body).not.toContain("Resolved");
});

test("a person's token says whose it is; an app's must be told", async () => {
  const person = await pullRequest({ login: "maintainer" });
  await person.post(verdictOf([]));
  expect((await person.post(verdictOf([]))).result).toBe("updated");

  const app = await pullRequest({ login: "gate[bot]" });
  expect((await app.post(verdictOf([]))).unexpectedAuthor).toBe("gate[bot]");
  expect((await app.post(verdictOf([]), { author: "gate[bot]" })).result).toBe("updated");
});

test("findings outside the diff go in the body", async () => {
  const { github, post } = await pullRequest();
  const outside = [finding("far", 101), finding("whole", 0), finding("other", 1, { file: "a.png" })];
  expect(await post(verdictOf([one, ...outside]))).toMatchObject({ onLines: 1, inBody: 3 });
  expect(github.writes).toHaveLength(1);
  for (const { issue } of outside) expect(github.reviews[0].body).toContain(issue);
});

test("a line that GitHub rejects costs that finding its comment, and no more", async () => {
  const { github, post } = await pullRequest({ rejected: ["cart.js:2"] });
  for (const result of ["created", "updated"])
    expect(await post(verdictOf([one, two, three]))).toMatchObject({ result, onLines: 2, inBody: 1 });
  expect(linesOf(github)).toEqual([1, 3]);
  expect(github.summaries.map(({ body }) => body.match(/Issue \w+/g))).toEqual([["Issue two"]]);
});

test("thousands of findings and endless output fit, the blocking ones first, and the cut is told", async () => {
  const { github, post } = await pullRequest();
  const issue = "Ünïcödé 🧾 *".repeat(40);
  const many = Array.from({ length: 2000 }, (_, n) => finding(`n${n}`, n + 1, { blocking: false, issue }));
  const verdict = verdictOf([
    ...many,
    finding("loud", 5, { detail: "x\n".repeat(50_000) }),
    finding("far", 500),
  ]);
  await post(verdict);
  await post(verdict);
  expect(github.comments).toHaveLength(40);
  expect(github.comments[0].body).toContain("Issue loud.");
  expect(github.reviews[0].body).toMatch(/1,962 findings without a line comment\n\n.*Issue far.*Cut here/s);
});

test("a verdict's text stays text, and the token is never posted", async () => {
  const { github, post } = await pullRequest();
  const text = `--> <img src=x> [link](https://example.com) @team \`\`\`\n</details>\n# ${TOKEN}`;
  const fields = { gate: text, rule: text, issue: text, suggestion: text, detail: text };
  await post(verdictOf([finding(text, 1, fields), finding("far", 0, { ...fields, file: text })]));
  await post(verdictOf([finding(text, 1, fields), finding("far", 0, { ...fields, file: text })]));
  expect(github.comments).toHaveLength(1);

  const nodesOf = (node) => [node, ...(node.children ?? []).flatMap(nodesOf)];
  for (const { body } of [...github.reviews, ...github.comments]) {
    const nodes = nodesOf(fromMarkdown(body));
    const live = nodes.filter(({ type }) => ["html", "link", "image"].includes(type));
    for (const { value } of live) expect(value).toMatch(/^(<!-- proofmark:1 [\w .-]+ -->|<\/?sub>)$/);
    expect(nodes.filter(({ type, value }) => type === "text" && value.includes("@"))).toEqual([]);
    expect(body).not.toContain(TOKEN);
  }
});
