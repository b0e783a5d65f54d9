// Reads the hosts' settings, and runs nothing that they name: they may have come with a clone.
import fs from "node:fs";
import path from "node:path";
import { UsageError } from "../../../core/errors.ts";
import type { AgentHost } from "../../../hooks/agents/host.ts";
import { HOSTS } from "../../../hooks/agents/hosts/index.ts";
import { ourCommands } from "../../../hooks/agents/install/hook-entries.ts";
import { installAgent, planInstallation } from "../../../hooks/agents/install/install.ts";
import { valueAt } from "../../../hooks/agents/install/json-text.ts";
import { LAUNCHER, launcherFindsProofmark } from "../../../hooks/agents/install/launcher.ts";
import { serverIn } from "../../../hooks/agents/install/server-entry.ts";
import { readBytesIfFile } from "../../../platform/disk.ts";
import { decodeText } from "../../../platform/encoding.ts";
import { commandsIn } from "../../../projects/shell.ts";
import {
  type Diagnosis,
  type DoctorCheck,
  type DoctorRemedy,
  editRemedy,
  hasProgram,
  passed,
} from "../check.ts";
import { serverVariables } from "../server-variables.ts";

interface Problem {
  status: "warn" | "fail";
  evidence: string;
  /** What a person must do. Absent where init mends it. */
  edit?: DoctorRemedy;
}

export const agentHooks: DoctorCheck = async (context) => {
  const { root } = await context.repository();
  const used = HOSTS.filter(({ settingsFolder }) => fs.existsSync(path.join(root, settingsFolder)));
  if (used.length === 0) {
    return {
      status: "skip",
      evidence: 'No coding agent has settings here. "proofmark init --agent HOST" guards one.',
    };
  }
  const variables = await serverVariables(await context.files());
  const problems = used.flatMap((host) =>
    findProblems(host, root, variables).map((one) => ({ ...one, host })),
  );
  if (problems.length === 0) {
    const gaps = used.flatMap((host) => host.gaps ?? []);
    return passed([`Set up for ${used.map(({ name }) => name).join(", ")}.`, ...gaps].join(" "));
  }

  const diagnosis: Diagnosis = {
    status: problems.some(({ status }) => status === "fail") ? "fail" : "warn",
    evidence: [...new Set(problems.map(({ evidence }) => evidence))].join(" "),
  };
  const names = [...new Set(problems.filter(({ edit }) => !edit).map(({ host }) => host.name))];
  if (names.length === 0) return { ...diagnosis, remedy: problems[0]?.edit };
  return {
    ...diagnosis,
    remedy: {
      description: "Bring the settings up to date. What you have changed in them stays.",
      command: `proofmark init --agent ${names.join(",")}`,
      safety: "local-write",
    },
    async repair() {
      for (const name of names) await installAgent(name, root, variables);
    },
  };
};

function findProblems(host: AgentHost, root: string, variables: readonly string[]): Problem[] {
  try {
    const outdated = findOutdated(host, root, variables);
    const evidence = `The settings for ${host.name} are missing or out of date in ${outdated.join(", ")}.`;
    const broken = findBroken(host, root, outdated.includes(host.hooksFile));
    return outdated.length > 0 ? [...broken, { status: "warn", evidence }] : broken;
  } catch (error) {
    if (error instanceof UsageError) return [{ status: "warn", evidence: error.message }];
    throw error;
  }
}

/** The files that init would write, but for the skill and a server that a person may have chosen to do without. */
function findOutdated(host: AgentHost, root: string, variables: readonly string[]): string[] {
  return planInstallation(host, root, variables)
    .filter(({ what }) => what !== "skill")
    .filter(({ what, file }) => what !== "MCP server" || (host.mcp && serverIn(read(root, file), host.mcp)))
    .map(({ file }) => file);
}

function findBroken(host: AgentHost, root: string, isOutdated: boolean): Problem[] {
  const { hooksFile } = host;
  const text = read(root, hooksFile);
  if ("plugin" in host.hooks) return text === "" ? [] : checkLauncher(root);
  const { disableAllHooks, hooksConfig } = Object(valueAt(text, []));
  if (disableAllHooks === true || hooksConfig?.enabled === false) {
    const edit = editRemedy(hooksFile, "Switch them on.");
    return [{ status: "warn", evidence: `${hooksFile} switches all hooks off.`, edit }];
  }
  const edit = isOutdated ? undefined : editRemedy(hooksFile, "Delete that entry, and run init again.");
  const problem = (status: Problem["status"], program: string): Problem[] => [
    {
      status,
      evidence: `${hooksFile} starts ${program}. An agent goes ahead when its hook cannot start.`,
      edit,
    },
  ];
  return ourCommands(text, host).flatMap((command) => {
    if (command.includes(LAUNCHER)) return checkLauncher(root);
    const gone = programsIn(command).find((program) => !hasProgram(program, root));
    if (gone) return problem("fail", `${gone}, which is not there`);
    return command.includes("node_modules") ? problem("warn", "a copy that a fresh worktree lacks") : [];
  });
}

function checkLauncher(root: string): Problem[] {
  const failure = (cause: string, edit?: DoctorRemedy): Problem[] => [
    { status: "fail", evidence: `${LAUNCHER} ${cause}, so agents go unchecked and may not commit.`, edit },
  ];
  const script = readBytesIfFile(path.join(root, LAUNCHER));
  if (!script) return failure("is missing");
  if (script.includes("\r\n")) {
    const advice = `Add "${LAUNCHER} eol=lf", delete the script and run init again.`;
    return failure("has Windows line ends", editRemedy(".gitattributes", advice));
  }
  return launcherFindsProofmark(root) ? [] : failure("cannot find Proofmark");
}

/** The program and the scripts that a command of a person's own starts. */
function programsIn(command: string): string[] {
  return commandsIn(command.replace(/\$\w+_PROJECT_DIR|\$\(git rev-parse --show-toplevel\)/g, "."))
    .filter(({ words }) => words.at(-2)?.value === "hook")
    .flatMap(({ words }) => words.slice(0, -2).map(({ value }) => value))
    .filter((word, index) => (index === 0 || word.includes("/")) && !/[$~]/.test(word));
}

function read(root: string, file: string): string {
  return decodeText(readBytesIfFile(path.join(root, file)) ?? Buffer.alloc(0)) ?? "";
}
