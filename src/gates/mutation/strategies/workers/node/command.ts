import { quote } from "../../../../../core/shell.ts";
import { commandsIn } from "../../../../../projects/shell.ts";
import { type ShellWord, withoutFlags } from "../../../../../projects/shell-words.ts";
import { runnerCallIn, scriptCallIn } from "../../../../../testing/suites/calls.ts";
import { commandsOf, stagesOf } from "../../../../../testing/suites/rewrite-script.ts";
import type { Suite } from "../../../../../testing/suites/suite.ts";
import { isChecker } from "../../../checkers.ts";

/** Commands that make nothing that the tests could use. */
const ONLY_REPORTS = /^(npx )?(echo|true|(c8|nyc) (report|check-coverage)|(tap|faucet)[\w-]*)( |$)/;
const COVERAGE_TOOLS = ["c8", "nyc"];

/** Why the runner's call cannot stand for the whole script, if it cannot. */
export function whyRunnerCallIsNotEnough(suite: Suite): string | undefined {
  const commands = commandsOf(suite);
  if (commands.filter(runnerCallIn).length !== 1) return "the test script does not call one runner once";
  const other = commands
    .filter((words) => !runnerCallIn(words) && !isChecker(words))
    .map((words) => words.map(({ value }) => value).join(" "))
    .find((command) => !ONLY_REPORTS.test(command));
  return other === undefined ? undefined : `the test script also runs "${other}"`;
}

/** The runner's call alone, with its variables and wrappers, but no coverage tool. */
export function runnerCommand(
  suite: Suite,
  edit: (args: readonly ShellWord[]) => string[] = textsOf,
): string {
  const find = (script: string, callers: readonly string[]): string[] =>
    commandsIn(script).flatMap(({ pos, words }) => {
      const before = (at: number): string => {
        const tool = words.slice(0, at).find(({ value }) => COVERAGE_TOOLS.includes(value));
        return script.slice(pos, (tool ?? words[at])?.pos);
      };
      const call = scriptCallIn(words, suite.scripts);
      if (call && !call.names.some((name) => callers.includes(name))) {
        return stagesOf(call, suite.scripts).flatMap(({ name, text }) =>
          find(text, [...callers, name]).map(
            (inner) =>
              `${before(call.at)}/bin/sh -c ${quote(`export npm_lifecycle_event=${quote(name)}; ${inner}`)}`,
          ),
        );
      }
      const at = runnerCallIn(words)?.at;
      return at === undefined ? [] : before(at) + [words[at]?.text, ...edit(words.slice(at + 1))].join(" ");
    });
  return find(suite.script, []).join("");
}

/** Makes `node --test` a plain `node`, with the worker as its last argument. */
export function asPlainNode(args: readonly ShellWord[], worker: string): string[] {
  const quiet = withoutFlags(args, ["--test-reporter", "--test-reporter-destination"], /./);
  const plain = withoutFlags(quiet, ["--test", "--watch", "--experimental-test-coverage"]);
  return ["--test-reporter=dot", ...textsOf(plain), quote(worker)];
}

function textsOf(args: readonly ShellWord[]): string[] {
  return args.map(({ text }) => text);
}
