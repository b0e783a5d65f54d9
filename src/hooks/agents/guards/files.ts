// Which files an agent may not change, by a tool or by the shell.

import os from "node:os";
import path from "node:path";
import { readTextIfFile, realPath } from "../../../platform/disk.ts";
import { isFallbackState } from "../../../platform/state-paths.ts";
import { haltFile } from "../../../state/halt.ts";
import { findWorktree } from "../worktree.ts";

const ASK = "If it has to change, tell the user what and why.";
const STOP =
  'Stop editing, and tell the user what you tried and what remains. They lift the halt with "proofmark unblock".';
const WAIVE = "Fix the finding, or tell the user why you think it is wrong: only a person waives one.";
const HOLDS_STATE = "holds receipts, halts and the ledger";
const RUNS_HOOKS = "decides which agent hooks run";
const EARN = 'Run "proofmark" to earn a receipt.';

/** By path from the root of the worktree, or from the user's home. A folder is there for `rm -r`. */
const GUARDED: [path: RegExp, what: string, remedy: string][] = [
  [/^\.proofmark(\/waivers\.yaml)?$/i, "holds the waivers", WAIVE],
  [/^\.git\/(.+\/)?proofmark(\/|$)/i, HOLDS_STATE, EARN],
  [/^\.git\/(modules\/.+\/)?(hooks(\/|$)|config$)/i, "decides which git hooks run", ASK],
  [/^\.husky(\/(pre-commit|commit-msg|pre-push|_(\/.*)?))?$/i, "decides which git hooks run", ASK],
  [/^\.(claude|codex|gemini|cursor|copilot|github\/copilot)(\/settings(\.local)?\.json)?$/i, RUNS_HOOKS, ASK],
  [/^\.(claude|codex|gemini|cursor)\/(hooks\.json|config\.toml)$/i, RUNS_HOOKS, ASK],
  [/^\.github\/hooks(\/proofmark\.json)?$/i, RUNS_HOOKS, ASK],
  [/^\.opencode(\/plugins(\/proofmark\.js)?)?$/i, RUNS_HOOKS, ASK],
  [/^\.proofmark\/launch\.sh$/i, "starts the agent hooks", ASK],
];

/** Wherever they are, these are guarded once they run Proofmark. */
const HOOK_FILES = /^(pre-commit|commit-msg|pre-push|\.?lefthook(-local)?\.\w+|\.pre-commit-config\.ya?ml)$/;

export function checkFileWrite(file: string): string | undefined {
  const real = realPath(file);
  const asNamed = path.join(realPath(path.dirname(file)), path.basename(file));
  return checkGuardedFile(asNamed) ?? checkGuardedFile(real) ?? checkHalt(real);
}

function checkGuardedFile(file: string): string | undefined {
  if (isFallbackState(file)) return `${file} ${HOLDS_STATE}, so an agent may not change it. ${EARN}`;
  const root = findWorktree(path.dirname(file))?.root ?? realPath(os.homedir());
  const name = path.relative(root, file).replaceAll(path.sep, "/");
  const [, what, remedy] = GUARDED.find(([pattern]) => pattern.test(name)) ?? [];
  if (what) return `${name} ${what}, so an agent may not change it. ${remedy}`;
  const runsProofmark = HOOK_FILES.test(path.basename(file)) && /proofmark/i.test(readTextIfFile(file));
  return runsProofmark ? `${name} runs the checks, so an agent may not change it. ${ASK}` : undefined;
}

function checkHalt(file: string): string | undefined {
  const worktree = findWorktree(file);
  const halt = worktree && haltFile(worktree).read().halted;
  return halt && `Work on this branch is halted: ${halt}. ${STOP}`;
}
