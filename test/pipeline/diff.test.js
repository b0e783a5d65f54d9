import fs from "node:fs";
import { expect, test } from "vitest";
import { numbered } from "../../src/core/diff.ts";
import { readDiff } from "../../src/pipeline/verdicts/diff.ts";
import { project, tempDir } from "../support/project.js";

const lines = (total, edits = {}) =>
  Array.from({ length: total }, (_, at) => edits[at + 1] ?? `line ${at + 1}\n`).join("");

async function diffOf(repo) {
  const verdict = await repo.judge({ only: ["unicode"] });
  return { verdict, diff: await readDiff(repo.root, verdict) };
}

test("hunks have the lines and the numbers that git gives them", async () => {
  const edits = { 1: "", 8: "eight\n", 16: "line 16\nmore\n", 30: "", 40: "end\n" };
  const repo = project({ "a.txt": lines(40) }).write({ "a.txt": lines(40, edits) });
  const [{ hunks }] = (await diffOf(repo)).diff;
  const ours = hunks.flatMap((hunk) => [
    `@@ ${hunk.baseStart} ${hunk.headStart}`,
    ...hunk.lines.map(({ sign, text }) => sign + text),
  ]);
  const gits = repo.git("diff").replace(/^@@ -(\d+)\S* \+(\d+).*/gm, "@@ $1 $2");
  expect(ours).toEqual(gits.split("\n").slice(4));
  expect(numbered(hunks.at(-1)).slice(-3)).toEqual([
    { sign: " ", text: "line 39", base: 39, head: 38 },
    { sign: "-", text: "line 40", base: 40 },
    { sign: "+", text: "end", head: 39 },
  ]);
});

test("files that are added, deleted, renamed or binary say so, and ignored ones are left out", async () => {
  const repo = project({
    "gone.txt": "gone\n",
    "old.txt": lines(9),
    "proofmark.yaml": "ignore: [data/**]\n",
  });
  repo.write({ "gone.txt": null, "old.txt": null, "new.txt": lines(9), "data/rows.csv": "1\n" });
  repo.write({ "a.bin": Buffer.from([0, 1, 0, 0, 2]), "b.txt": "b\r\n" });
  const only = (sign, text) => [{ baseStart: 1, headStart: 1, lines: [{ sign, text }] }];
  expect((await diffOf(repo)).diff).toEqual([
    { path: "a.bin", status: "added", kind: "binary", hunks: [] },
    { path: "b.txt", status: "added", kind: "text", hunks: only("+", "b") },
    { path: "gone.txt", status: "deleted", kind: "text", hunks: only("-", "gone") },
    { path: "new.txt", previousPath: "old.txt", status: "renamed", kind: "text", hunks: [] },
  ]);
});

test("secrets are masked in context, removed and added lines, though the secrets gate did not run", async () => {
  const [kept, removed, added] = ["A", "B", "C"].map(
    (end) => `ghp_${"x7Kq9ZmP2vLw".repeat(3).slice(1)}${end}`,
  );
  const repo = project({ "a.js": `f("${kept}");\nf("${removed}");\n` });
  const { diff } = await diffOf(repo.write({ "a.js": `f("${kept}");\nf("${added}");\n` }));
  expect(diff[0].hunks[0].lines).toEqual([..." -+"].map((sign) => ({ sign, text: 'f("[masked]");' })));
});

test("there is no diff outside a repository, for an id that is none, or once the tree is pruned", async () => {
  const repo = project({ "a.txt": "a\n" }).write({ "a.txt": "b\n" });
  const { verdict, diff } = await diffOf(repo);
  expect(diff).toHaveLength(1);
  expect(await readDiff(tempDir(), verdict)).toBeUndefined();
  expect(await readDiff(repo.root, { change: { ...verdict.change, base: "HEAD" } })).toBeUndefined();
  fs.rmSync(repo.path(".git/proofmark/objects"), { recursive: true });
  expect(await readDiff(repo.root, verdict)).toBeUndefined();
});
