import type { SgNode } from "@ast-grep/napi";
import { isCommentLine } from "../../languages/blocks.ts";
import { type FunctionDefinition, functionsOf } from "../../languages/functions.ts";
import type { ImportGraph } from "../../languages/imports/graph.ts";
import { READS_FILES } from "../../languages/imports/reader.ts";
import { endLineOf, lineOf } from "../../languages/nodes.ts";
import { type ParsedFile, parse } from "../../languages/parse.ts";
import { roleOf } from "../../languages/roles.ts";
import { tokensOf } from "../../languages/tests/tokens.ts";
import type { GrepMatch, Tree } from "../../platform/git/tree.ts";
import { type Callable, isDecorated, mayCallMethodsOf, plainMethodAt } from "./methods.ts";

const DEFINES =
  /^(?:export |pub(?:\(\w+\))? )?(?:async |const |unsafe )*(?:function\*? |const |def |func |fn |(?:module\.)?exports\.)(\w+)/;
const CALLED_UNNAMED = /^(main|init|__\w+__|pytest_\w+)$/;
const ONLY_LISTS_NAMES =
  /^(import\b|from\b|(pub )?use\b|export\s*\{|__all__\b|module\.exports\s*=\s*\{[\w\s,]*\};?$|const \{[\w\s,]*\} = require\()/;
const REFLECTS = /\b(getattr|getmembers|globals|vars|dir|eval)\(|__dict__/;
const NAMESPACE = /(?:\* as |\bimport (?=\w+ from ["']\.))(\w+)|\b(\w+) = (?:require|await import)\(["']\./g;
const MOST_CALLERS = 25;

/** Tells what no test can reach. Every doubt counts as reaching. */
export class Reachability {
  readonly #tree: Tree;
  readonly #graph: ImportGraph;
  readonly #loaded: Set<string>;
  /** Some test may run code that it does not import. */
  readonly #isOpen: boolean;

  constructor(tree: Tree, paths: ReadonlySet<string>, graph: ImportGraph) {
    this.#tree = tree;
    this.#graph = graph;
    const code = [...paths].filter((path) => graph.has(path));
    // Any Rust file may hold tests, if only in its comments.
    const tests = code.filter(
      (path) => roleOf(path) === "test" || /\.rs$|(^|\/)setup[^/]*\.[jt]sx?$/.test(path),
    );
    this.#loaded = graph.dependenciesOf([...tests, ...code.filter((path) => roleOf(path) === "config")]);
    this.#isOpen = [...graph.dependenciesOf(tests)].some(
      (file) => (graph.whyIncomplete(file) ?? READS_FILES) !== READS_FILES,
    );
  }

  async misses(file: string, parsed: ParsedFile, definition: FunctionDefinition): Promise<boolean> {
    if (!this.#graph.has(file) || /^\s*>>> /m.test(parsed.text)) return false;
    if (!this.#loaded.has(file)) return !this.#isOpen;
    const subject = calledByNameAt(parsed, definition.line);
    if (subject?.name !== definition.name) return false;

    const names = new Set([definition.name]);
    const homes = new Set([file]);
    const owners = [subject.owner];
    for (const name of names) {
      for (const mention of await this.#tree.grep([name])) {
        const caller = await this.#callerAt(mention, name);
        if (caller === "anyone" || names.size > MOST_CALLERS) return false;
        if (caller === "nobody") continue;
        names.add(caller.name);
        homes.add(mention.file);
        owners.push(caller.owner);
      }
    }
    const users = [...this.#graph.dependentsOf(homes)].filter((user) => this.#loaded.has(user));
    const classes = [...new Set(owners.flatMap((owner) => owner ?? []))];
    const texts = [...(await this.#tree.readAll(users)).values()];
    return !texts.some((text) => mayCallUnnamed(text) || mayCallMethodsOf(classes, text));
  }

  async #callerAt({ file, line, text }: GrepMatch, name: string): Promise<Callable | "anyone" | "nobody"> {
    const role = roleOf(file);
    if (role === "docs") return "nobody";
    if (role !== "source" || !this.#graph.has(file)) return "anyone";
    if (!this.#loaded.has(file)) return this.#isOpen ? "anyone" : "nobody";
    if (isCommentLine(text)) return file.endsWith(".rs") ? "anyone" : "nobody";
    const parsed = parse({ path: file, blob: file, kind: "text", text: (await this.#tree.read(file)) ?? "" });
    if (!parsed) return "anyone";
    const isListed = ONLY_LISTS_NAMES.test(statementAt(parsed, line)?.text() ?? "");
    if (isListed && !text.includes(`${name} as `)) return "nobody";
    return calledByNameAt(parsed, line) ?? "anyone";
  }
}

function calledByNameAt(parsed: ParsedFile, line: number): Callable | undefined {
  const name = plainFunctionAt(parsed, line);
  return name ? { name } : plainMethodAt(parsed, line);
}

function statementAt({ root }: ParsedFile, line: number): SgNode | undefined {
  const [statement, other] = root
    .namedChildren()
    .filter((node) => lineOf(node) <= line && line <= endLineOf(node));
  return other && !String(other.kind()).includes("comment") ? undefined : statement;
}

/** The name of the function around a line, if only that name can call it: no method, nothing decorated. */
function plainFunctionAt(parsed: ParsedFile, line: number): string | undefined {
  const statement = statementAt(parsed, line);
  const name = DEFINES.exec(statement?.text() ?? "")?.[1];
  if (!statement || !name || CALLED_UNNAMED.test(name) || isDecorated(statement)) return undefined;
  const isFunction = functionsOf(parsed).some(
    (found) => found.name === name && found.line === lineOf(statement),
  );
  return isFunction ? name : undefined;
}

/** Whether code looks functions up by reflection, or passes a whole module around. */
function mayCallUnnamed(text: string): boolean {
  if (REFLECTS.test(text)) return true;
  const modules = [...text.matchAll(NAMESPACE)].map(([, imported, required]) => imported ?? required);
  const tokens = modules.length > 0 ? tokensOf(text, "slashes") : [];
  const isBare = (index: number): boolean => ![".", "("].includes(tokens[index + 1] ?? "");
  return modules.some((name) => tokens.filter((token, index) => token === name && isBare(index)).length > 1);
}
