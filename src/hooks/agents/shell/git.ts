import fs from "node:fs";
import { spawnGit } from "../../../platform/git/command.ts";
import { type ProgramCall, pathIn, programCallsIn } from "./calls.ts";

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

/** Git ignores an alias that has the name of one of its commands, so these need no look-up. */
const BUILT_IN = ["", "add", "commit", "push", "status", "diff", "log", "config"];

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

/** Turns `git ci -n` into what it stands for. */
export async function expandGitAlias(call: ProgramCall): Promise<ProgramCall[]> {
  const git = gitCallOf(call);
  if (!git || BUILT_IN.includes(git.subcommand) || !fs.existsSync(git.cwd)) return [call];
  const settings = git.settings.flatMap((setting) => ["-c", setting]);
  const query = [...settings, "config", "--get", `alias.${git.subcommand}`];
  const meaning = (await spawnGit(query, { cwd: git.cwd, env: process.env })).stdout.toString().trim();
  if (!meaning) return [call];

  const calls = programCallsIn(
    meaning.startsWith("!") ? meaning.slice(1) : `git ${meaning}`,
    git.cwd,
    call.variables,
  );
  const given = call.args.slice(call.args.indexOf(git.subcommand) + 1);
  const expanded = calls.map((inner, at) => ({
    ...inner,
    args: [
      ...(inner.program === "git" ? settings : []),
      ...inner.args,
      ...(at === calls.length - 1 ? given : []),
    ],
  }));
  return [call, ...expanded];
}
