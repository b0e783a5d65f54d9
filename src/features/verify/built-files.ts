import { matcher } from "../../core/globs.ts";
import { takeWithin } from "../../core/lists.ts";
import type { ModelContext } from "../../models/model.ts";
import { splitNul } from "../../platform/git/command.ts";
import { findItemCommits } from "../item-commits.ts";
import type { Feature } from "../locate.ts";

const MOST_CHARACTERS = 200_000;

/** The present text of the files that the items' commits touched, smallest first, and those with no room. */
export async function readBuiltFiles(
  feature: Feature,
  { repository, head, config }: ModelContext,
): Promise<{ texts: [string, string][]; leftOut: string[] }> {
  const input = [...(await findItemCommits(feature)).values()].map((commit) => `${commit}\n`).join("");
  const listing = ["diff-tree", "--stdin", "--root", "--no-commit-id", "--name-only", "-r", "-z"];
  const isIgnored = matcher(config.ignore);
  const touched = [...new Set(splitNul(await repository.git(listing, { input })))];
  const all = [...(await head.readAll(touched.filter((name) => !isIgnored(name))))];
  all.sort(([, a], [, b]) => a.length - b.length);
  const texts = takeWithin(all, MOST_CHARACTERS, ([, text]) => text.length);
  return { texts, leftOut: all.slice(texts.length).map(([file]) => file) };
}
