// What the other gates saw, as the review uses it.
import { type DifferenceFinding, isDifference } from "../../core/behaviour/finding.ts";
import type { Finding } from "../../core/finding.ts";
import { distinctBy } from "../../core/lists.ts";
import { clip, squeeze } from "../../core/text.ts";
import { witnessLine } from "../../reports/witness.ts";
import { DIFFERENCES_NOTE, fencedRows, WEAK_TESTS_NOTE } from "./prompts.ts";
import type { ReviewSession } from "./session.ts";

const MOST_WEAK_SPOTS = 10;
const LONGEST_ISSUE = 200;

/** What a reviewer of the files at `paths` is told. */
export function evidenceAbout(paths: readonly string[], session: ReviewSession): string[] {
  const about = findingsAbout(paths, session);
  const weakSpots = distinctBy(about.filter(isWeakSpot), ({ file, line }) => `${line} ${file}`);
  const failures = about.filter(isTestFailure);
  const settled = about.filter((finding) => isSettled(finding) && paths.includes(finding.file));
  const noted = (section: string[], note: string): string[] => section.map((rows) => `${rows}\n${note}`);
  return [
    ...noted(fencedDifferences(differencesIn(paths, session)), DIFFERENCES_NOTE),
    ...fencedRows("What the run of the tests showed", failures.map(rowOf)),
    ...noted(fencedRows("Where the tests are weak", weakSpots.map(rowOf), MOST_WEAK_SPOTS), WEAK_TESTS_NOTE),
    ...fencedRows("Already reported by other checks: do not repeat these", settled.map(rowOf)),
  ];
}

export function differencesIn(paths: readonly string[], session: ReviewSession): DifferenceFinding[] {
  return findingsAbout(paths, session).filter(isDifference);
}

export function fencedDifferences(differences: readonly DifferenceFinding[]): string[] {
  const rows = differences.map((found) => `${found.file}:${found.line} ${witnessLine(found)}`);
  return fencedRows("Differences in behaviour (call: before → after)", rows);
}

/** What a reviewer must not repeat. The rest are symptoms, whose cause it is left to find. */
export function isSettled(finding: Finding): boolean {
  if (isDifference(finding)) return finding.blocking;
  return !isWeakSpot(finding) && !isTestFailure(finding);
}

/** Those in these files, and those in files that did not change, such as an old test. */
function findingsAbout(paths: readonly string[], { change, context }: ReviewSession): Finding[] {
  const changed = new Set(change.files.map(({ path }) => path));
  return context.earlier.filter(({ file }) => paths.includes(file) || !changed.has(file));
}

function isWeakSpot({ gate, rule }: Finding): boolean {
  return gate === "mutation" || rule === "untested";
}

function isTestFailure(finding: Finding): boolean {
  return finding.gate === "tests" && !isWeakSpot(finding);
}

function rowOf(finding: Finding): string {
  const { file, line, rule, issue } = finding;
  const said = [clip(squeeze(issue), LONGEST_ISSUE), witnessLine(finding)].filter(Boolean).join(" ");
  return `${file}:${line} ${rule}: ${said}`;
}
