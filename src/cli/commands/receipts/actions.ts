import { clip, count, squeeze } from "../../../core/text.ts";
import { EXIT_CODES } from "../../../core/verdict.ts";
import type { LastRunBlockers } from "../../../operations/status/blockers.ts";
import { Repository } from "../../../platform/git/repository.ts";
import { sanitizeLine } from "../../../reports/sanitize.ts";
import { atMost, place } from "../../../reports/wording.ts";
import type { BackgroundRun } from "../../../state/background-runs.ts";
import {
  describeCoverage,
  receiptLines,
  table,
  verificationLines,
} from "../../../state/receipts/describe.ts";
import { type Verification, verify } from "../../../state/receipts/verify.ts";
import { type JsonFlag, print } from "../../print.ts";

const MOST_LISTED = 5;
const LONGEST_ISSUE = 120;
const BACKGROUND_STATES: Record<BackgroundRun["state"], string> = {
  running: "is still being judged",
  pass: "passed every gate that needs no model",
  fail: "is blocked",
  error: "could not be checked",
  stopped: "has no verdict, as its run was stopped",
};

export interface ReceiptFlags extends JsonFlag {
  base?: string;
  remote: string;
}

export async function verifyChange(revision: string | undefined, flags: ReceiptFlags): Promise<void> {
  const found = await verify({ revision, since: flags.base });
  printVerification(found, verificationLines(found), flags);
}

export async function showReceipts(revision: string | undefined, flags: ReceiptFlags): Promise<void> {
  const found = await verify({ revision, since: flags.base });
  const details = found.covered ? found.chain.flatMap((receipt) => ["", ...receiptLines(receipt)]) : [];
  printVerification(found, [...verificationLines(found), ...details], flags);
}

export async function shareReceipts(rev: string | undefined, flags: ReceiptFlags): Promise<void> {
  const found = await verify({ revision: rev ?? "HEAD", since: flags.base });
  if (!found.covered || !found.commit || found.chain.length === 0)
    return printVerification(found, verificationLines(found), flags);
  const { shareNotes } = await import("../../../state/receipts/notes.ts");
  await shareNotes(await Repository.open("."), flags.remote, found.commit, found.chain);
  printVerification(
    found,
    [`Shared ${count(found.chain.length, "receipt")} for ${found.subject} with ${flags.remote}.`],
    flags,
  );
}

export async function fetchReceipts(flags: ReceiptFlags): Promise<void> {
  const { fetchNotes } = await import("../../../state/receipts/notes.ts");
  const fetched = await fetchNotes(await Repository.open("."), flags.remote);
  printLines({ fetched }, [`Fetched ${count(fetched, "receipt")} from ${flags.remote}.`], flags);
}

export async function showStatus(flags: ReceiptFlags): Promise<void> {
  const standing = await (await import("../../../operations/status/status.ts")).status();
  const { branch, commits, staged, workingTree, halted, tasks, obstacles, background, hooks, next } =
    standing;
  const lines = table({
    Branch: branch ?? "none (detached HEAD)",
    Commits: commits && `${commits.commits} since ${commits.trunk}, ${describeCoverage(commits)}`,
    Staged: staged && describeCoverage(staged),
    "Working tree": workingTree && describeCoverage(workingTree),
    Halted: halted,
    Waiting: tasks > 0 ? count(tasks, "task") : null,
    Hooks: hooks,
  });
  printLines(
    standing,
    [
      ...lines,
      ...(background ?? []).flatMap(backgroundLines),
      ...(obstacles ? obstacleLines(obstacles) : []),
      ...table({ Next: next }),
    ],
    flags,
  );
}

function backgroundLines({ commit, state, problems }: BackgroundRun): string[] {
  const rows = atMost(problems, MOST_LISTED).map((problem) => `  ${clip(squeeze(problem), LONGEST_ISSUE)}`);
  return [...table({ Background: `commit ${commit.slice(0, 7)} ${BACKGROUND_STATES[state]}` }), ...rows];
}

function obstacleLines({ findings, errors }: LastRunBlockers): string[] {
  const rows = findings
    .slice(0, MOST_LISTED)
    .map(
      (finding) =>
        `  ${finding.severity} ${place(finding)} · ${finding.rule} · ${clip(squeeze(finding.issue), LONGEST_ISSUE)}`,
    );
  const unlisted = findings.length - rows.length;
  return [
    ...table({ Blocking: findings.length > 0 ? count(findings.length, "finding") : null }),
    ...rows,
    ...(unlisted > 0 ? [`  and ${unlisted} more`] : []),
    ...errors.flatMap(({ gate, reason }) => table({ Undecided: `${gate}: ${reason}` })),
  ];
}

function printVerification(found: Verification, lines: string[], flags: ReceiptFlags): void {
  printLines(found, lines, flags);
  process.exitCode = found.covered ? EXIT_CODES.pass : EXIT_CODES.fail;
}

/** A fetched receipt is someone else's text, and must not be able to forge a line. */
function printLines(document: object, lines: string[], flags: ReceiptFlags): void {
  print(document, lines.map(sanitizeLine).join("\n"), flags);
}
