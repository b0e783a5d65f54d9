import { text } from "node:stream/consumers";
import type { Config } from "../../config/config.ts";
import { loadConfigForChange } from "../../config/of-change.ts";
import { WAIVERS_FILE } from "../../core/bookkeeping.ts";
import { findSecrets } from "../../core/secrets/find.ts";
import { EXIT_CODES, type Verdict } from "../../core/verdict.ts";
import { findCommit } from "../../platform/git/history.ts";
import type { Repository } from "../../platform/git/repository.ts";
import { emptyTree } from "../../platform/git/snapshot.ts";
import { Tree } from "../../platform/git/tree.ts";
import { checkCoverage } from "../../state/receipts/coverage.ts";
import type { GitHook, HookContext } from "./hook-context.ts";
import { findOutgoingCommits, parseUpdates, type RefUpdate } from "./outgoing.ts";

const COMMITS_AT_ONCE = 50;
const PATCHES = "diff-tree --stdin --root -r -c -p --no-textconv --no-ext-diff --format=%x00%H".split(" ");

export const prePush: GitHook = async (context, args) => {
  const { remote, updates } = await readPushInput(args);
  for (const update of updates) {
    const code = await check(context, remote, update);
    if (code !== EXIT_CODES.pass) return code;
  }
  return EXIT_CODES.pass;
};

async function check(context: HookContext, remoteName: string, update: RefUpdate): Promise<number> {
  const { repository, say } = context;
  const name = update.ref.replace(/^refs\/(heads|tags)\//, "");
  const tip = await findCommit(repository, update.local);
  if (!tip) {
    say(`${name} is not a commit, so it was not checked.`);
    return EXIT_CODES.pass;
  }
  const { unseen, bases } = await findOutgoingCommits(repository, remoteName, update, tip);
  const [nearest] = bases;

  const config = await loadConfigForChange(repository, { base: (nearest ?? tip).tree, tree: tip.tree });
  // A waiver is committed after the commit that it is about.
  const waivers = await new Tree(repository, tip.tree).read(WAIVERS_FILE);
  const waived = waivers ? (await import("../../config/waivers-file.ts")).parseWaivers(waivers) : [];
  const leak = await findFirstLeak(context, unseen, config, (id) =>
    waived.some((waiver) => waiver.id === id),
  );
  if (leak) {
    await context.report(leak.verdict);
    const commit = leak.commit.slice(0, 7);
    say(
      `Pushing ${name} would publish commit ${commit}, whatever later ones remove. Edit it with "git rebase -i ${commit}^".`,
    );
    return EXIT_CODES[leak.verdict.status];
  }

  for (const base of nearest ? bases.map(({ tree }) => tree) : [await emptyTree(repository)]) {
    const coverage = await checkCoverage(repository, { base, tree: tip.tree, history: tip.id });
    if (!coverage.covered) continue;
    if (coverage.chain.length > 0) say(`Receipts cover ${name}.`);
    return EXIT_CODES.pass;
  }
  const range = nearest
    ? `${nearest.id.slice(0, 7)}..${tip.id.slice(0, 7)}`
    : "every file, as the remote has none of its history";
  say(`No receipts cover ${name}. Judging ${range}.`);
  const verdict = await context.judge({ change: { kind: "range", from: nearest?.id, to: tip.id } });
  await context.report(verdict);
  if (!verdict.passed) say(`Deal with the above on ${name}, then push again.`);
  return EXIT_CODES[verdict.status];
}

/**
 * What is being pushed, and where. The pre-commit framework keeps git's arguments and input to itself, and
 * tells its hooks of one ref through the environment. It gives no ids for a history that is all new.
 */
async function readPushInput([remote]: readonly string[]): Promise<{
  remote: string;
  updates: RefUpdate[];
}> {
  const { env } = process;
  if (remote !== undefined || env.PRE_COMMIT !== "1")
    return { remote: remote ?? "origin", updates: parseUpdates(await text(process.stdin)) };
  const local = env.PRE_COMMIT_TO_REF ?? env.PRE_COMMIT_LOCAL_BRANCH ?? "HEAD";
  const line = [local, env.PRE_COMMIT_REMOTE_BRANCH ?? local, env.PRE_COMMIT_FROM_REF ?? "0".repeat(40)];
  return { remote: env.PRE_COMMIT_REMOTE_NAME ?? "origin", updates: parseUpdates(line.join(" ")) };
}

/** The first commit that brings a secret, with its verdict. A later commit that removes it does not unpublish it. */
async function findFirstLeak(
  context: HookContext,
  commits: readonly string[],
  { gates, ignore }: Config,
  isWaived: (id: string) => boolean,
): Promise<{ commit: string; verdict: Verdict } | undefined> {
  if (gates.secrets === "off") return undefined;
  for (let done = 0; done < commits.length; done += COMMITS_AT_ONCE) {
    if (done > 0 && done % 1000 === 0)
      context.say(`Looked for secrets in ${done} of ${commits.length} commits.`);
    for (const commit of await findSuspectCommits(
      context.repository,
      commits.slice(done, done + COMMITS_AT_ONCE),
    )) {
      const change = { kind: "commit", commit } as const;
      const verdict = await context.judge({ change, only: ["secrets"], settings: { gates, ignore } });
      const blocks = verdict.findings.some(({ blocking, id }) => blocking && !isWaived(id));
      if (blocks || verdict.status === "error") return { commit, verdict };
    }
  }
  return undefined;
}

/** Picks the commits that are worth a run of the secrets gate. What git takes for binary may be UTF-16, which the gate reads. */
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
