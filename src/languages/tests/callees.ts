import { groupBy } from "../../core/lists.ts";
import { type FunctionDefinition, functionsOf } from "../functions.ts";
import type { ParsedFile } from "../parse.ts";
import type { ParsedTest } from "./dialect.ts";
import { closerOf, openerOfCall, splitOn, type Tokens } from "./tokens.ts";

interface Callee {
  name: string;
  /** Its definition, where the file has one. */
  local?: FunctionDefinition;
}

const byName = new WeakMap<ParsedFile, Map<string, FunctionDefinition[]>>();

/** What each call in the code of a test, or of one of its helpers, may reach. */
export function calleesIn(tokens: Tokens, parsed: ParsedFile, test: ParsedTest): Callee[] {
  return tokens.flatMap((name, index): Callee[] => {
    const opener = openerOfCall(tokens, index);
    if (opener === undefined) return [];
    const named = namedIn(parsed, name);
    if (parsed.language.id === "java" && named.length > 1) {
      return overloadsFor(tokens.slice(opener + 1, closerOf(tokens, opener)), named).map((local) => ({
        name,
        local,
      }));
    }
    if (name === test.name) return [];
    return [{ name, local: named.findLast((found) => found.line <= test.endLine) ?? named[0] }];
  });
}

/** Types are not known here, so any overload that takes as many arguments may be the one. */
function overloadsFor(given: Tokens, overloads: FunctionDefinition[]): FunctionDefinition[] {
  const count = given.length > 0 ? splitOn(given, [","]).length : 0;
  const fitting = overloads.filter(({ node }) => {
    const parameters = node.field("parameters")?.namedChildren() ?? [];
    return parameters.at(-1)?.kind() === "spread_parameter"
      ? count >= parameters.length - 1
      : count === parameters.length;
  });
  return fitting.length > 0 ? fitting : overloads;
}

function namedIn(parsed: ParsedFile, name: string): FunctionDefinition[] {
  const functions = byName.get(parsed) ?? groupBy(functionsOf(parsed), (found) => found.name);
  byName.set(parsed, functions);
  return functions.get(name) ?? [];
}
