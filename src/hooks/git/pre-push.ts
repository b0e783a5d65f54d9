import { loadConfigForChange } from "../../config/of-change.ts";
import { WAIVERS_FILE } from "../../core/bookkeeping.ts";
import { EXIT_CODES } from "../../core/verdict.ts";
import { findCommit } from "../../platform/git/history.ts";
import { emptyTree } from "../../platform/git/snapshot.ts";
import { Tree } from "../../platform/git/tree.ts";
import { checkCoverage } from "../../state/receipts/coverage.ts";
import type { GitHook, HookContext } from "./hook-context.ts";
import { findOutgoingCommits, type RefUpdate } from "./outgoing.ts";
import { readPushInput } from "./push-input.ts";
import { findFirstLeak } from "./pushed-secrets.ts";

export const prePush: GitHook = async (door, args) => {
  const { remote, updates } = await readPushInput(args);
  for (const update of updates) {
    const code = await check(door, remote, update);
    if (code !== EXIT_CODES.pass) return code;
  }
  return EXIT_CODES.pass;
};

async function check(door: HookContext, remoteName: string, update: RefUpdate): Promise<number> {
  const { repository, say } = door;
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
  const leak = await findFirstLeak(door, unseen, config, (id) => waived.some((waiver) => waiver.id === id));
  if (leak) {
    await door.report(leak.verdict);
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
  const verdict = await door.judge({ change: { kind: "range", from: nearest?.id, to: tip.id } });
  await door.report(verdict);
  if (!verdict.passed) say(`Deal with the above on ${name}, then push again.`);
  return EXIT_CODES[verdict.status];
}
