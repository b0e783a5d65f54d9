// The questions about minor findings, for `findings classify` and for the end of a run.
import path from "node:path";
import { count } from "../../../core/text.ts";
import type { Verdict } from "../../../core/verdict.ts";
import { isUnclassified } from "../../../operations/findings/finding-status.ts";
import {
  acceptFinding,
  deferFinding,
  type FindingDecisionResult,
  listFindings,
  makeTask,
  rejectFinding,
} from "../../../operations/findings/findings.ts";
import { Repository } from "../../../platform/git/repository.ts";
import { StateFile } from "../../../platform/state-file.ts";
import { type LedgerEntry, REJECTION_REASONS } from "../../../state/ledger/entry.ts";
import { ask, confirm } from "../../prompts.ts";
import { styleFor } from "../../terminal.ts";
import { decisionText, entryText } from "./text.ts";

const QUESTION = "[a]ccept, [r]eject, make a [t]ask, [d]efer, [s]kip or [q]uit?";
const MAX_REMEMBERED_IDS = 2000;

/** The action for each answer, by its first letter. If one returns nothing it was cancelled, and the question is asked again. */
const ANSWERS: Record<string, (id: string) => Promise<FindingDecisionResult | undefined>> = {
  a: (id) => acceptFinding({ id }),
  t: (id) => makeTask({ id }),
  async d(id) {
    const until = await ask("Until what happens?");
    return until ? deferFinding({ id, until }) : undefined;
  },
  async r(id) {
    const menu = REJECTION_REASONS.map((reason, index) => `  ${index + 1} ${reason}\n`).join("");
    process.stderr.write(menu);
    const reason = REJECTION_REASONS[Number(await ask("Which reason, by its number?")) - 1];
    const why = reason && (await ask("Why?"));
    if (!reason || !why) return undefined;
    return rejectFinding({ id, reason, why, constraint: await confirm("Make that a rule for reviewers?") });
  },
};

export async function listUnclassified(): Promise<LedgerEntry[]> {
  return (await listFindings({ outcome: "pending" })).filter(isUnclassified);
}

/** Each answer is recorded as it is given, so leaving early loses none. */
export async function classify(findings: readonly LedgerEntry[]): Promise<void> {
  const style = styleFor(process.stderr);
  for (const finding of findings) {
    process.stderr.write(`\n${entryText(finding, style)}\n`);
    const decided = await askAbout(finding);
    if (decided === "quit") return;
    if (decided !== "skip") process.stderr.write(decisionText(decided, style));
  }
}

/** Offers the questions for those of a verdict's findings that no run has offered before. */
export async function offerToClassify(verdict: Verdict): Promise<void> {
  const { stateDir } = await Repository.open(".");
  const offers = new StateFile(path.join(stateDir, "offered.json"), { version: 1, ids: [] as string[] });
  const offered = new Set(offers.read().ids);
  const ids = new Set(verdict.findings.map(({ id }) => id).filter((id) => !offered.has(id)));
  const findings = ids.size > 0 ? (await listUnclassified()).filter(({ id }) => ids.has(id)) : [];
  if (findings.length === 0) return;
  await offers.update((state) => ({ ...state, ids: [...ids, ...state.ids].slice(0, MAX_REMEMBERED_IDS) }));
  if (await confirm(`Decide on ${count(findings.length, "new finding")} now?`)) await classify(findings);
  else process.stderr.write('Later, then: "proofmark findings classify".\n');
}

async function askAbout({ id }: LedgerEntry): Promise<FindingDecisionResult | "skip" | "quit"> {
  for (;;) {
    const letter = ((await ask(QUESTION)) ?? "q").charAt(0).toLowerCase();
    if (letter === "q") return "quit";
    if (letter === "s" || letter === "") return "skip";
    const decided = await ANSWERS[letter]?.(id);
    if (decided) return decided;
  }
}
