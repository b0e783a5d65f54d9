import { posix } from "node:path";
import { byText } from "../../../core/text.ts";
import { nameOf } from "../../../languages/nodes.ts";
import { roleOf as roleOfFile } from "../../../languages/roles.ts";
import { shippedPath } from "../../../platform/package.ts";
import type { BackendRequest, Entry, Instrumentation } from "../backend.ts";
import { attributeOf, classesOf, parametersOf, roleOf } from "./definition.ts";
import { asciiLiteral } from "./render.ts";

/** Besides the entries' own files, so many of the nearest that make objects are watched. */
const MOST_FILES = 200;

/** Adds a last line to each file, so that no line moves and any runner will do. */
export async function instrument(request: BackendRequest, folder: string): Promise<Instrumentation> {
  const { entries, session, tree } = request;
  const files = new Set([...entries.map(({ file }) => file), ...(await filesThatMakeObjects(request))]);
  const harness = asciiLiteral(shippedPath("dist/harness"));
  const edits = [...(await tree.readAll(files))].map(([file, text]): [string, string] => {
    const own = entries.flatMap((entry, index) => (entry.file === file ? describe(entry, index) : []));
    const settings = JSON.stringify({ root: session.workspace.root, folder, file, entries: own });
    const load = `${harness} in __import__("sys").path or __import__("sys").path.append(${harness})`;
    return [file, `${text}\n${load}; __import__("proofmark_recorder").watch(${asciiLiteral(settings)})\n`];
  });
  // A failure of this run is never shown, so pytest need not rewrite assertions or format tracebacks.
  const given = request.suite.env?.PYTEST_ADDOPTS ?? process.env.PYTEST_ADDOPTS ?? "";
  return { edits: new Map(edits), env: { PYTEST_ADDOPTS: `${given} --assert=plain --tb=no` } };
}

function describe({ definition: { node }, isIndirect = false }: Entry, index: number): object {
  return {
    index,
    isIndirect,
    path: [...classesOf(node).map(nameOf), attributeOf(node)].join("."),
    role: roleOf(node),
    takesNothing: parametersOf(node).every(({ fallback }) => fallback),
  };
}

/** A test may reach an entry through any public function, with an object of any of the project's classes. */
async function filesThatMakeObjects({ tree, entries }: BackendRequest): Promise<string[]> {
  const matches = await tree.grep(["class", "def"], ["*.py"]);
  const makers = matches.filter(({ text }) => /^(\s*class \w|(async )?def [a-z])/.test(text));
  const files = new Set(makers.map(({ file }) => file));
  const folders = [...new Set(entries.map(({ file }) => posix.dirname(file)))];
  const distanceOf = (file: string): number =>
    Math.min(...folders.map((folder) => posix.relative(folder, file).split("/").length));
  return [...files]
    .filter((file) => roleOfFile(file) === "source")
    .sort((a, b) => distanceOf(a) - distanceOf(b) || byText(a, b))
    .slice(0, MOST_FILES);
}
