// A sighting is what a branch's last run knew when it reported a finding: enough to tell, when a later run is
// silent, whether the finding was fixed or merely not looked at.
import fs from "node:fs";
import path from "node:path";
import type { Change, ChangedFile, Selection } from "../../core/change.ts";
import type { Finding } from "../../core/finding.ts";
import { PROFILES, type Profile } from "../../core/gates.ts";
import { digest } from "../../core/hash.ts";
import { squeeze } from "../../core/text.ts";
import type { GateRow, Verdict } from "../../core/verdict.ts";
import { decodeText } from "../../platform/encoding.ts";
import type { LedgerDatabase } from "./database.ts";

/** Where a run was made, and what it looked at. */
export interface RunScope {
  root: string;
  branch: string;
  change: Pick<Change, "base" | "files">;
  selection: Selection["kind"];
  /** Paths were given, so the change may hold more than `change.files`. */
  isNarrowed: boolean;
}

interface Sighting {
  number: number;
  id: string;
  gate: string;
  file: string;
  /** How the change was selected, and its base. */
  view: string;
  profile: Profile;
  /** The file's blob in that base. */
  before: string;
  /** The digest of the finding's line. */
  code: string;
}

/** Under these, a file that has left the change was put back as it was, not merely unstaged or left out of a patch. */
const WHOLE_SELECTIONS: Selection["kind"][] = ["uncommitted", "committed", "base", "full"];

export class Sightings {
  readonly #db: LedgerDatabase;
  readonly #verdict: Verdict;
  readonly #scope: RunScope;
  readonly #view: string;
  readonly #files = new Map<string, ChangedFile>();
  readonly #lines = new Map<string, string[]>();

  constructor(db: LedgerDatabase, verdict: Verdict, scope: RunScope) {
    this.#db = db;
    this.#verdict = verdict;
    this.#scope = scope;
    this.#view = `${scope.selection} ${scope.change.base}`;
    for (const file of scope.change.files) if (file.before) this.#files.set(file.before.path, file);
    for (const file of scope.change.files) this.#files.set(file.path, file);
  }

  note({ id, file, line }: Finding): void {
    const text = this.#linesOf(file)[line - 1];
    this.#db.run(
      "INSERT OR REPLACE INTO sightings SELECT ?, number, file, ?, ?, ?, ? FROM findings WHERE id = ?",
      this.#scope.branch,
      this.#view,
      this.#verdict.profile,
      this.#files.get(file)?.before?.blob ?? "",
      text ? lineDigest(text) : "",
      id,
    );
  }

  /** Accepts the branch's pending findings that this run would have reported, were they still there. */
  acceptFixed(reported: ReadonlySet<string>): void {
    const rows = new Map<string, GateRow>(
      this.#verdict.gates.filter(isDecided).map((row) => [row.gate, row]),
    );
    for (const sighting of this.#candidates()) {
      const row = rows.get(sighting.gate);
      const passedOver = [...(row?.leftOut ?? []), ...(row?.notCompared ?? [])];
      const isLeftOut = passedOver.some(({ file }) => file === sighting.file);
      if (row && !isLeftOut && !reported.has(sighting.id) && this.#wasLookedAt(sighting))
        this.#accept(sighting);
    }
    for (const sighting of this.#reverted()) if (!reported.has(sighting.id)) this.#accept(sighting);
  }

  #accept({ number }: Sighting): void {
    this.#db.run("UPDATE findings SET outcome = 'accepted', fixed = 1 WHERE number = ?", number);
    this.#db.run("DELETE FROM sightings WHERE finding = ?", number);
  }

  /** Where the working tree is again what a change started from, no gate need look: all that it introduced is gone. */
  #reverted(): Sighting[] {
    const { branch, selection } = this.#scope;
    if (selection !== "uncommitted") return [];
    const views = ["uncommitted", "staged"].map((kind) => `${kind} ${this.#verdict.change.tree}`);
    return this.#db.all(select("sightings_by_view", "view IN (?, ?)"), branch, ...views);
  }

  #candidates(): Sighting[] {
    const { branch } = this.#scope;
    const onFiles = select("sightings_by_file", "s.file IN (SELECT value FROM json_each(?))");
    const sql = `${onFiles} UNION ${select("sightings_by_view", "view = ?")}`;
    return this.#db.all(sql, branch, JSON.stringify([...this.#files.keys()]), branch, this.#view);
  }

  #wasLookedAt(sighting: Sighting): boolean {
    const { selection, isNarrowed } = this.#scope;
    const isAsDeep = PROFILES.indexOf(this.#verdict.profile) >= PROFILES.indexOf(sighting.profile);
    const file = this.#files.get(sighting.file);
    if (!file)
      return isAsDeep && sighting.view === this.#view && !isNarrowed && WHOLE_SELECTIONS.includes(selection);
    if (!this.#isOnDisk(file)) return false;
    // Gates speak of changed lines only, so a fault that was committed since goes unreported while it still stands.
    if (isAsDeep && (!file.before || file.before.blob === sighting.before)) return true;
    if (!file.after) return true;
    return (
      sighting.code !== "" && !this.#linesOf(file.path).some((line) => lineDigest(line) === sighting.code)
    );
  }

  /** The index or a commit may lack a fault that the working copy still has. */
  #isOnDisk({ path: name, after }: ChangedFile): boolean {
    const { selection, root } = this.#scope;
    if (selection === "uncommitted" || selection === "full") return true;
    const file = path.join(root, name);
    const isFile = fs.existsSync(file) && fs.statSync(file).isFile();
    return isFile ? (decodeText(fs.readFileSync(file)) ?? "") === after?.text : !after;
  }

  #linesOf(file: string): string[] {
    const lines = this.#lines.get(file) ?? this.#files.get(file)?.after?.text.split("\n") ?? [];
    this.#lines.set(file, lines);
    return lines;
  }
}

function select(index: string, where: string): string {
  return `SELECT number, id, gate, s.file, view, profile, before, code
    FROM sightings s INDEXED BY ${index} CROSS JOIN findings ON number = finding
    WHERE s.branch = ? AND ${where} AND outcome = 'pending'`;
}

function isDecided({ result, gaps, faults }: GateRow): boolean {
  return ["PASS", "WARN", "FAIL"].includes(result) && !gaps?.length && !faults?.length;
}

/** The line itself is not kept, as it may hold a secret. */
function lineDigest(line: string): string {
  return digest(squeeze(line)).slice(0, 8);
}
