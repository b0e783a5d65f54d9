import path from "node:path";
import { type ChangedFile, type FileVersion, linesIn } from "../../../core/change.ts";
import { groupBy, sumOf } from "../../../core/lists.ts";
import { byText, linesOf } from "../../../core/text.ts";
import { type CodeListing, halvesOf, listingsOf } from "../../../models/listing.ts";
import { importLines } from "../../../models/outline.ts";
import { excerptOf } from "./excerpts.ts";

/** About 40,000 tokens. A model that cannot take so many says so, and is then given halves. */
const MOST_CHARACTERS = 160_000;
const ROWS_NEAR_AN_EDIT = { source: 10, test: 2 };

/** What one task is asked to review. */
export type ReviewBatch = CodeListing[];

/** Files that share a name, such as a source file and its test. */
type FileGroup = ChangedFile[];

/** The files that a file imports. */
type ImportLookup = (path: string) => readonly string[];

type Lister = (file: ChangedFile) => CodeListing[];

/**
 * One batch, if the change fits. Otherwise a test stays with the file that it is named for, and a file near its
 * imports. Files in which only imports changed take the room that is left.
 */
export function batchesOf(
  files: readonly ChangedFile[],
  importsOf: ImportLookup = () => [],
  list: Lister = listingsOf,
): ReviewBatch[] {
  const moved = new Set(files.filter(changesOnlyImports));
  const clusters = clustersOf(groupByStem(files.filter((file) => !moved.has(file))), importsOf);
  const batches: ReviewBatch[] = [];
  const place = (unit: ReviewBatch, among: readonly ReviewBatch[]): void => {
    const home = among.find((batch) => fits([...batch, ...unit]));
    if (home) home.push(...unit);
    else batches.push(unit);
  };
  for (const unit of clusters.flatMap((cluster) => unitsOf(cluster, list))) place(unit, batches.slice(-1));
  for (const listing of [...moved].flatMap(list)) place([listing], batches);
  return batches;
}

/** A file's edits with only the code next to them, and with none for an import. */
export function briefListingsOf(file: ChangedFile, isTest = false): CodeListing[] {
  const edits = changesOnlyImports(file) ? 0 : ROWS_NEAR_AN_EDIT[isTest ? "test" : "source"];
  return listingsOf(file).map((listing) => excerptOf(listing, { edits }));
}

function changesOnlyImports({ before, after, hunks }: ChangedFile): boolean {
  const holds = (version: FileVersion | undefined, side: "added" | "removed"): boolean => {
    const lines = linesOf(version?.text ?? "");
    const imports = new Set(importLines(lines));
    const edited = hunks.flatMap((hunk) => linesIn(hunk[side]));
    return edited.every((line) => imports.has(line) || !lines[line - 1]?.trim());
  };
  return holds(after, "added") && holds(before, "removed");
}

/** What to ask in place of a batch that is too long for the model. Nothing, if it cannot be made shorter. */
export function splitBatch(batch: ReviewBatch): ReviewBatch[] {
  if (batch.length < 2) return batch.flatMap(halvesOf).map((half) => [half]);
  const middle = Math.ceil(batch.length / 2);
  return [batch.slice(0, middle), batch.slice(middle)];
}

/** The largest pieces that each fit in a batch: the whole cluster, or else its families, or else their listings. */
function unitsOf(cluster: readonly FileGroup[], list: Lister): ReviewBatch[] {
  const families = cluster.map((family) => family.flatMap(list));
  if (fits(families.flat())) return [families.flat()];
  return families.flatMap((listings) => (fits(listings) ? [listings] : listings.map((listing) => [listing])));
}

/** Families that are joined by imports, depth first, so that a cluster too large for a batch is cut along its branches. */
function clustersOf(families: readonly FileGroup[], importsOf: ImportLookup): FileGroup[][] {
  const owners = new Map(families.flatMap((family) => family.map(({ path }) => [path, family] as const)));
  const links = new Map(families.map((family) => [family, new Set<FileGroup>()]));
  for (const [file, family] of owners) {
    for (const imported of importsOf(file)) {
      const other = owners.get(imported);
      if (!other) continue;
      links.get(family)?.add(other);
      links.get(other)?.add(family);
    }
  }
  const unplaced = new Set(families);
  return families
    .map((first) => {
      const cluster: FileGroup[] = [];
      const ahead = [first];
      for (let next = ahead.pop(); next; next = ahead.pop()) {
        if (!unplaced.delete(next)) continue;
        cluster.push(next);
        ahead.push(...[...(links.get(next) ?? [])].reverse());
      }
      return cluster;
    })
    .filter((cluster) => cluster.length > 0);
}

function groupByStem(files: readonly ChangedFile[]): FileGroup[] {
  const sorted = files.toSorted((a, b) => byText(a.path, b.path));
  return [...groupBy(sorted, (file) => stemOf(file.path)).values()];
}

/** "cart", for cart.ts, cart.test.ts, test_cart.py, cart_test.go and CartTest.java alike. */
function stemOf(file: string): string {
  const [name = ""] = path.posix.basename(file).split(".");
  return name.replace(/^test_|_(test|spec)$|Tests?$/, "").toLowerCase();
}

function fits(listings: readonly CodeListing[]): boolean {
  return sumOf(listings, ({ text }) => text.length) <= MOST_CHARACTERS;
}

/** Models attend unevenly to a long prompt, so each cycle starts at another file, and every second one runs backwards. */
export function orderForCycle<T>(cycle: number, batch: readonly T[]): T[] {
  const start = Math.floor((cycle - 1) / 2) % batch.length;
  const turned = [...batch.slice(start), ...batch.slice(0, start)];
  return cycle % 2 === 0 ? turned.toReversed() : turned;
}
