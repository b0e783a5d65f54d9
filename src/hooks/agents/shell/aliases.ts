import fs from "node:fs";
import { spawnGit } from "../../../platform/git/command.ts";
import { type ProgramCall, programCallsIn } from "./calls.ts";
import { gitCallOf } from "./git.ts";

/** Git ignores an alias that has the name of one of its commands, so these need no look-up. */
const BUILT_IN = ["", "add", "commit", "push", "status", "diff", "log", "config"];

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
