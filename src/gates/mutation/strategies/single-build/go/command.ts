// The project's own `go test` command, taken apart so that it can build without running.
import { quote } from "../../../../../core/shell.ts";
import { commandsIn } from "../../../../../projects/shell.ts";
import { type ShellWord, splitAt } from "../../../../../projects/shell-words.ts";
import { runnerCallIn } from "../../../../../testing/suites/calls.ts";

/** Commands that may stand beside `go test`. A linter has become `true` by now. */
const HARMLESS = /^(true|cd|export)$/;
const TAKES_NO_VALUE =
  /^--?(a|v|x|asan|benchmem|buildvcs|cover|failfast|fullpath|json|modcacherw|msan|race|short|trimpath|work)$|=/;
/** With these, the command does something other than build each package's tests and start them. */
const UNSUPPORTED = /^--?(C|c|n|o|exec|fuzz|list|overlay|toolexec)(=|$)/;
/** These only ask for reports, some of them in a folder that is gone when the tests run. */
const REPORTS = /^--?(json|cover\w*)(=|$)/;
const CHOOSES_FILES = /^--?(tags|mod|modfile|race|msan|asan)(=|$)/;

export interface GoTestCommand {
  /** The command with more flags, which the project's own override. `packages` take the place of its own. */
  test(flags: readonly string[], packages?: readonly string[]): string;
  /** `go list` for the same packages and files. */
  list(flags: readonly string[]): string;
}

/** Undefined if the script does more than call `go test` in the usual way. */
export function readCommand(script: string): GoTestCommand | undefined {
  const commands = commandsIn(script).filter(({ words }) => !HARMLESS.test(words[0]?.value ?? ""));
  const words = commands.length === 1 ? (commands[0]?.words ?? []) : [];
  const call = runnerCallIn(words);
  if (!call) return undefined;
  const [own, forTests] = splitAt(words.slice(call.at + 2), "-args");
  const { flags, targets } = sortArguments(own);
  if (flags.some(([name]) => UNSUPPORTED.test(name.value))) return undefined;
  if (targets.some(({ value }) => value.endsWith(".go"))) return undefined;

  const [before, after] = [script.slice(0, words[call.at]?.end), script.slice(words.at(-1)?.end)];
  const join = (...parts: (string | ShellWord)[]): string =>
    `${before} ${parts.map((part) => (typeof part === "string" ? quote(part) : part.text)).join(" ")}${after}`;
  const forBuilding = flags.filter(([name]) => !REPORTS.test(name.value)).flat();
  const forListing = flags.filter(([name]) => CHOOSES_FILES.test(name.value)).flat();
  return {
    test: (more, packages) => join("test", ...more, ...(packages ?? targets), ...forBuilding, ...forTests),
    list: (more) => join("list", ...more, ...forListing, ...targets),
  };
}

type Flag = [name: ShellWord, ...value: ShellWord[]];

function sortArguments(args: readonly ShellWord[]): { flags: Flag[]; targets: ShellWord[] } {
  const flags: Flag[] = [];
  const targets: ShellWord[] = [];
  for (const [at, word] of args.entries()) {
    const last = flags.at(-1);
    if (word.value.startsWith("-")) flags.push([word]);
    else if (last && last[0] === args[at - 1] && !TAKES_NO_VALUE.test(last[0].value)) last.push(word);
    else targets.push(word);
  }
  return { flags, targets };
}
