import fs from "node:fs";
import path from "node:path";
import { messageOf, UsageError } from "../../../core/errors.ts";
import { quote } from "../../../core/shell.ts";
import { writeAtomically } from "../../../platform/atomic.ts";
import { readBytesIfFile, realPath } from "../../../platform/disk.ts";
import { decodeText, encodeLike } from "../../../platform/encoding.ts";
import { shippedPath } from "../../../platform/package.ts";
import { which } from "../../../platform/process/which.ts";
import type { AgentHost } from "../host.ts";
import { HOST_NAMES, hostNamed } from "../hosts/index.ts";
import { type McpServerCommand, withHooks, withJsonServer, withTomlServer } from "./settings.ts";

export interface AgentInstallation {
  /** What was written, by path from the root. Empty when all was in place. */
  changes: { file: string; action: "created" | "updated"; what: string }[];
  /** What is left for a person to do. */
  notes: string[];
}

interface SettingsEdit {
  file: string;
  what: string;
  edit(text: string): string;
}

type PendingWrite = AgentInstallation["changes"][number] & { target: string; content: Buffer };

/** How a host starts Proofmark. */
interface Launcher {
  hook: string;
  server: McpServerCommand;
  note?: string;
}

const IN_PROJECT = "node_modules/proofmark/dist/proofmark.js";

/** Adds Proofmark's hooks, MCP server and skill to a host's settings in a project. What is there stays. */
export async function installAgent(name: string, root: string): Promise<AgentInstallation> {
  const host = knownHost(name);
  const { hook, server, note } = findLauncher(host, root);
  const withServer = host.mcpFile.endsWith(".toml") ? withTomlServer : withJsonServer;
  const steps: SettingsEdit[] = [
    { file: host.hooksFile, what: "hooks", edit: (text) => withHooks(text, host, hook) },
    { file: host.mcpFile, what: "MCP server", edit: (text) => withServer(text, server) },
    ...readSkillEdits(host),
  ];

  // Every file is worked out before any is written, so that a fault in one leaves them all as they were.
  const drafts = [...new Set(steps.map((step) => step.file))]
    .map((file) => prepareWrite(root, file, steps))
    .filter((draft) => draft.what !== "");
  for (const { target, content, action } of drafts) {
    await writeAtomically(target, content, action === "updated" ? { mode: fs.statSync(target).mode } : {});
  }
  const hasNewHooks = drafts.some(({ file }) => file === host.hooksFile);
  return {
    changes: drafts.map(({ file, action, what }) => ({ file, action, what })),
    notes: hasNewHooks ? [note, host.nextStep].filter((text) => text !== undefined) : [],
  };
}

export function knownHost(name: string): AgentHost {
  const host = hostNamed(name);
  if (host) return host;
  throw new UsageError(`"${name}" is not a known agent.`, `Name one of ${HOST_NAMES.join(", ")}.`);
}

function prepareWrite(root: string, file: string, steps: SettingsEdit[]): PendingWrite {
  const named = path.join(root, file);
  // A link to nothing is replaced: it may have come with a clone, and could lead anywhere.
  const target = fs.existsSync(named) ? realPath(named) : named;
  try {
    const original = readBytesIfFile(target);
    if (!original && fs.existsSync(target)) throw new Error("it is not a file");
    let text = original ? decodeText(original) : "";
    if (text === undefined) throw new Error("it is not text");
    const added: string[] = [];
    for (const { edit, what } of steps.filter((step) => step.file === file)) {
      const edited = edit(text);
      if (edited !== text) added.push(what);
      text = edited;
    }
    const content = original ? encodeLike(original, text) : Buffer.from(text);
    return { file, target, content, action: original ? "updated" : "created", what: added.join(" and ") };
  } catch (error) {
    const cause = messageOf(error).split("\n")[0];
    throw new UsageError(`Cannot add to ${file}: ${cause}.`, "Mend it and run again. Nothing was written.");
  }
}

/** A skill that is there is kept: someone may have edited it. */
function readSkillEdits({ skillsFolder }: AgentHost): SettingsEdit[] {
  const source = shippedPath("skills");
  return fs.readdirSync(source, { recursive: true, encoding: "utf8" }).flatMap((name) => {
    const skill = readBytesIfFile(path.join(source, name))?.toString();
    const file = `${skillsFolder}/${name.replaceAll(path.sep, "/")}`;
    return skill ? [{ file, what: "skill", edit: (text: string) => text || skill }] : [];
  });
}

/** Prefers the project's copy of Proofmark, then one on the PATH, then this one. It never uses npx, which is slow to start. */
function findLauncher(host: AgentHost, root: string): Launcher {
  const call = `hook ${host.name}`;
  if (fs.existsSync(path.join(root, IN_PROJECT))) {
    const hook = `node "${host.projectRoot}/${IN_PROJECT}" ${call}`;
    return { hook, server: { command: "node", args: [IN_PROJECT, "mcp"] } };
  }
  // npx puts a folder of its own on the PATH, which the host will not have.
  if (which("proofmark")?.includes("node_modules") === false) {
    return { hook: `proofmark ${call}`, server: { command: "proofmark", args: ["mcp"] } };
  }
  const script = shippedPath("dist", "proofmark.js");
  return {
    hook: `${quote(process.execPath)} ${quote(script)} ${call}`,
    server: { command: process.execPath, args: [script, "mcp"] },
    note:
      `Proofmark is neither in this project nor on the PATH, so the settings name ${script}. ` +
      'Before you commit them, install it and put "proofmark" in that path\'s place.',
  };
}
