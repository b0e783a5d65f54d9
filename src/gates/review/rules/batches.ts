import path from "node:path";
import type { ChangedFile } from "../../../core/change.ts";
import { groupBy, sumOf } from "../../../core/lists.ts";
import { byText } from "../../../core/text.ts";
import { BATCH_LIMITS, type CodeListing, halvesOf, listingsOf } from "../../../models/listing.ts";

/** What one task is asked to review. */
export type ReviewBatch = CodeListing[];

/** Files that share a name, such as a source file and its test. */
type FileGroup = ChangedFile[];

/** The files that a file imports. */
type ImportLookup = (path: string) => readonly string[];

/** Shares the files out among tasks. A test stays with the file that it is named for, and a file near its imports. */
export function batchesOf(files: readonly ChangedFile[], importsOf: ImportLookup = () => []): ReviewBatch[] {
  const batches: ReviewBatch[] = [];
  for (const unit of clustersOf(groupByStem(files), importsOf).flatMap(unitsOf)) {
    const last = batches.at(-1);
    if (last && fits([...last, ...unit])) last.push(...unit);
    else batches.push(unit);
  }
  return batches;
}

/** What to ask in place of a batch that is too long for the model. Nothing, if it cannot be made shorter. */
export function splitBatch(batch: ReviewBatch): ReviewBatch[] {
  if (batch.length < 2) return batch.flatMap(halvesOf).map((half) => [half]);
  const middle = Math.ceil(batch.length / 2);
  return [batch.slice(0, middle), batch.slice(middle)];
}

/** The largest pieces that each fit in a batch: the whole cluster, or else its families, or else their listings. */
function unitsOf(cluster: readonly FileGroup[]): ReviewBatch[] {
  const families = cluster.map((family) => family.flatMap(listingsOf));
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
  return (
    listings.length <= BATCH_LIMITS.files &&
    sumOf(listings, (listing) => listing.changedLines) <= BATCH_LIMITS.changedLines &&
    sumOf(listings, (listing) => listing.text.length) <= BATCH_LIMITS.characters
  );
}

/** Models attend unevenly to a long prompt, so each cycle starts at another file, and every second one runs backwards. */
export function orderForCycle<T>(cycle: number, batch: readonly T[]): T[] {
  const start = Math.floor((cycle - 1) / 2) % batch.length;
  const turned = [...batch.slice(start), ...batch.slice(0, start)];
  return cycle % 2 === 0 ? turned.toReversed() : turned;
}
