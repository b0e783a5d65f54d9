import { fromMarkdown } from "mdast-util-from-markdown";
import { expect, test } from "vitest";
import { describePublishResult } from "../../../src/operations/publish/outcome.ts";
import { shownLines } from "../../../src/operations/publish/patch.ts";
import { suggestionFor } from "../../../src/operations/publish/suggestion.ts";
import { finding, pullRequest, verdictOf } from "./support.js";

const [one, two, three] = [finding("one", 1), finding("two", 2), finding("three", 3)];
const fixing = (line, endLine, replacement = "mended") => ({ fix: { line, endLine, replacement } });
const suggested = ({ body }) => fromMarkdown(body).children.find(({ lang }) => lang === "suggestion")?.value;
const resolved = (github) => github.comments.map(({ isResolved = false }) => isResolved);

test("a fix is a suggestion on exactly its lines, for as long as it fits them", async () => {
  const { github, post } = await pullRequest();
  const code = "\tconst fence = `\n```\n@team <b>`;  ";
  const wide = finding("wide", 5, fixing(4, 6, `${code}\n`));
  await post(verdictOf([wide, finding("deletes", 9, fixing(9, 9, "")), finding("far", 99, fixing(99, 101))]));
  expect(github.comments.map((comment) => [comment.start_line, comment.line, suggested(comment)])).toEqual([
    [4, 6, code],
    [undefined, 9, ""],
    [undefined, 99, undefined],
  ]);

  await post(verdictOf([wide, finding("deletes", 9, fixing(9, 10))]));
  expect(github.comments.map(suggested)).toEqual([code, undefined, undefined]);
  await post(verdictOf([]));
  expect(suggested(github.comments[0])).toBeUndefined();
});

const SHOWN = shownLines("@@ -1,3 +1,8 @@\n a\n b\n+c\n+d\n+e\n+f\n+g\n h");
const merged = (line, lines, fix) => ({ line, excerpt: { start: line - 1, lines }, ...fix });

test.each([
  ["moves with lines that the change added", merged(13, ["b", "c", "d"], fixing(13, 17)), [3, 7]],
  ["moves with lines that the excerpt shows", merged(13, ["b", "c", "d"], fixing(12, 13)), [2, 3]],
  ["is withheld where the base edited them", merged(13, ["B", "c", "d"], fixing(12, 13))],
  ["is withheld where the base may have", merged(13, ["b", "c", "d"], fixing(13, 18))],
  ["is withheld if it would commit a mask", merged(13, [], fixing(13, 13, "key = '[masked]'"))],
  ["is withheld if it hides a control character", merged(13, [], fixing(13, 13, "a\rb"))],
  ["is withheld if it changes nothing", merged(13, [], fixing(13, 14, "c\nd"))],
])("a fix to a merge %s", (_, found, range) => {
  const suggestion = suggestionFor(found, 3, SHOWN, false);
  expect(suggestion && [suggestion.start, suggestion.end]).toEqual(range);
});

test("a thread is resolved when its finding is fixed, reopened when it returns, and else left to people", async () => {
  const { github, post } = await pullRequest();
  await post(verdictOf([one, two, three]));
  await post(verdictOf([one], { waived: [two] }));
  expect(resolved(github)).toEqual([false, false, true]);

  github.comments[0].isResolved = true;
  await post(verdictOf([one, three], { waived: [two] }));
  expect(resolved(github)).toEqual([true, false, false]);

  await post(verdictOf([one], { waived: [two] }));
  github.comments[2].isResolved = false;
  await post(verdictOf([one], { waived: [two] }));
  expect(resolved(github)).toEqual([true, false, false]);
});

test("nothing is resolved by a run that passed over the file", async () => {
  const { github, post } = await pullRequest();
  await post(verdictOf([one]));
  const { gates, change } = verdictOf([]);
  await post(
    verdictOf([], { gates: [{ ...gates[0], leftOut: [{ file: "cart.js", reason: "generated" }] }] }),
  );
  await post(verdictOf([], { change: { ...change, files: 0, paths: ["docs"] } }));
  expect(resolved(github)).toEqual([false]);
});

test("a model's silence resolves a thread only once the file has changed", async () => {
  const { github, post } = await pullRequest();
  const gates = [{ gate: "review", result: "PASS", cached: false, ms: 1 }];
  await post(verdictOf([{ ...one, gate: "review" }]));
  await post(verdictOf([], { gates }));
  expect(resolved(github)).toEqual([false]);
  github.patches["cart.js"] = "@@ -0,0 +1 @@\n+mended";
  await post(verdictOf([], { gates }));
  expect(resolved(github)).toEqual([true]);
});

test("a token that may not resolve threads still folds the comment, and is told what it lacks", async () => {
  const { github, post } = await pullRequest({ mayResolve: false });
  await post(verdictOf([one]));
  const { text } = describePublishResult(await post(verdictOf([])));
  expect(text).toMatch(/up to date.*not accessible by integration.*contents: write/);
  expect(github.comments[0].body).toContain("**Resolved**");
  expect(resolved(github)).toEqual([false]);
});
