import fs from "node:fs";
import path from "node:path";
import type { Change, ChangedFile } from "../core/change.ts";
import { UsageError } from "../core/errors.ts";
import { count, listSome } from "../core/text.ts";
import { codeTree } from "../platform/git/code-tree.ts";
import type { TreeComparison } from "../platform/git/comparison.ts";
import { readChangedFiles } from "../platform/git/diff.ts";
import { listChangedEntries, type TreeEntryPair } from "../platform/git/entries.ts";
import type { Repository } from "../platform/git/repository.ts";

export interface PathScope {
  /** The folder that `paths` are relative to. */
  cwd: string;
  paths: readonly string[];
  ignore: readonly string[];
  /** During a merge, keep the files that come unchanged from one parent too. */
  isWholeMerge?: boolean;
}

export interface LoadedChange {
  change: Change;
  /** During a merge, the same files set against each of the other parents. */
  otherSides: Change[];
  /** The edits to Proofmark's own records, which `change` leaves out. */
  bookkeeping?: Change;
  notes: string[];
}

/** Reads the files of a comparison that are in scope. */
export async function readChange(
  repository: Repository,
  comparison: TreeComparison,
  scope: PathScope,
): Promise<LoadedChange> {
  const { otherParents, ...sides } = comparison;
  const codeFrom = async (parent: string): Promise<{ base: string; tree: string }> => {
    const [base, tree] = await Promise.all([codeTree(repository, parent), codeTree(repository, sides.tree)]);
    return { base, tree };
  };
  const [pairs = [], ...otherPairs] = await Promise.all(
    [sides.base, ...otherParents].map(async (parent) => {
      const code = await codeFrom(parent);
      return listChangedEntries(repository, code.base, code.tree);
    }),
  );
  const otherPaths = otherPairs.map((list) => new Set(list.map((pair) => pair.path)));
  const fresh = pairs.filter(
    (pair) => scope.isWholeMerge || otherPaths.every((paths) => paths.has(pair.path)),
  );
  const named = narrow(repository, fresh, scope);
  const isIgnored = await matcherOf(scope.ignore);
  // A file moved into an ignored folder has left the code that is judged, so the move itself is judged.
  const ignored = new Set(named.filter((pair) => pathsOf(pair).every(isIgnored)).map((pair) => pair.path));
  const judged = new Set(named.map((pair) => pair.path).filter((name) => !ignored.has(name)));

  const against = async (base: string, list: readonly TreeEntryPair[]): Promise<Change> => {
    // What a whole merge brings to the other parent is a different set of files.
    const isJudged = (pair: TreeEntryPair): boolean =>
      scope.isWholeMerge && base !== sides.base ? !pathsOf(pair).every(isIgnored) : judged.has(pair.path);
    const inScope = list.filter(isJudged);
    const code = await codeFrom(base);
    return { ...sides, base, code, files: await readChangedFiles(repository, code, inScope) };
  };
  const change = await against(sides.base, pairs);
  const otherSides = await Promise.all(
    otherParents.map((parent, index) => against(parent, otherPairs[index] ?? [])),
  );

  const notes = change.files.flatMap(submoduleNote);
  if (otherParents.length > 0)
    notes.push("A merge is in progress: only what differs from every parent counts as new.");
  if (ignored.size > 0)
    notes.push(`The configuration ignores ${count(ignored.size, "file")}: ${listSome([...ignored])}.`);
  const bookkeeping = scope.paths.length === 0 ? await readBookkeeping(repository, change, pairs) : undefined;
  return { change, otherSides, bookkeeping, notes };
}

async function readBookkeeping(
  repository: Repository,
  { code, ...change }: Change,
  inCode: readonly TreeEntryPair[],
): Promise<Change | undefined> {
  if (code?.tree === change.tree) return undefined;
  const taken = new Set(inCode.map((pair) => pair.path));
  const pairs = (await listChangedEntries(repository, change.base, change.tree)).filter(
    (pair) => !taken.has(pair.path),
  );
  return pairs.length > 0
    ? { ...change, files: await readChangedFiles(repository, change, pairs) }
    : undefined;
}

function pathsOf({ before, after }: TreeEntryPair): string[] {
  return [before, after].flatMap((entry) => entry?.path ?? []);
}

async function matcherOf(globs: readonly string[]): Promise<(path: string) => boolean> {
  return globs.length === 0 ? () => false : (await import("../core/globs.ts")).matcher(globs);
}

function narrow(repository: Repository, pairs: TreeEntryPair[], { cwd, paths }: PathScope): TreeEntryPair[] {
  if (paths.length === 0) return pairs;
  const chosen = new Set<TreeEntryPair>();
  for (const given of paths) {
    const absolute = resolveFolders(path.resolve(cwd, given));
    const prefix = path.relative(repository.root, absolute);
    if (prefix === ".." || prefix.startsWith("../")) {
      throw new UsageError(`"${given}" is outside the repository.`, `Name a path under ${repository.root}.`);
    }
    const isUnder = (name: string): boolean =>
      prefix === "" || name === prefix || name.startsWith(`${prefix}/`);
    const matches = pairs.filter((pair) => pathsOf(pair).some(isUnder));
    if (matches.length === 0 && !fs.existsSync(absolute)) {
      throw new UsageError(
        `"${given}" is neither a path nor a command.`,
        'Check the name, or see "proofmark --help".',
      );
    }
    for (const pair of matches) chosen.add(pair);
  }
  return pairs.filter((pair) => chosen.has(pair));
}

/** Git reports the root with links resolved. The last part stays, as it may be a tracked link or a deleted file. */
function resolveFolders(absolute: string): string {
  if (fs.existsSync(absolute) && fs.statSync(absolute).isDirectory()) return fs.realpathSync(absolute);
  return path.join(resolveFolders(path.dirname(absolute)), path.basename(absolute));
}

function submoduleNote({ path: name, before, after }: ChangedFile): string[] {
  if (after?.kind !== "submodule") return [];
  const from = before?.kind === "submodule" ? `moves from ${before.blob.slice(0, 7)} to` : "is added at";
  return [`Submodule ${name} ${from} ${after.blob.slice(0, 7)}; its own files are not judged.`];
}
