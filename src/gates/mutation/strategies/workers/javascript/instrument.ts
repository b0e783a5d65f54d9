import type { SgNode } from "@ast-grep/napi";
import type { Mutant } from "../../../../../core/mutation/mutant.ts";
import { parseWith } from "../../../../../languages/grammars.ts";
import { languageOf } from "../../../../../languages/index.ts";
import { findKinds } from "../../../../../languages/nodes.ts";
import { applyWraps, loopCounters, oneLine, type TextWrap, withoutTypeChecks, wrapOf } from "./edits.ts";
import { IS_ON, prelude } from "./prelude.ts";
import { opensStatement, switchableNode } from "./sites.ts";

export interface InstrumentedFile {
  text: string;
  /** The mutants that were compiled in. The others can only be tried by editing the file. */
  switched: Mutant[];
}

type Parse = (text: string) => SgNode;

const SCRIPT_GRAMMARS = ["JavaScript", "TypeScript", "Tsx"];

/**
 * Compiles a file's mutants into it, each behind a switch, and keeps its line numbers.
 *
 * @param trail A file. Where the code runs with no switchboard, as in a child process or a worker thread, it
 * appends the id of each mutant that it reaches, one to a line.
 */
export function instrument(
  path: string,
  text: string,
  mutants: readonly Mutant[],
  trail?: string,
): InstrumentedFile {
  const grammar = languageOf(path, text)?.grammar;
  if (!grammar || !SCRIPT_GRAMMARS.includes(grammar)) return { text, switched: [] };
  const parse: Parse = (source) => parseWith(grammar, source);
  const root = parse(text);

  const switches = mutants.flatMap((mutant) => {
    const node = switchableNode(root, mutant);
    const code = node && replacementCode(mutant, parse);
    return node && code !== undefined ? { mutant, wrap: switchAt(node, mutant, code) } : [];
  });
  if (switches.length === 0) return { text, switched: [] };

  const body = applyWraps(text, [...loopCounters(root), ...switches.map(({ wrap }) => wrap)]);
  const unchecked = grammar === "JavaScript" ? body : withoutTypeChecks(body, parse(body));
  return { text: unchecked + prelude(trail), switched: switches.map(({ mutant }) => mutant) };
}

function switchAt(node: SgNode, { id, site }: Mutant, code: string): TextWrap {
  if (site === "statement") return wrapOf(node, `{if (${IS_ON}(${id})) ${code} else {`, "}}");
  return wrapOf(node, `${opensStatement(node) ? "void 0, " : ""}(${IS_ON}(${id}) ? ${code} : (`, "))");
}

/** The replacement in brackets or braces, on one line, with its loops counted. Undefined if it does not parse. */
function replacementCode({ site, replacement }: Mutant, parse: Parse): string | undefined {
  const source = site === "statement" ? `{${replacement}\n}` : `(${replacement}\n)`;
  const root = parse(source);
  if (findKinds(root, ["ERROR"]).length > 0) return undefined;
  return oneLine(parse(applyWraps(source, loopCounters(root)))).replace(/;$/, "");
}
