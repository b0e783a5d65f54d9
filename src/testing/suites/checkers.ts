import { commandsIn } from "../../projects/shell.ts";
import { isChecker, runnerCallIn } from "./calls.ts";
import { commandsOf } from "./commands.ts";
import type { Suite } from "./suite.ts";

/** The suite without the linters and formatters that its scripts call. Their objection to a mutant is no test of it. */
export function withoutCheckers(suite: Suite): Suite {
  const onlyChecks = (script: string): boolean => commandsOf({ ...suite, script }).every(isChecker);
  const strip = (script: string): string =>
    commandsIn(script).reduceRight(
      (text, { pos, end, words }) =>
        words.length > 0 && onlyChecks(script.slice(pos, end))
          ? `${text.slice(0, pos)}true${text.slice(end)}`
          : text,
      script,
    );
  if (onlyChecks(suite.script)) return suite;
  const scripts = Object.entries(suite.scripts).map(([name, script]) => [name, strip(script)]);
  // A script that reaches a runner is run from `scripts` in any case.
  const commands = commandsOf(suite);
  const overridesScripts = commands.some(isChecker) && !commands.some(runnerCallIn);
  return { ...suite, script: strip(suite.script), scripts: Object.fromEntries(scripts), overridesScripts };
}
