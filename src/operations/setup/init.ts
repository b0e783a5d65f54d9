import fs from "node:fs";
import path from "node:path";
import { CONFIG_FILES } from "../../config/config.ts";
import { messageOf, UsageError } from "../../core/errors.ts";
import { installAgent, knownHost } from "../../hooks/agents/install/install.ts";
import { installHooks } from "../../hooks/git/install.ts";
import { pathExists, readBytesIfFile } from "../../platform/disk.ts";
import { decodeText } from "../../platform/encoding.ts";
import { Repository } from "../../platform/git/repository.ts";
import { DiskTree } from "./disk-tree.ts";
import { doctor } from "./doctor.ts";
import { serverVariables } from "./server-variables.ts";

const SCHEMA = "node_modules/proofmark/schema.json";

const AGENT_SECTION = `# Proofmark

Run \`proofmark\` before you commit, and fix what it says is blocking.

- If it is waiting for a review, run \`proofmark task next\` and follow the task.
- If a sandbox keeps it from deciding, use the tool \`run\` of its MCP server.
- If it is halted, stop and tell the user.
- Never skip the git hooks, loosen a check or waive a finding. Those are the user's decisions.
- Read its Behaviour section, and undo any difference that you did not mean to make.
- Report what it could not check as not checked.
`;

export interface InitResult {
  /** What was changed, a sentence each. Empty when all was in place. */
  done: string[];
  next: string[];
  /** Instructions for the project's agents, where their files are the project's own. */
  paste?: { files: string[]; text: string };
}

/** A host that is not listed reads AGENTS.md. */
const OWN_INSTRUCTIONS: Record<string, string> = { claude: "CLAUDE.md", gemini: "GEMINI.md" };
const INSTRUCTION_FILES = ["AGENTS.md", ...Object.values(OWN_INSTRUCTIONS)];

/** Guards a repository. Every step leaves what is there, so it can be run again after any fault. */
export async function init({
  cwd = ".",
  agents = [],
}: {
  cwd?: string;
  agents?: readonly string[];
}): Promise<InitResult> {
  // A wrong name is refused before anything is written.
  for (const name of agents) knownHost(name);
  const repository = (await Repository.open(path.resolve(cwd))).direct;
  const { root } = repository;
  const variables = agents.length > 0 ? await serverVariables(new DiskTree(repository)) : [];
  let hasFilesToCommit = false;
  const done: string[] = [];
  const notes: string[] = [];
  for (const name of agents) {
    const installed = await installAgent(name, root, variables);
    for (const { file, action, what, isLocal } of installed.changes) {
      done.push(`${action === "created" ? "Wrote" : "Updated"} ${file} (${what}).`);
      hasFilesToCommit ||= !isLocal;
    }
    notes.push(...installed.notes);
  }
  const written = writeMissingFiles(root, agents);
  done.push(...written.map((file) => `Wrote ${file}.`));
  const toCommit = hasFilesToCommit || written.length > 0 ? ["Commit these files."] : [];
  if ((await installHooks({ cwd: root })).changed)
    done.push("Installed the git hooks, which check each commit and push.");
  if (done.length === 0) return { done, next: [] };

  const next = [
    ...new Set(notes),
    ...toCommit,
    ...(await advice(root)),
    'Run "proofmark" at any time to judge your uncommitted work.',
  ];
  const files = INSTRUCTION_FILES.filter((file) => lacksSection(path.join(root, file)));
  return { done, next, ...(files.length > 0 && { paste: { files, text: AGENT_SECTION } }) };
}

function writeMissingFiles(root: string, agents: readonly string[]): string[] {
  const isThere = (file: string): boolean => pathExists(path.join(root, file));
  const files = new Map<string, string>();
  // A new proofmark.yaml would displace code-forge's file, and with it the project's settings.
  if (!CONFIG_FILES.some(isThere)) files.set("proofmark.yaml", starterConfig(root));
  // Likewise, a host may read another's instructions only while it has none of its own.
  if (!INSTRUCTION_FILES.some(isThere)) {
    for (const name of agents) files.set(OWN_INSTRUCTIONS[name] ?? "AGENTS.md", AGENT_SECTION);
  }
  for (const [file, text] of files) {
    try {
      fs.writeFileSync(path.join(root, file), text, { flag: "wx" });
    } catch (error) {
      throw new UsageError(
        `Cannot write ${file}: ${messageOf(error)}.`,
        "Put that right and run init again.",
      );
    }
  }
  return [...files.keys()];
}

function lacksSection(file: string): boolean {
  const bytes = readBytesIfFile(file);
  return bytes !== undefined && !/proofmark/i.test(decodeText(bytes) ?? "");
}

async function advice(root: string): Promise<string[]> {
  const only = ["config", "hooks", "linters", "test-runners", "model"];
  const checks = await doctor({ cwd: root, only, mayRepair: async () => false });
  return checks.flatMap(({ evidence, remedy }) => {
    if (!remedy) return [];
    const command = remedy.command.startsWith("$EDITOR") ? "" : ` Run: ${remedy.command}`;
    return `${evidence} ${remedy.description}${command}`;
  });
}

/** It sets nothing, so it loosens nothing. It is committed, so it holds no path of this machine's. */
function starterConfig(root: string): string {
  const pointer = fs.existsSync(path.join(root, SCHEMA))
    ? `# yaml-language-server: $schema=./${SCHEMA}`
    : "# The schema, with every key, is $(npm root --global)/proofmark/schema.json";
  return `${pointer}
# Linters and tests are detected. An edit to this file applies once it is committed.
version: 1

# profile: standard  # or quick, or strict
# gates: { behaviour: block, mutation: warn }  # or off
# test:
#   command: make test  # only if the detected command is wrong

# Code is sent only to a model that is named. "proofmark doctor" suggests some.
# models:
#   default:
#     provider: agent
`;
}
