// What a person can ask and decide about findings. `id` is a finding's id, the start of one, or its F-number.

import fs from "node:fs/promises";
import path from "node:path";
import { WAIVERS_FILE } from "../../core/bookkeeping.ts";
import { messageOf, UsageError } from "../../core/errors.ts";
import { clip, count, squeeze } from "../../core/text.ts";
import type { Waiver } from "../../core/waiver.ts";
import { writeAtomically } from "../../platform/atomic.ts";
import { decodeText } from "../../platform/encoding.ts";
import { Repository } from "../../platform/git/repository.ts";
import { withLock } from "../../platform/lock.ts";
import {
  type LedgerEntry,
  type LedgerFilter,
  REJECTION_REASONS,
  reasonNamed,
} from "../../state/ledger/entry.ts";
import type { Ledger } from "../../state/ledger/ledger.ts";

interface RepositoryOption {
  /** Any folder in the repository. Defaults to the current one. */
  cwd?: string;
}

interface FindingRef extends RepositoryOption {
  id: string;
}

export interface RejectFindingOptions extends FindingRef {
  reason: string;
  why: string;
  /** Also gives `why` to reviewers, as a standing rule. */
  constraint?: boolean;
}

/** A finding as a decision left it, and what the person should know of that. */
export interface FindingDecisionResult {
  finding: LedgerEntry;
  notes: string[];
}

const MANY_TASKS = 3;
const LONGEST_ISSUE = 200;

export function listFindings({
  cwd,
  ...filter
}: RepositoryOption & LedgerFilter = {}): Promise<LedgerEntry[]> {
  return inLedger({ cwd }, (ledger) => ledger.list(filter));
}

export function showFinding(choice: FindingRef): Promise<LedgerEntry> {
  return inLedger(choice, (ledger) => ledger.get(choice.id));
}

export function acceptFinding(choice: FindingRef): Promise<FindingDecisionResult> {
  return uphold(choice, (ledger, id) => ledger.accept(id));
}

export async function deferFinding(choice: FindingRef & { until: string }): Promise<FindingDecisionResult> {
  const until = choice.until?.trim();
  if (!until)
    throw new UsageError("A deferral needs a trigger.", 'Say what ends it: --until "the next release".');
  return uphold(choice, (ledger, id) => ledger.defer(id, until));
}

export async function makeTask(choice: FindingRef): Promise<FindingDecisionResult> {
  const { finding, notes } = await uphold(choice, (ledger, id) => ledger.makeTask(id));
  if (finding.run === undefined) return { finding, notes };
  const tasks = await listFindings({ cwd: choice.cwd, run: finding.run, disposition: "task" });
  if (tasks.length >= MANY_TASKS) {
    notes.push(
      `One review has left ${count(tasks.length, "task")}: the scope of the change was underestimated.`,
    );
  }
  return { finding, notes };
}

export function promoteFinding(choice: FindingRef): Promise<FindingDecisionResult> {
  return inLedger(choice, (ledger) => {
    const { id, kind, cappedFrom } = ledger.get(choice.id);
    if (kind === "finding" && !cappedFrom) {
      throw new UsageError(`${id} is neither advice nor capped.`, "Only those can be promoted.");
    }
    return { finding: ledger.promote(id), notes: [] };
  });
}

export async function rejectFinding(rejection: RejectFindingOptions): Promise<FindingDecisionResult> {
  const reason = reasonNamed(rejection.reason);
  if (!reason) {
    const remedy = `The reasons are ${REJECTION_REASONS.join(", ")}.`;
    throw new UsageError(`There is no reason named "${rejection.reason}".`, remedy);
  }
  const why = rejection.why?.trim();
  if (!why) throw new UsageError("A rejection needs an explanation.", "Tell your team why, with --why.");

  return inLedger(rejection, async (ledger, repository) => {
    const entry = ledger.get(rejection.id);
    const notes: string[] = [];
    // Advice and shadow findings count for nothing as it is.
    if (entry.kind === "finding" || rejection.constraint) {
      const { withWaiver } = await import("../../config/waivers-file.ts");
      const waiver = waiverFor(entry, { ...rejection, reason, why });
      await editWaivers(repository, (text) => withWaiver(text, waiver));
      notes.push(
        (await areWaiversIgnored(repository))
          ? `Git ignores ${WAIVERS_FILE}, so the waiver does not count until you run: git add --force ${WAIVERS_FILE}`
          : `Waived in ${WAIVERS_FILE}. Stage it and commit it with your change.`,
      );
    }
    return { finding: ledger.reject(entry.id, reason, why), notes };
  });
}

function waiverFor(entry: LedgerEntry, { reason, why, constraint }: RejectFindingOptions): Waiver {
  const { id, gate, rule, file, severity } = entry;
  const issue = clip(squeeze(entry.issue), LONGEST_ISSUE);
  const claims = entry.claims?.flatMap(({ key }) => key ?? []) ?? [];
  return {
    ...{ id, gate, rule, file, severity, issue, reason, why },
    ...(constraint && { constraint }),
    date: new Date().toISOString().slice(0, 10),
    ...(claims.length > 0 && { claims }),
  };
}

/** Any decision but a rejection holds the finding to be true, and so takes back its waiver. */
function uphold(
  choice: FindingRef,
  decide: (ledger: Ledger, id: string) => LedgerEntry,
): Promise<FindingDecisionResult> {
  return inLedger(choice, async (ledger, repository) => {
    const { id } = ledger.get(choice.id);
    const { withoutWaiver } = await import("../../config/waivers-file.ts");
    const wasWaived = await editWaivers(repository, (text) => withoutWaiver(text, id));
    const finding = decide(ledger, id);
    const notes = wasWaived ? [`Its waiver is removed from ${WAIVERS_FILE}.`] : [];
    if (finding.blocking) notes.push("It blocks until it is fixed or rejected.");
    return { finding, notes };
  });
}

async function inLedger<T>(
  { cwd = "." }: RepositoryOption,
  work: (ledger: Ledger, repository: Repository) => T | Promise<T>,
): Promise<T> {
  const [repository, { withLedger }] = await Promise.all([
    Repository.open(cwd),
    import("../../state/ledger/ledger.ts"),
  ]);
  return withLedger(repository, (ledger) => work(ledger, repository));
}

/** Says whether the file changed. It keeps its line ends, and is written as UTF-8. */
function editWaivers(repository: Repository, edit: (text: string) => string): Promise<boolean> {
  const file = path.join(repository.root, WAIVERS_FILE);
  return withLock(path.join(repository.stateDir, "waivers.lock"), async () => {
    const bytes = await fs.readFile(file).catch((error: NodeJS.ErrnoException) => {
      return error.code === "ENOENT" ? Buffer.alloc(0) : unusable(error);
    });
    const before = decodeText(bytes) ?? unusable("it is not text");
    const after = edit(before);
    if (after === before) return false;
    await writeAtomically(file, bytes.includes("\r\n") ? after.replaceAll("\n", "\r\n") : after, {
      flush: true,
    }).catch(unusable);
    return true;
  });
}

/** Waivers are read from git's trees, which hold no ignored file. */
async function areWaiversIgnored(repository: Repository): Promise<boolean> {
  return (await repository.tryGit(["check-ignore", "--quiet", WAIVERS_FILE])).code === 0;
}

function unusable(cause: unknown): never {
  throw new UsageError(
    `Cannot update ${WAIVERS_FILE}: ${messageOf(cause)}.`,
    "Make it a text file that you can write. Nothing was recorded.",
  );
}
