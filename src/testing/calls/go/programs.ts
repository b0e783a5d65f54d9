// What is added to a copy of a Go module, to record calls and to make them again. No line of the project's moves.
import fs from "node:fs";
import path, { posix } from "node:path";
import { groupBy } from "../../../core/lists.ts";
import { squeeze } from "../../../core/text.ts";
import { childOfKind, endOf, startOf } from "../../../languages/nodes.ts";
import type { ParsedFile } from "../../../languages/parse.ts";
import { shippedPath } from "../../../platform/package.ts";
import type { FileEdits } from "../../session.ts";
import { commandsOf } from "../../suites/commands.ts";
import type { Suite } from "../../suites/suite.ts";
import type { BackendRequest, Entry, Instrumentation, Replayer } from "../backend.ts";
import { type Callee, compile, replayerOf } from "../compiled/replayer.ts";
import { type Insertion, manifestAbove, withInsertions } from "../compiled/source.ts";
import { ownerOf } from "../entries.ts";
import { findConstructors, nameResults } from "./constructors.ts";
import { calleeOf, packageOf, parametersOf } from "./signature.ts";

const HARNESS = "proofmarkcalls";
const literal = JSON.stringify;

/** A function keeps its key when it moves to another file of its package. */
export function keyOf({ file, name }: Callee): string {
  return `${posix.dirname(file)}:${name}`;
}

export async function instrument(request: BackendRequest, folder: string): Promise<Instrumentation> {
  const additions = [
    ...request.entries.map((entry, index) => ({ entry, insertions: [recordingIn(entry, index)] })),
    ...(await findConstructors(request)).map((entry) => ({ entry, insertions: makingIn(entry) })),
  ];
  const edits = new Map<string, string>();
  for (const [file, own] of groupBy(additions, ({ entry }) => entry.file)) {
    const { parsed } = (own[0] as { entry: Entry }).entry;
    const { harness } = await addHarness(edits, file, request);
    const insertions = [importOf(harness, parsed), ...own.flatMap((addition) => addition.insertions)];
    edits.set(file, withInsertions(parsed.text, insertions));
  }
  return { edits, env: { PROOFMARK_CALLS: folder } };
}

function recordingIn(entry: Entry, index: number): Insertion {
  return atTopOf(entry, harnessCall("Record", entry, index));
}

function makingIn(entry: Entry): Insertion[] {
  const { name, insertions } = nameResults(entry);
  return [...insertions, atTopOf(entry, `defer ${harnessCall("Making", entry)}(&${name})`)];
}

function atTopOf({ definition: { body, node } }: Entry, statement: string): Insertion {
  return { offset: startOf(body ?? node) + 1, text: `${statement};` };
}

function harnessCall(method: string, entry: Entry, index = -1): string {
  const parameters = parametersOf(entry);
  const pointers = parameters.map(({ name, type, isVariadic }) =>
    name ? `&${name}` : `new(${isVariadic ? "[]" : ""}${squeeze(type.text())})`,
  );
  const fields = [
    `Entry: ${index}`,
    `Package: ${literal(packageOf(entry.parsed))}`,
    `Callee: ${literal(literal(calleeOf(entry)))}`,
    `IsVariadic: ${parameters.some(({ isVariadic }) => isVariadic)}`,
  ];
  return `${HARNESS}.Function{${fields.join(", ")}}.${method}(${pointers.join(", ")})`;
}

