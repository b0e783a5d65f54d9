import { createRequire } from "node:module";
import path from "node:path";
import type * as AstGrep from "@ast-grep/napi";
import { messageOf } from "../core/errors.ts";
import { cacheHomes, makePrivateFolder } from "../platform/user-cache.ts";
import { unpackGrammars } from "./grammar-libraries.ts";

const load = createRequire(import.meta.url);

const BUILT_IN = new Set(["JavaScript", "TypeScript", "Tsx"]);
let registered = false;

/** The syntax tree of a text. The native parser is loaded on first use. Throws if the grammar cannot be. */
export function parseWith(grammar: string, text: string): AstGrep.SgNode {
  const astGrep: typeof AstGrep = load("@ast-grep/napi");
  if (!BUILT_IN.has(grammar) && !registered) {
    registerGrammars(astGrep);
    registered = true;
  }
  return astGrep.parse(grammar, text).root();
}

/** Only the first registration in a process counts, so it has to name every grammar. */
function registerGrammars(astGrep: typeof AstGrep): void {
  const failures: string[] = [];
  for (const home of cacheHomes()) {
    try {
      astGrep.registerDynamicLanguage(unpackGrammars(path.join(makePrivateFolder(home), "grammars")));
      return;
    } catch (error) {
      failures.push(`${home} (${messageOf(error)})`);
    }
  }
  throw new Error(
    `Cannot load the grammars from ${failures.join(" or ")}. ` +
      "Set XDG_CACHE_HOME to a folder of your own, outside the repository, that programs may run from.",
  );
}
