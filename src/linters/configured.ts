import { closest } from "fastest-levenshtein";
import type { Config } from "../config/config.ts";
import { UsageError } from "../core/errors.ts";
import { customLinter } from "./custom.ts";
import type { Linter } from "./linter.ts";
import { LINTERS } from "./registry.ts";

/** The built-in linters as `lint.tools` switches them on and off, and then the project's own. */
export function configuredLinters(tools: Config["lint"]["tools"]): Linter[] {
  const linters = new Map(LINTERS.map((linter) => [linter.name, linter]));
  const own: Linter[] = [];
  for (const [name, choice] of Object.entries(tools)) {
    const builtIn = linters.get(name);
    // A project's own command for a built-in tool needs the same packages built.
    if (typeof choice === "object")
      own.push({ ...customLinter(name, choice), readsBuiltTypes: builtIn?.readsBuiltTypes });
    else if (!builtIn) throw unknown(name);
    else if (choice === "off") linters.delete(name);
    else linters.set(name, { ...builtIn, everywhere: true });
  }
  return [...linters.values(), ...own];
}

function unknown(name: string): UsageError {
  const nearest = closest(
    name,
    LINTERS.map((linter) => linter.name),
  );
  return new UsageError(
    `lint.tools names "${name}", which is no built-in tool.`,
    `Did you mean "${nearest}"? A tool of your own needs a command.`,
  );
}
