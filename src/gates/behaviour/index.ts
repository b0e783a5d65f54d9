import { claimOf } from "../../core/behaviour/claim.ts";
import type { NotCompared } from "../../core/behaviour/witness.ts";
import type { GateResult } from "../../core/gates.ts";
import { sumOf } from "../../core/lists.ts";
import { count, listSome } from "../../core/text.ts";
import { findChangedCode } from "../changed-code.ts";
import type { Gate, GateInput } from "../gate.ts";
import { compareCalls } from "./calls.ts";
import { describeDifferences, listNotCompared } from "./differences.ts";
import { type OldTestsResult, runOldTests } from "./old-tests/index.ts";
import { takeShare } from "./share.ts";
import { findShortcuts } from "./shortcuts/index.ts";

type CallsResult = Required<Pick<GateResult, "findings" | "calls" | "notCompared">> &
  Pick<GateResult, "work">;

/** Shows what the program now does differently: by the old tests, and by calling the old and the new code. */
export const behaviour: Gate = async (change, context) => {
  const gate = { change, context };
  // Only the calls are divided between shards.
  const isFirst = (context.share?.index ?? 1) === 1;
  const { ran, ...old }: OldTestsResult = isFirst ? await runOldTests(gate) : { findings: [], ran: 0 };
  const shortcuts = isFirst ? await findShortcuts(gate) : [];
  const { calls, ...called } = await callBothSides(gate, () =>
    context.handOver([...old.findings, ...shortcuts]),
  );
  const findings = [...old.findings, ...called.findings, ...shortcuts];
  const notCompared = [...(old.notCompared ?? []), ...called.notCompared];
  const differing = findings.filter(({ witness }) => witness).length;
  const isIdle = calls + ran + findings.length === 0;
  const parts = [
    calls > 0 && `${count(calls, "call")} compared`,
    ran > 0 && `${count(ran, "old test")} run`,
    differing > 0 && count(differing, "difference"),
    notCompared.length > 0 && `${notCompared.length} not compared`,
  ];
  return {
    ...old,
    findings,
    calls,
    notCompared,
    work: called.work,
    gaps: [...(old.gaps ?? []), ...describeUncheckedClaim(called.notCompared, gate)],
    summary: parts.filter(Boolean).join(", ") || undefined,
    skipped: isIdle ? whyIdle(notCompared) : undefined,
  };
};

async function callBothSides(gate: GateInput, onRecorded: () => Promise<void>): Promise<CallsResult> {
  const { change, context } = gate;
  if (context.config.profile === "quick" || context.isAudit)
    return { findings: [], calls: 0, notCompared: [] };
  const whole = await findChangedCode(gate);
  const share = context.share && takeShare(whole, context.share);
  const code = share?.code ?? whole;
  const started = performance.now();
  const results = await compareCalls(code, gate, onRecorded);
  return {
    work: share?.accountOf(performance.now() - started),
    findings: describeDifferences(code, results, change),
    calls: sumOf([...results.values()], ({ compared }) => compared),
    notCompared: listNotCompared(code, results),
  };
}

function whyIdle([first, ...others]: readonly NotCompared[]): string {
  if (!first) return "there was no old test to run again, and no changed function to call";
  const more = others.length > 0 ? `, nor ${count(others.length, "other")}` : "";
  return `${first.name} was not compared, because ${first.reason}${more}`;
}

/** Any change may have code that cannot be called. That is a gap only where the change promises to keep behaviour. */
function describeUncheckedClaim(missed: readonly NotCompared[], { change }: GateInput): string[] {
  if (missed.length === 0 || claimOf(change.intent) !== "keeps") return [];
  const names = listSome(missed.map(({ name }) => name));
  return [
    `The change claims to keep behaviour, which could not be checked for ${names}. Read that code with care.`,
  ];
}
