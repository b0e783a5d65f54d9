import { beforeAll, expect, test } from "vitest";
import { findOutgoingCommits, parseUpdates } from "../../../src/hooks/git/outgoing.ts";
import { Repository } from "../../../src/platform/git/repository.ts";
import { project } from "../../support/project.js";
import { sneak, withRemote } from "./support.js";

const ids = { none: "0".repeat(40), unfetched: "1".repeat(40) };
let repo;

beforeAll(() => {
  repo = withRemote(project({ "a.md": "a" }));
  ids.root = repo.git("rev-parse", "HEAD");
  ids.trunk = sneak(repo, { "b.md": "b", "c.md": "c", "d.md": "d" });
  repo.git("switch", "--quiet", "--create", "topic", ids.root);
  ids.pushed = sneak(repo, { "e.md": "e" });
  repo.git("push", "--quiet", "origin", "main", "topic");
  ids.next = sneak(repo, { "f.md": "f" });
  repo.git("merge", "--quiet", "--no-edit", "main");
  ids.merged = repo.git("rev-parse", "HEAD");
  repo.git("switch", "--quiet", "--detach", "main");
  ids.rebased = sneak(repo, { "e.md": "e" });
  repo.git("switch", "--quiet", "--orphan", "pages");
  ids.orphan = sneak(repo, { "g.md": "g" });
});

test.each([
  ["a fast-forward", "pushed", "next", "pushed", ["next"]],
  ["a new branch", "none", "rebased", "trunk", ["rebased"]],
  ["a force push after a rebase", "pushed", "rebased", "trunk", ["rebased"]],
  ["a merge of the default branch", "pushed", "merged", "trunk", ["next", "merged"]],
  ["a push over an unfetched commit", "unfetched", "next", "pushed", ["next"]],
  ["a tag on a pushed commit", "none", "trunk", "trunk", []],
  ["a pushed topic going to the default branch", "trunk", "pushed", "root", []],
  ["a new history", "none", "orphan", undefined, ["orphan"]],
])("%s is judged from the nearest accepted commit", async (_, remote, tip, base, unseen) => {
  const found = await findOutgoingCommits(
    await Repository.open(repo.root),
    "origin",
    { remote: ids[remote] },
    { id: ids[tip] },
  );
  expect(found.bases[0]?.id).toBe(ids[base]);
  expect(found.unseen).toEqual(unseen.map((name) => ids[name]));
});

test("deletions and notes are passed over", () => {
  const input = `(delete) ${ids.none} refs/heads/a 1\nn 2 refs/notes/n 3\nHEAD@{1 day ago} 4 refs/heads/b 5\n`;
  expect(parseUpdates(input)).toEqual([{ local: "4", ref: "refs/heads/b", remote: "5" }]);
});
