// Where core.hooksPath is set, its folder may be shared, tracked, or missing from other worktrees.
// So it is left alone, and git is pointed at a folder of ours whose hooks call the ones there.
import fs from "node:fs";
import path from "node:path";
import { singleQuoted } from "../../core/shell.ts";
import type { Repository } from "../../platform/git/repository.ts";
import { forwardingScript, gateScript, HOOKS, type HookStrength } from "./script.ts";
import { writeScript } from "./script-files.ts";

const USUAL_HOOKS =
  `applypatch-msg pre-applypatch post-applypatch pre-merge-commit prepare-commit-msg post-commit
  pre-rebase post-checkout post-merge post-rewrite pre-auto-gc sendemail-validate`.split(/\s+/);

/** Forwarded only where they exist, since git runs them very often or acts on their mere presence. */
const RARE_HOOKS =
  `reference-transaction post-index-change push-to-checkout pre-receive update proc-receive post-receive
  post-update p4-changelist p4-prepare-changelist p4-post-changelist p4-pre-submit`.split(/\s+/);

const SETTINGS_FILE = "proofmark/hooks.gitconfig";
const HOOKS_PATHS = ["--type=path", "--get-all", "core.hooksPath"];

export const overlayFolder = ({ stateDir }: Repository): string => path.join(stateDir, "hooks");
export const defaultHooksFolder = ({ stateDir }: Repository): string => path.join(stateDir, "..", "hooks");

/** Every value of core.hooksPath, the one in force last. */
export async function readHooksPaths(repository: Repository): Promise<string[]> {
  const { stdout } = await repository.tryGit(["config", "--null", "--show-scope", ...HOOKS_PATHS]);
  // The command scope holds the value that keeps hooks out of Proofmark's own calls to git.
  const entries = [...stdout.toString().matchAll(/([^\0]*)\0([^\0]*)\0/g)];
  return entries.filter(([, scope]) => scope !== "command").map(([, , value = ""]) => value);
}

export async function addOverlay(
  repository: Repository,
  theirs: string,
  strength: HookStrength,
): Promise<void> {
  const overlay = overlayFolder(repository);
  // Looked up on every call, so that a later change to the setting holds.
  const candidates = `{ echo "$(git rev-parse --git-common-dir)/hooks"; git config ${HOOKS_PATHS.join(" ")}; }`;
  const folder = `"$(${candidates} | grep -vxF ${singleQuoted(overlay)} | tail -n 1)"`;
  const rare = RARE_HOOKS.filter((name) => fs.existsSync(path.resolve(repository.root, theirs, name)));
  await Promise.all([
    ...HOOKS.map((name) => writeScript(path.join(overlay, name), gateScript(name, strength, folder))),
    ...[...USUAL_HOOKS, ...rare].map((name) =>
      writeScript(path.join(overlay, name), forwardingScript(name, folder)),
    ),
  ]);

  const commonDir = path.dirname(repository.stateDir);
  await repository.git(["config", "--file", path.join(commonDir, SETTINGS_FILE), "core.hooksPath", overlay]);
  await removeIncludes(repository);
  // An include at the end outlasts husky, which sets the key on every "npm install".
  // The condition hands a repository that was moved or copied back to its own hooks.
  const pattern = commonDir.replace(/[*?[\\]/g, "\\$&");
  for (const gitDir of [pattern, `${pattern}/worktrees/`]) {
    await repository.git(["config", "--local", "--add", `includeIf.gitdir:${gitDir}.path`, SETTINGS_FILE]);
  }
}

export async function removeOverlay(repository: Repository): Promise<void> {
  await removeIncludes(repository);
  fs.rmSync(path.join(repository.stateDir, "..", SETTINGS_FILE), { force: true });
  fs.rmSync(overlayFolder(repository), { recursive: true, force: true });
}

async function removeIncludes(repository: Repository): Promise<void> {
  const config = ["config", "--local", "--fixed-value"];
  const found = await repository.tryGit([
    ...config,
    "--name-only",
    "--get-regexp",
    "^includeif\\.",
    SETTINGS_FILE,
  ]);
  for (const key of new Set(found.stdout.toString().split("\n").filter(Boolean))) {
    await repository.git([...config, "--unset-all", key, SETTINGS_FILE]);
  }
}
