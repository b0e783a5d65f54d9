// The commands by which a host starts Proofmark. All go through one script, which is committed with the settings.
import fs from "node:fs";
import path from "node:path";
import { singleQuoted } from "../../../core/shell.ts";
import { readTextIfFile } from "../../../platform/disk.ts";
import { which } from "../../../platform/process/which.ts";
import type { AgentHookPhase, AgentHost, HookEntryFormat, McpServerFormat } from "../host.ts";
import { findWorktree } from "../worktree.ts";

export const LAUNCHER = ".proofmark/launch.sh";
const IN_PROJECT = "node_modules/proofmark/dist/proofmark.js";

/** Events that may be a commit or push. An empty one was read by a Proofmark that then died. */
const MAY_COMMIT = "''|*command*'git '*commit*|*command*'git '*push*";
const DENIAL = "Proofmark did not run, so it allows no commit or push. Tell the user.";
const WARNING = "Proofmark did not run, so this step was not checked. Is it installed?";

/** What to do when the launcher fails is in the command itself, so that it holds when the launcher is missing too. */
export function hookCommand(host: AgentHost, format: HookEntryFormat, phase: AgentHookPhase): string {
  const script = format.toRoot ? `"${format.toRoot}${LAUNCHER}"` : LAUNCHER;
  const start = `sh ${script} hook ${host.name}`;
  if (phase !== "before") return `${start} || exit 1`;
  const reply = (answer: object): string => `echo ${singleQuoted(JSON.stringify(answer))}`;
  const deny = format.deniesOnlyByReply ? reply(host.deny(DENIAL)) : `echo '${DENIAL}' >&2; exit 2`;
  // This must exit with 0. Copilot CLI takes any other code for a denial, and runs Claude Code's hooks too.
  const allow = reply(host.tell?.(WARNING) ?? host.allow ?? {});
  return `${start} || case $(cat) in ${MAY_COMMIT}) ${deny};; *) ${allow};; esac`;
}

export function serverCommand({ rootVariable }: McpServerFormat): { command: string; args: string[] } {
  const args = rootVariable
    ? [`\${${rootVariable}}/${LAUNCHER}`, "mcp"]
    : ["-c", `exec sh "$(git rev-parse --show-cdup)${LAUNCHER}" mcp`];
  return { command: "sh", args };
}

/** Whether the launcher will find Proofmark in this worktree, in the main one or on the PATH. */
export function isInstalled(root: string): boolean {
  const main = path.dirname(commonGitDir(root));
  // npx puts a folder of its own on the PATH, which the host will not have.
  const isOnPath = which("proofmark")?.includes("node_modules") === false;
  return isOnPath || [root, main].some((folder) => fs.existsSync(path.join(folder, IN_PROJECT)));
}

/** The launcher's last resort: a file with a line for Node's path and one for Proofmark's. */
export function programRecord(root: string): string {
  return path.join(commonGitDir(root), "proofmark/program");
}

export function launcherFindsProofmark(root: string): boolean {
  const [, program = ""] = readTextIfFile(programRecord(root)).split("\n");
  return isInstalled(root) || fs.existsSync(program);
}

export function commonGitDir(root: string): string {
  return path.dirname(findWorktree(root)?.stateDir ?? path.join(root, ".git/proofmark"));
}
