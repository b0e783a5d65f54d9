import { linesOf } from "../core/text.ts";
import type { Feature } from "./locate.ts";

const TRAILER = "Backlog-Item";

/** Names an item across the repository: `billing/invoices/002`. */
export function itemKey({ name, epic }: Feature, id: string): string {
  return [epic, name, id].filter((part) => part !== undefined).join("/");
}

/** The last line of an item's commit message. Unlike a recorded hash, it survives a rebase. */
export function trailerFor(feature: Feature, id: string): string {
  return `${TRAILER}: ${itemKey(feature, id)}`;
}

/** The newest commit on this branch for each item that has one, by the item's id. One call to git. */
export async function findItemCommits(feature: Feature): Promise<Map<string, string>> {
  const { repository } = feature.project;
  const prefix = itemKey(feature, "");
  const marked = ["--fixed-strings", `--grep=${trailerFor(feature, "")}`];
  const format = ["--no-commit-header", `--format=%H %(trailers:key=${TRAILER},valueonly,separator=%x20)`];
  // It fails on a branch with no commit, where no item has one either.
  const { stdout } = await repository.tryGit(["rev-list", "--reverse", ...marked, ...format, "HEAD", "--"]);
  const commits = new Map<string, string>();
  for (const line of linesOf(stdout.toString())) {
    const [commit = "", ...keys] = line.split(" ");
    for (const key of keys) if (key.startsWith(prefix)) commits.set(key.slice(prefix.length), commit);
  }
  return commits;
}