/** Builds a program for each package. It holds none of the project's tests, so it is quick to compile. */
export async function prepareReplay(request: BackendRequest, given: FileEdits): Promise<Replayer> {
  const { session, suite } = request;
  const { root, scratch } = session.workspace;
  const edits = new Map(given);
  const offered = [...request.entries, ...(await findConstructors(request))];
  const programs = new Map<string, { entries: Entry[]; edited: string[] }>();
  for (const [dir, members] of groupBy(offered, ({ file }) => posix.dirname(file))) {
    const first = members[0] as Entry;
    const { harness, own } = await addHarness(edits, first.file, request);
    // Each file offers its own functions, since its build constraints may leave it out.
    for (const [file, entries] of groupBy(members, (entry) => entry.file)) {
      const { parsed } = entries[0] as Entry;
      const text = withInsertions(given.get(file) ?? parsed.text, [importOf(harness, parsed)]);
      edits.set(file, `${text}\nfunc init() {\n${entries.map(offerOf).join("")}}\n`);
    }
    const [file, text] = mainFileFor(packageOf(first.parsed), own, harness);
    edits.set(posix.join(dir, file), text);
    programs.set(path.join(root, dir, posix.dirname(file)), { entries: members, edited: [own, harness] });
  }
  await session.edit(edits);

  const commands = new Map<string, string[]>();
  for (const [index, [source, { entries, edited }]] of [...programs].entries()) {
    const program = path.join(scratch, `go-calls-${index}`);
    // No cache has the edited packages, and optimising them would take longer than all the calls.
    const flags = [...edited.map((name) => `-gcflags=${name}=-N -l -dwarf=false`), "-ldflags=-s -w"];
    const build = ["go", "build", ...buildFlagsOf(suite), ...flags, "-o", program, source];
    // Go runs none of the code that it builds, so only the calls are confined, and they need no build cache.
    await compile(request, build, {}, session.workspace.unconfined);
    for (const key of entries.map(calleeOf).map(keyOf)) commands.set(key, [program, key]);
  }
  return { ...replayerOf(request, commands), env: { ...suite.env, GOCACHE: "off" } };
}

function offerOf(entry: Entry): string {
  const receiver = ownerOf(entry) && `(${parametersOf(entry)[0]?.type.text()}).`;
  return `\t${HARNESS}.Offer(${literal(keyOf(calleeOf(entry)))}, ${receiver}${entry.definition.name})\n`;
}

/**
 * The path, from the package's folder, and the text of the file that starts the calls. A program cannot be imported,
 * so there it is the last file to be initialised, and ends the process before `main` begins.
 */
function mainFileFor(name: string, own: string, harness: string): [file: string, text: string] {
  const head = `package main\n\nimport ${HARNESS} ${literal(harness)}\n`;
  const serve = `{ ${HARNESS}.Serve(${literal(name)}) }\n`;
  if (name === "main") return ["zzz_proofmark.go", `${head}\nfunc init() ${serve}`];
  return ["proofmarkreplay/main.go", `${head}import _ ${literal(own)}\n\nfunc main() ${serve}`];
}

/** Adds the harness to the module that holds a file. Gives the import paths of the harness and of the file's package. */
async function addHarness(
  edits: Map<string, string>,
  file: string,
  { tree }: BackendRequest,
): Promise<{ harness: string; own: string }> {
  const { dir, text } = await manifestAbove(file, "go.mod", tree);
  const module = /^module\s+"?([^\s"]+)/m.exec(text)?.[1] ?? "";
  const shipped = shippedPath("dist/harness/go");
  for (const name of fs.readdirSync(shipped))
    edits.set(posix.join(dir, HARNESS, name), fs.readFileSync(path.join(shipped, name), "utf8"));
  return {
    harness: `${module}/${HARNESS}`,
    own: posix.join(module, posix.relative(dir, posix.dirname(file))),
  };
}

function importOf(harness: string, { root }: ParsedFile): Insertion {
  const offset = endOf(childOfKind(root, "package_clause") ?? root);
  return { offset, text: `; import ${HARNESS} ${literal(harness)}` };
}

/** Those of the suite's flags that choose which code is built. */
function buildFlagsOf(suite: Suite): string[] {
  const args = commandsOf(suite).flatMap((words) => words.map(({ value }) => value));
  return args.flatMap((arg, at) => {
    if (/^--?(tags|mod)$/.test(arg)) return `${arg}=${args[at + 1]}`;
    return /^--?(tags=|mod=|trimpath$)/.test(arg) ? arg : [];
  });
}
