import type { Finding } from "../../../core/finding.ts";
import { clip, count } from "../../../core/text.ts";
import { judge } from "../../../pipeline/judge.ts";
import { haltFile } from "../../../state/halt.ts";
import type { GuardContext } from "../host.ts";
import { openSessionStore } from "../session-store.ts";
import { findWorktree } from "../worktree.ts";

/** Hosts cut long feedback short. */
const MOST_LISTED = 10;

/** Tells an agent that wants to stop of the scans' blocking findings. A gate that could not decide does not hold it up. */
export async function checkStop(context: GuardContext): Promise<string | undefined> {
  const { cwd, signal } = context;
  const worktree = findWorktree(cwd);
  if (!worktree || haltFile(worktree).read().halted) return undefined;
  const { findings, gates } = await judge({ job: "scan", cwd, signal });
  const blocking = findings.filter((finding) => finding.blocking);
  const isNews = await openSessionStore(worktree, context).recordFindings(
    blocking.map((finding) => finding.id),
  );
  if (!isNews) {
    const failed = gates.find((row) => row.result === "ERROR");
    if (failed) throw new Error(`${failed.gate} could not decide: ${failed.reason}`);
    return undefined;
  }
  return [
    `${count(blocking.length, "finding")} would block this change.`,
    ...blocking.slice(0, MOST_LISTED).map(lineFor),
    'Fix what is yours and check with "proofmark scan", which lists them all. Tell the user of any that you leave.',
  ].join("\n");
}

function lineFor({ file, line, rule, issue, suggestion }: Finding): string {
  return clip(`- ${file}${line > 0 ? `:${line}` : ""} (${rule}) ${issue} ${suggestion}`, 400);
}
