import type { Config } from "../../config/config.ts";
import { findSecrets } from "../../core/secrets/find.ts";
import type { Verdict } from "../../core/verdict.ts";
import type { Repository } from "../../platform/git/repository.ts";
import type { HookContext } from "./hook-context.ts";

const COMMITS_AT_ONCE = 50;
const PATCHES = "diff-tree --stdin --root -r -c -p --no-textconv --no-ext-diff --format=%x00%H".split(" ");

/** The first commit that brings a secret, with its verdict. A later commit that removes it does not unpublish it. */
export async function findFirstLeak(
  door: HookContext,
  commits: readonly string[],
  { gates, ignore }: Config,
  isWaived: (id: string) => boolean,
): Promise<{ commit: string; verdict: Verdict } | undefined> {
  if (gates.secrets === "off") return undefined;
  for (let done = 0; done < commits.length; done += COMMITS_AT_ONCE) {
    if (done > 0 && done % 1000 === 0)
      door.say(`Looked for secrets in ${done} of ${commits.length} commits.`);
    for (const commit of await findSuspectCommits(
      door.repository,
      commits.slice(done, done + COMMITS_AT_ONCE),
    )) {
      const change = { kind: "commit", commit } as const;
      const verdict = await door.judge({ change, only: ["secrets"], settings: { gates, ignore } });
      const blocks = verdict.findings.some(({ blocking, id }) => blocking && !isWaived(id));
      if (blocks || verdict.status === "error") return { commit, verdict };
    }
  }
  return undefined;
}

/** Spares most commits a run of the gate. What git takes for binary may be UTF-16, which the gate reads. */
async function findSuspectCommits(repository: Repository, commits: readonly string[]): Promise<string[]> {
  const log = (await repository.git(PATCHES, { input: `${commits.join("\n")}\n` })).toString();
  const parts = log.split(/^\0(?=[0-9a-f]{40,64}$)/m).slice(1);
  return parts.filter(mayHoldSecret).map((patch) => patch.slice(0, patch.indexOf("\n")));
}

function mayHoldSecret(patch: string): boolean {
  // The patch of a merge has a column of signs for each parent.
  const signs = /^diff --combined /m.test(patch) ? /^[ +-]{2}/gm : /^[ +-]/gm;
  return /^Binary files /m.test(patch) || findSecrets(patch.replace(signs, "")).length > 0;
}
