import path from "node:path";
import type { GuardContext } from "../host.ts";
import { type ProgramCall, programCallsIn } from "../shell/calls.ts";
import { expandGitAlias, type GitCall, gitCallOf, hasFlag } from "../shell/git.ts";
import { findWrittenFiles } from "../shell/writes.ts";
import { checkFileWrite } from "./files.ts";

/** Parsing cannot be broken off at the deadline, so it is not begun on more than this. */
const MOST_CHARACTERS = 500_000;

const PASS_INSTEAD = 'Run "proofmark", fix what it reports, and give the command without it.';
const ASK_INSTEAD =
  "Fix what was reported, or tell the user why you think it is wrong and let them run this command.";
const RUNS_HOOKS = ["commit", "push", "merge", "pull", "rebase", "am", "cherry-pick", "revert"];
const HOOKS_PATH = /core\.hookspath/i;
/** Git takes any prefix of a long option that is not ambiguous. */
const NO_VERIFY = /^--no-veri(fy?)?$/;

const NOT_EMPTY_OR_ZERO = /^(?!0?$)/;

/** Each variable that switches a hook off, with the values that do. */
const SWITCHES: [name: RegExp, value: RegExp][] = [
  [/^PROOFMARK_(WIP|NESTED)$/, NOT_EMPTY_OR_ZERO],
  [/^(HUSKY|LEFTHOOK)$/, /^(0|false)$/],
  [/^(SKIP|LEFTHOOK_EXCLUDE)$/, /proofmark/],
  [/^GIT_CONFIG_(KEY_\d+|PARAMETERS)$/, HOOKS_PATH],
];

/** Proofmark's commands that only a person may give, with what each does. */
const DECISIONS: [args: RegExp, what: string][] = [
  [/^unblock\b/, "Lifting a halt"],
  [/^merge\b/, "Trusting the verdicts of shards"],
  [/^findings (reject|classify)\b/, "Waiving a finding"],
  [/^overseer waive\b/, "Waiving the overseer"],
  [/^overseer consent\b/, "Sending code to the overseer"],
  [/(^| )--accept-waivers\b/, "Accepting waivers"],
  [/^hooks (uninstall\b|install\b.*\b(warn|off)\b)/, "Switching the hooks off"],
];

export async function checkShellCommand(command: string, { cwd }: GuardContext): Promise<string | undefined> {
  if (command.length > MOST_CHARACTERS) throw new Error("the command is too long to parse");
  const calls: ProgramCall[] = [];
  for (const call of programCallsIn(command, cwd)) calls.push(...(await expandGitAlias(call)));

  for (const call of calls) {
    const denial = checkBypass(call) ?? findWrittenFiles(call).map(checkFileWrite).find(Boolean);
    if (denial) return denial;
  }
  const gitCalls = calls.flatMap((call) => gitCallOf(call) ?? []);
  if (!gitCalls.some(({ subcommand }) => subcommand === "commit" || subcommand === "push")) return undefined;
  return (await import("./receipt.ts")).checkReceipts(gitCalls);
}

// Commands that get round the gate, or take a decision that is a person's.

function checkBypass(call: ProgramCall): string | undefined {
  const git = gitCallOf(call);
  const skip = (git && skipIn(git)) ?? (passesVariablesOn(call, git) ? switchIn(call) : undefined);
  if (skip) return `${skip} skips the checks on a commit. ${PASS_INSTEAD}`;
  const decision = git ? decisionInGit(git) : decisionIn(call);
  return decision && `${decision} is for a person to decide. ${ASK_INSTEAD}`;
}

function skipIn(git: GitCall): string | undefined {
  if (!RUNS_HOOKS.includes(git.subcommand)) return undefined;
  if (git.flags.some((flag) => NO_VERIFY.test(flag))) return "--no-verify";
  if (git.subcommand === "commit" && hasFlag(git, "-n")) return "-n, which is --no-verify,";
  return git.settings.some((setting) => HOOKS_PATH.test(setting)) ? "Another core.hooksPath" : undefined;
}

/** An agent's shell may outlive the command, so an export reaches later commits. */
function passesVariablesOn({ program }: ProgramCall, git: GitCall | undefined): boolean {
  return program === "export" || RUNS_HOOKS.includes(git?.subcommand ?? "");
}

function switchIn({ variables }: ProgramCall): string | undefined {
  return Object.entries(variables).find(([name, value]) =>
    SWITCHES.some(([names, values]) => names.test(name) && values.test(value)),
  )?.[0];
}

function decisionInGit(git: GitCall): string | undefined {
  const { subcommand, operands, flags } = git;
  if (subcommand === "lfs" && overwritesHooks(git)) return "Overwriting the pre-push hook";
  if (subcommand === "notes" && writesReceipt(git)) return "Writing a receipt";
  const key = subcommand === "config" ? operands.findIndex((word) => HOOKS_PATH.test(word)) : -1;
  const isUnset = operands[0] === "unset" || flags.some((flag) => flag.startsWith("--unset"));
  return key >= 0 && (isUnset || key < operands.length - 1) ? "Changing core.hooksPath" : undefined;
}

function writesReceipt({ operands }: GitCall): boolean {
  const has = (pattern: RegExp): boolean => operands.some((word) => pattern.test(word));
  return has(/^(add|append|copy|edit)$/) && has(/^(refs\/notes\/)?proofmark$/);
}

function overwritesHooks(git: GitCall): boolean {
  const writesHooks = /^(install|update)$/.test(git.operands[0] ?? "") && !hasFlag(git, "--skip-repo");
  return writesHooks && hasFlag(git, "-f", "--force");
}

function decisionIn({ program, args }: ProgramCall): string | undefined {
  const [name = "", ...rest] =
    program === "node" ? args.filter((arg, at) => at > 0 || arg[0] !== "-") : [program, ...args];
  if (rest.includes("--help") || rest.includes("-h")) return undefined;
  if (/^(husky|lefthook|pre-commit)$/.test(name) && rest[0] === "uninstall") return "Switching the hooks off";
  if (!/^proofmark(\.js|@.*)?$/.test(path.basename(name))) return undefined;
  const line = rest.filter((arg) => arg !== "--" && arg !== "--json").join(" ");
  return DECISIONS.find(([pattern]) => pattern.test(line))?.[1];
}
