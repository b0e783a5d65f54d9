import fs from "node:fs";
import path from "node:path";
import { visit } from "jsonc-parser";
import type { AgentHost } from "../../../hooks/agents/host.ts";
import { HOSTS } from "../../../hooks/agents/hosts/index.ts";
import { installAgent } from "../../../hooks/agents/install/install.ts";
import { withHooks } from "../../../hooks/agents/install/settings.ts";
import { describeHookProblems, hooksStatus, installHooks } from "../../../hooks/git/install.ts";
import { findScriptPath, readOurScript } from "../../../hooks/git/script-files.ts";
import { readBytesIfFile } from "../../../platform/disk.ts";
import { decodeText } from "../../../platform/encoding.ts";
import { describeEnd, run } from "../../../platform/process/run.ts";
import { commandsIn } from "../../../projects/shell.ts";
import { type Diagnosis, type DoctorCheck, editRemedy, hasProgram, passed } from "../check.ts";

export const gitHooks: DoctorCheck = async (context) => {
  const { root } = await context.repository();
  const found = await hooksStatus({ cwd: root });
  const { installed, strength, folder } = found;
  const toInstall = (status: Diagnosis["status"], evidence: string): Diagnosis => ({
    status,
    evidence,
    remedy: {
      description: "Install them. Hooks that are there keep running.",
      command: "proofmark hooks install",
      safety: "local-write",
    },
    repair: () => installHooks({ cwd: root }),
  });
  const problems = describeHookProblems(found);
  if (problems) return toInstall("fail", problems);
  if (!installed)
    return toInstall("warn", "The git hooks are not installed, so commits and pushes go unchecked.");
  const failure = await failureToStart(folder, root);
  if (failure) return toInstall("fail", failure);
  if (strength !== "off") return passed(`Active in ${folder}, and set to ${strength}.`);
  return {
    status: "warn",
    evidence: "The git hooks are installed, but switched off.",
    remedy: {
      description: "Switch them on.",
      command: "proofmark hooks install --strength block",
      safety: "local-write",
    },
  };
};

async function failureToStart(folder: string, root: string): Promise<string | undefined> {
  const { node = "", program = "" } = readOurScript(findScriptPath(folder, "pre-commit")) ?? {};
  const result = await run([fs.existsSync(node) ? node : "node", program, "--version"], {
    cwd: root,
    timeoutMs: 30_000,
  });
  return result.code === 0 ? undefined : `The hooks start ${program}, which ${describeEnd(result)}.`;
}

export const agentHooks: DoctorCheck = async (context) => {
  const { root } = await context.repository();
  const used = HOSTS.filter(({ hooksFile }) => fs.existsSync(path.join(root, path.dirname(hooksFile))));
  if (used.length === 0)
    return {
      status: "skip",
      evidence: 'No coding agent has settings here. "proofmark init --agent HOST" guards one.',
    };
  const unguarded: AgentHost[] = [];
  for (const host of used) {
    const text = decodeText(readBytesIfFile(path.join(root, host.hooksFile)) ?? Buffer.alloc(0)) ?? "";
    const gone = launchersIn(text, host).find((program) => !hasProgram(program, root));
    if (gone) {
      return {
        status: "fail",
        evidence: `${host.hooksFile} starts ${gone}, which is not there. An agent goes ahead when its hook cannot start.`,
        remedy: editRemedy(host.hooksFile, "Install Proofmark there, or correct the command."),
      };
    }
    if (!isComplete(text, host)) unguarded.push(host);
  }
  const names = (unguarded.length > 0 ? unguarded : used).map(({ name }) => name);
  if (unguarded.length === 0) return passed(`Set up for ${names.join(", ")}.`);
  return {
    status: "warn",
    evidence: `Proofmark's hooks are missing from ${unguarded.map(({ hooksFile }) => hooksFile).join(", ")}.`,
    remedy: {
      description: "Add them to the settings that are there.",
      command: `proofmark init --agent ${names.join(",")}`,
      safety: "local-write",
    },
    async repair() {
      for (const name of names) await installAgent(name, root);
    },
  };
};

/** The programs and scripts that our hooks start. They are not run: the file may have come with a clone. */
function launchersIn(text: string, { name, projectRoot }: AgentHost): string[] {
  const commands: string[] = [];
  visit(text, { onLiteralValue: (value) => void commands.push(String(value)) });
  return commands
    .filter((command) => command.includes("proofmark") && command.endsWith(` hook ${name}`))
    .flatMap((command) => commandsIn(command.replace(projectRoot, ".")))
    .flatMap(({ words }) => words.slice(0, -2).map(({ value }) => value))
    .filter((word, index) => index === 0 || word.includes("/"));
}

function isComplete(text: string, host: AgentHost): boolean {
  try {
    return withHooks(text, host, "proofmark") === text;
  } catch {
    // The host cannot read such a file either, and adding to it will say what is wrong.
    return false;
  }
}
