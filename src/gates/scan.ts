// What the built-in scans share: which files they read, and which of their findings the change introduced.
import { addedLines, type Change, type ChangedFile, type FileVersion } from "../core/change.ts";
import type { Observation } from "../core/finding.ts";
import type { GateResult, LeftOut } from "../core/gates.ts";
import { subtract } from "../core/lists.ts";
import { count, linesOf, squeeze } from "../core/text.ts";
import { languageOf } from "../languages/index.ts";
import { MAX_PARSED_LENGTH, type ParsedFile, parse } from "../languages/parse.ts";
import { type FileRole, roleOf, THIRD_PARTY_ROLES } from "../languages/roles.ts";

/** A check that looks at one version of one file at a time. */
export interface FileScan {
  /** The roles of the files that it reads. */
  roles: readonly FileRole[];
  /** Whether it reads only code, and so has a gap where code is too long to parse. */
  codeOnly: boolean;
  /** Everything wrong in a file, old or new. `subject`, or else the line, must identify each finding in both versions. */
  detect(version: FileVersion, role: FileRole): Observation[] | Promise<Observation[]>;
}

export const EVERY_ROLE: readonly FileRole[] = [
  "source",
  "test",
  "fixture",
  "docs",
  "config",
  "data",
  "lock",
  "vendored",
  "generated",
  "minified",
];

/** Runs a scan on both sides of a change, and keeps what is new. */
export async function runScan(change: Change, scan: FileScan): Promise<GateResult> {
  const { files, leftOut, gaps } = filesFor(change, scan);
  const atHead = new Map<ChangedFile, Observation[]>();
  for (const file of files) {
    if (!file.after || file.after.blob === file.before?.blob) continue;
    const found = await scan.detect(file.after, roleOfChanged(file));
    if (found.length > 0) atHead.set(file, found);
  }
  const findings = atHead.size > 0 ? await keepIntroduced(atHead, change, scan) : [];
  return { findings, leftOut, gaps, summary: count(files.length, "file") };
}

/** Adapts a check of syntax trees to `Scan.detect`. */
export function inCode(
  detect: (parsed: ParsedFile, path: string) => Observation[],
): (version: FileVersion) => Observation[] {
  return (version) => {
    const parsed = parse(version);
    return parsed ? detect(parsed, version.path) : [];
  };
}

/** A file's role. Adding "generated" to the top of hand-written code does not make it so. */
export function roleOfChanged({ path, before, after }: ChangedFile): FileRole {
  const role = roleOf(path, (after ?? before)?.text);
  return role === "generated" && before?.kind === "text" ? roleOf(path, before.text) : role;
}

export function isSource(file: ChangedFile): boolean {
  return roleOfChanged(file) === "source";
}

export function tooLongToParse(path: string): string {
  return `${path} is too long to parse. Split it, or list it under "ignore".`;
}

/** The files that a scan reads, and of the others those that the user should hear of. */
export function filesFor(
  change: Change,
  scan: Pick<FileScan, "roles" | "codeOnly">,
): { files: ChangedFile[]; leftOut: LeftOut[]; gaps: string[] } {
  const chosen = { files: [] as ChangedFile[], leftOut: [] as LeftOut[], gaps: [] as string[] };
  for (const file of change.files) {
    const { path, after } = file;
    if (!after || (scan.codeOnly && !languageOf(path, after.text))) continue;
    const role = roleOfChanged(file);
    if (after.kind !== "text") chosen.leftOut.push({ file: path, reason: after.kind });
    else if (!scan.roles.includes(role)) {
      if (THIRD_PARTY_ROLES.includes(role)) chosen.leftOut.push({ file: path, reason: role });
    } else if (scan.codeOnly && after.text.length > MAX_PARSED_LENGTH) {
      chosen.gaps.push(tooLongToParse(path));
    } else chosen.files.push(file);
  }
  return chosen;
}

/** Each finding at the base cancels one like it at head: in its own file first, then wherever its code moved. */
async function keepIntroduced(
  atHead: ReadonlyMap<ChangedFile, Observation[]>,
  change: Change,
  scan: FileScan,
): Promise<Observation[]> {
  const departed: KeyedFinding[][] = [];
  const arrived: KeyedFinding[][] = [];
  for (const file of change.files) {
    const { before, after } = file;
    if (before?.blob === after?.blob) continue;
    const isRead = before?.kind === "text" && (atHead.has(file) || scan.roles.includes(roleOfChanged(file)));
    const old = isRead ? keyed(await scan.detect(before, roleOf(before.path, before.text)), before) : [];
    // Of two alike, the one on a line that the change wrote is the new one.
    const written = addedLines(file);
    const found = (after ? keyed(atHead.get(file) ?? [], after) : []).sort(
      (a, b) => Number(written.has(a.finding.line)) - Number(written.has(b.finding.line)),
    );
    arrived.push(unmatched(found, old));
    departed.push(unmatched(old, found));
  }
  return unmatched(arrived.flat(), departed.flat()).map(({ finding }) => finding);
}

interface KeyedFinding {
  key: string;
  finding: Observation;
}

function keyed(findings: readonly Observation[], { text }: FileVersion): KeyedFinding[] {
  const lines = findings.length > 0 ? linesOf(text) : [];
  return findings.map((finding) => ({
    key: `${finding.rule} ${squeeze(finding.subject ?? lines[finding.line - 1] ?? "")}`,
    finding,
  }));
}

function unmatched(some: readonly KeyedFinding[], others: readonly KeyedFinding[]): KeyedFinding[] {
  return subtract(some, others, ({ key }) => key);
}
