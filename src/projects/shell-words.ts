import { quote } from "../core/shell.ts";

/** A word of a shell command: `text` as it is written, so that globs and variables still expand, and its plain `value`. */
export interface ShellWord {
  text: string;
  value: string;
}

/** Between a group's name and a test's. */
export const NAME_SEPARATOR = " > ";

/** Words that the shell passes on exactly as given. */
export function words(...values: readonly string[]): ShellWord[] {
  return values.map((value) => ({ text: quote(value), value }));
}

/** Removes flags, as `--flag` or `--flag=value`, and the word after `--flag` when it matches `value`. */
export function withoutFlags(
  args: readonly ShellWord[],
  flags: readonly string[],
  value?: RegExp,
): ShellWord[] {
  return args.filter((arg, index) => {
    const isValue = flags.includes(args[index - 1]?.value ?? "") && value?.test(arg.value);
    return !isValue && !flags.includes(arg.value.split("=")[0] ?? "");
  });
}

/**
 * Removes the words that choose test files, if `files` are to take their place. A word after a flag may be
 * that flag's value, so it stays unless the flag is one of `switches`: at worst, more tests run.
 */
export function withoutTargets(
  args: readonly ShellWord[],
  files: readonly string[] | undefined,
  switches: readonly string[] = [],
): ShellWord[] {
  if (!files) return [...args];
  return args.filter((arg, index) => {
    const previous = args[index - 1]?.value ?? "";
    const mayBeValue = previous.startsWith("-") && !previous.includes("=") && !switches.includes(previous);
    return arg.value.startsWith("-") || mayBeValue;
  });
}

/** A regular expression for the tests' own names, since runners differ in how they join the groups' names on. */
export function namePattern(names: readonly string[]): string {
  const own = names.map((name) => name.split(NAME_SEPARATOR).at(-1) ?? name);
  return own.map(escapePattern).join("|");
}

export function escapePattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}

/** The words before `divider`, and those from it on. */
export function splitAt(args: readonly ShellWord[], divider: string): [ShellWord[], ShellWord[]] {
  const at = args.findIndex(({ value }) => value === divider);
  return at < 0 ? [[...args], []] : [args.slice(0, at), args.slice(at)];
}
