import { decodeText } from "../../platform/encoding.ts";
import { listTree, SUBMODULE_MODE } from "../../platform/git/entries.ts";
import type { Repository } from "../../platform/git/repository.ts";
import type { Tree } from "../../platform/git/tree.ts";
import type { CacheStore } from "../../platform/store.ts";
import { LANGUAGES } from "../index.ts";
import { roleOf } from "../roles.ts";
import { ImportGraph } from "./graph.ts";
import type { ImportReader, ResolvedImports, ScannedImports } from "./reader.ts";

const SCAN_VERSION = 1;
const BLOBS_AT_ONCE = 2000;
const SYMBOLIC_LINK = "120000";
const INSTALLED = /(^|\/)(node_modules|site-packages|\.yarn)\//;

/** The part of a gate's context that building the graph needs. */
interface ImportGraphContext {
  repository: Repository;
  cache: CacheStore;
}

interface TreeFile {
  path: string;
  blob: string;
  isLink: boolean;
}

const known = new WeakMap<Tree, Promise<ImportGraph>>();

/** A tree's import graph, built once for all who ask. Only blobs that the last run did not see are read. */
export function loadImportGraph(tree: Tree, sources: ImportGraphContext): Promise<ImportGraph> {
  const graph = known.get(tree) ?? buildGraph(tree, sources);
  known.set(tree, graph);
  return graph;
}

async function buildGraph(tree: Tree, sources: ImportGraphContext): Promise<ImportGraph> {
  const entries = await listFiles(tree, sources.repository);
  const links = new Map<string, ResolvedImports>();
  const readers = new Set(
    await Promise.all(LANGUAGES.flatMap((language) => language.loadImportReader?.() ?? [])),
  );
  for (const reader of readers) {
    const own = entries.filter(({ path }) => reader.reads.test(path));
    if (own.length === 0) continue;
    const files = own.map(({ path }) => path);
    const [scans, link] = await Promise.all([
      scanAll(own, reader, sources),
      reader.prepare(files, tree, roleOf),
    ]);
    for (const { path, blob, isLink } of own) {
      const scan = isLink ? { names: [], doubt: "is a symbolic link" } : scans[blob];
      const { targets, doubt } = link(path, scan?.names ?? []);
      links.set(path, { targets, doubt: scan?.doubt ?? doubt });
    }
  }
  return new ImportGraph(links);
}

async function listFiles(tree: Tree, repository: Repository): Promise<TreeFile[]> {
  return (await listTree(repository, tree.id))
    .filter(({ path, mode }) => mode !== SUBMODULE_MODE && !INSTALLED.test(path))
    .map(({ path, mode, blob }) => ({ path, blob, isLink: mode === SYMBOLIC_LINK }));
}

async function scanAll(
  entries: readonly TreeFile[],
  reader: ImportReader,
  { repository, cache }: ImportGraphContext,
): Promise<Record<string, ScannedImports | undefined>> {
  const key = ["imports", SCAN_VERSION, reader.name];
  const remembered = (await cache.get<Record<string, ScannedImports>>(key)) ?? {};
  const scans = Object.fromEntries(entries.map(({ blob }) => [blob, remembered[blob]]));
  const unread = Object.keys(scans).filter((blob) => !scans[blob]);
  for (let start = 0; start < unread.length; start += BLOBS_AT_ONCE) {
    const blobs = unread.slice(start, start + BLOBS_AT_ONCE);
    const contents = await repository.readBlobs(blobs);
    for (const [index, blob] of blobs.entries()) {
      const text = contents[index] && decodeText(contents[index]);
      scans[blob] = text === undefined ? { names: [], doubt: "cannot be read" } : reader.scan(text);
    }
  }
  if (unread.length > 0) await cache.set(key, scans);
  return scans;
}
