import path from "node:path";
import { knownProgramIn } from "../../projects/known-programs.ts";
import { commandsIn } from "../../projects/shell.ts";
import type { ShellWord } from "../../projects/shell-words.ts";
import { isWrapper } from "../../projects/wrappers.ts";
import { runnerCallIn } from "../../testing/suites/calls.ts";
import { commandsOf } from "../../testing/suites/rewrite-script.ts";
import type { Suite } from "../../testing/suites/suite.ts";

/** The words that a launcher takes before the program, as in "npm exec" and "python -m". */
const LAUNCHER_WORD = /^(exec|run|-.*)$/;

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

/** Whether a command only reads the code. */
export function isChecker(command: readonly ShellWord[]): boolean {
  const names = command.map(({ value }) => path.posix.basename(value));
  const start = names.findIndex(
    (name) => !isWrapper(name, ["launcher", "package-manager"]) && !LAUNCHER_WORD.test(name),
  );
  return start >= 0 && knownProgramIn(names.slice(start))?.isStatic === true;
}
