import { type ProgramCall, pathIn } from "./calls.ts";

export interface GitCall {
  subcommand: string;
  /** One option each, without its value: `-anm x` gives `-a`, `-n` and `-m`. */
  flags: string[];
  operands: string[];
  /** What `-c` and `--config-env` set, as `key=value`. */
  settings: string[];
  cwd: string;
}

const GLOBAL_WITH_VALUE = ["-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env"];

/** By subcommand, the options whose value may be the next word. */
const WITH_VALUE = new Map([
  [
    "commit",
    /^(-[mFCct]|--(message|file|author|date|template|cleanup|fixup|squash|trailer|(reuse|reedit)-message|pathspec-from-file))$/,
  ],
  ["push", /^(-o|--(push-option|repo|receive-pack|exec))$/],
  ["merge", /^(-[mFsX]|--(message|file|strategy))$/],
  ["config", /^(-f|--(file|type|default))$/],
]);
/** Their value, if they have one, is the rest of the word: `-uno`, `-Skey`. */
const WITH_ATTACHED_VALUE = ["-u", "-S"];

export function gitCallOf({ program, args, cwd }: ProgramCall): GitCall | undefined {
  if (program !== "git") return undefined;
  const rest = [...args];
  const settings: string[] = [];
  let folder = cwd;
  while (rest[0]?.startsWith("-")) {
    const [option = "", attached] = (rest.shift() ?? "").split(/=(.*)/s);
    const value = attached ?? (GLOBAL_WITH_VALUE.includes(option) ? rest.shift() : "") ?? "";
    if (option === "-c" || option === "--config-env") settings.push(value);
    if ((option === "-C" || option === "--git-dir") && !/[$`]/.test(value)) {
      folder = pathIn(folder, value.replace(/(^|\/)\.git\/?$/, "$1"));
    }
  }
  const subcommand = rest.shift() ?? "";
  return { subcommand, ...splitOptions(rest, WITH_VALUE.get(subcommand)), settings, cwd: folder };
}

function splitOptions(rest: string[], withValue: RegExp | undefined): Pick<GitCall, "flags" | "operands"> {
  const flags: string[] = [];
  const operands: string[] = [];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === "--") {
      operands.push(...rest.splice(0));
    } else if (word.startsWith("--")) {
      flags.push(word.replace(/=.*/s, ""));
      if (withValue?.test(word)) rest.shift();
    } else if (word.startsWith("-")) {
      const cluster = [...word.slice(1)].map((letter) => `-${letter}`);
      const last = cluster.findIndex((flag) => withValue?.test(flag) || WITH_ATTACHED_VALUE.includes(flag));
      flags.push(...(last < 0 ? cluster : cluster.slice(0, last + 1)));
      if (last === cluster.length - 1 && withValue?.test(cluster[last] ?? "")) rest.shift();
    } else {
      operands.push(word);
    }
  }
  return { flags, operands };
}

export function hasFlag({ flags }: GitCall, ...wanted: string[]): boolean {
  return wanted.some((flag) => flags.includes(flag));
}
