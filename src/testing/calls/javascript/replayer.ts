import fs from "node:fs/promises";
import path, { posix } from "node:path";
import { tryParseJson } from "../../../core/json.ts";
import { readManifests } from "../../../languages/imports/reader.ts";
import { enclosing } from "../../../languages/nodes.ts";
import { parseText } from "../../../languages/parse.ts";
import { roleOf } from "../../../languages/roles.ts";
import { applyWraps } from "../../../languages/wraps.ts";
import { isWithin } from "../../../platform/folders.ts";
import type { Tree } from "../../../platform/git/tree.ts";
import { shippedPath } from "../../../platform/package.ts";
import { readPathAliases } from "../../../projects/tsconfig.ts";
import { EXPOSE_SCOPE, type ReplayerSettings } from "../../harness/calls/protocol.ts";
import type { FileEdits } from "../../session.ts";
import type { BackendRequest, Entry, Replayer } from "../backend.ts";
import { entriesIn } from "../entries.ts";
import { startOfStatements } from "./instrument.ts";

type Aliases = ReplayerSettings["aliases"];

const MEMORY_MB = 512;
const MOST_READERS = 300;
/** After a dot, or in a pattern that a declaration unpacks. */
const PROPERTY_READ = /\b(?=[A-Za-z])(?<=[\w)\]?!]\.|\b(?:const|let) \{[\w ,]{0,80})[A-Za-z]\w*\b(?!\()/g;

/** Each mutant is another version of the same tree. */
const namesByTree = new WeakMap<Tree, Map<string, Promise<Set<string>>>>();

export async function prepareReplay(request: BackendRequest, edits: FileEdits): Promise<Replayer> {
  const { session, tree, counterpart = tree, suite, entries } = request;
  const { root, scratch } = session.workspace;
  const wrapped = entries.filter((entry) => scopeAround(entry) !== undefined);
  const texts = new Map(wrapped.map(({ file, parsed }) => [file, edits.get(file) ?? parsed.text]));
  await session.edit(
    new Map([...edits, ...[...texts].map(([file, text]) => [file, exposed(file, text)] as const)]),
  );
  const [ours, theirs] = await Promise.all([
    namesReadIn(tree, suite.dir),
    namesReadIn(counterpart, suite.dir),
  ]);
  const settingsFile = path.join(scratch, "replayer.json");
  const settings: ReplayerSettings = {
    root,
    publicNames: [...ours].filter((name) => theirs.has(name)),
    aliases: await aliasesIn(tree),
  };
  await fs.writeFile(settingsFile, JSON.stringify(settings));
  const program = shippedPath("dist/harness/call-replayer.cjs");
  return {
    command: [process.execPath, `--max-old-space-size=${MEMORY_MB}`, program, settingsFile],
    cwd: suite.dir,
    env: { TZ: "UTC" },
  };
}

/** Where to get at a function that is not at the top of its file, as in a UMD module. */
function scopeAround({ definition }: Entry): number | undefined {
  const block = enclosing(definition.node, "statement_block").at(-1);
  return block && startOfStatements(block);
}

function exposed(file: string, text: string): string {
  const parsed = parseText(file, text);
  const places = new Set(parsed ? entriesIn(file, parsed).flatMap((entry) => scopeAround(entry) ?? []) : []);
  return applyWraps(
    text,
    [...places].map((at) => ({ start: at, end: at, before: `;${EXPOSE_SCOPE}`, after: "" })),
  );
}

/**
 * JavaScript seldom marks a field as private, so one counts as public only if a test or a document reads it.
 */
function namesReadIn(tree: Tree, dir: string): Promise<Set<string>> {
  const byFolder = namesByTree.get(tree) ?? new Map();
  namesByTree.set(tree, byFolder);
  if (!byFolder.has(dir)) byFolder.set(dir, findNamesReadIn(tree, dir));
  return byFolder.get(dir);
}

async function findNamesReadIn(tree: Tree, dir: string): Promise<Set<string>> {
  const isReader = (file: string): boolean =>
    isWithin(dir, file) && /\.([cm]?[jt]sx?|md)$/.test(file) && ["test", "docs"].includes(roleOf(file));
  const texts = await tree.readAll([...(await tree.paths())].filter(isReader).slice(0, MOST_READERS));
  return new Set([...texts.values()].flatMap((text) => text.match(PROPERTY_READ) ?? []));
}

/** Those of the deepest folder come first. */
async function aliasesIn(tree: Tree): Promise<Aliases> {
  const [configs, manifests] = await Promise.all([
    readPathAliases(tree),
    readManifests(tree, "package.json"),
  ]);
  return [
    ...[...configs].flatMap(([config, list]) =>
      list.map((alias) => ({ ...alias, dir: posix.dirname(config) })),
    ),
    ...[...manifests].flatMap(([dir, text]) => packageAliases(dir, Object(tryParseJson(text)))),
  ].sort((a, b) => b.dir.length - a.dir.length);
}

/**
 * The repository's own packages are loaded from their source where it can be found, since a build may be
 * stale.
 */
function packageAliases(dir: string, manifest: Record<string, unknown>): Aliases {
  const { name, imports, exports, main = "index" } = manifest;
  const aliases = (scope: string, pattern: string, targets: unknown): Aliases =>
    targetsIn(targets)
      .flatMap((target) => [target.replace(/^(\.\/)?(dist|build)\/((esm?|cjs)\/)?/, "src/"), target])
      .map((target) => ({ dir: scope, pattern, path: posix.join(dir, target) }));
  const own = Object.entries(Object(imports)).flatMap(([pattern, targets]) => aliases(dir, pattern, targets));
  if (typeof name !== "string" || roleOf(posix.join(dir, "index.js")) !== "source") return own;
  const subpaths = Object.entries(Object(exports)).filter(([key]) => key.startsWith("."));
  const table: [string, unknown][] =
    subpaths.length > 0
      ? subpaths
      : [
          [".", exports ?? main],
          ["./*", "*"],
        ];
  return [...own, ...table.flatMap(([subpath, targets]) => aliases(".", name + subpath.slice(1), targets))];
}

function targetsIn(conditions: unknown): string[] {
  if (typeof conditions === "string") return [conditions];
  return Object.entries(Object(conditions)).flatMap(([condition, targets]) =>
    /^(types|browser|react-native|deno|bun|worker)/.test(condition) ? [] : targetsIn(targets),
  );
}
