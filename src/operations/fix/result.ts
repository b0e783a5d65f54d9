import { riskOf } from "../../core/repair-risk.ts";
import type { Verdict } from "../../core/verdict.ts";
import type { FixAttempt } from "../../state/fix-attempts.ts";
import { describeAttempt } from "./prompt.ts";

/** The last verdict, under the status with which the loop ended. Its notes tell what `fix` holds. */
export interface FixResult extends Verdict {
  fix: { attempts: FixAttempt[]; risk: number; stopped?: string };
}

export interface FixLoopStop {
  status: "halted" | "error";
  reason: string;
}

const REMEDIES: Record<FixLoopStop["status"], string> = {
  halted: 'Decide how to go on, then run "proofmark unblock --why TEXT".',
  error: 'Check the "builder" setting and its "timeout", then run "proofmark fix" again.',
};

export function resultOf(
  verdict: Verdict,
  attempts: FixAttempt[],
  ms: number,
  stop?: FixLoopStop,
): FixResult {
  const status = stop?.status ?? verdict.status;
  const notes = [...verdict.notes, ...notesOn(attempts, verdict)];
  if (stop) notes.push(`The fix loop stopped: ${stop.reason.replace(/\.$/, "")}. ${REMEDIES[stop.status]}`);
  const fix = { attempts, risk: riskOf(attempts), stopped: stop?.reason };
  return { ...verdict, status, passed: status === "pass", notes, ms: Math.round(ms), fix };
}

function notesOn(attempts: readonly FixAttempt[], { change }: Verdict): string[] {
  const [first, last] = [attempts[0], attempts.at(-1)];
  if (!first || !last) return [];
  const unrelated = [...new Set(attempts.flatMap((attempt) => attempt.unrelated))];
  const notes = attempts.map(describeAttempt);
  if (unrelated.length > 0) notes.push(`Edited outside the change's scope: ${unrelated.join(", ")}.`);
  if (last.before === change.tree && last.after !== change.tree)
    notes.push("The last attempt was not judged.");
  if (first.before !== last.after) {
    notes.push(`To read the edits: git diff ${first.before.slice(0, 12)} ${last.after.slice(0, 12)}`);
  }
  return [...notes, `What the builder last printed: ${last.log}`];
}
