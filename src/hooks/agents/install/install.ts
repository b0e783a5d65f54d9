import fs from "node:fs";
import path from "node:path";
import { messageOf, UsageError } from "../../../core/errors.ts";
import { writeAtomically } from "../../../platform/atomic.ts";
import { readBytesIfFile, readTextIfFile, realPath } from "../../../platform/disk.ts";
import { decodeText, encodeLike } from "../../../platform/encoding.ts";
import { shippedPath } from "../../../platform/package.ts";
import type { AgentHost } from "../host.ts";
import { HOST_NAMES, hostNamed } from "../hosts/index.ts";
import { withHooks, withSubfolderHooks } from "./hook-entries.ts";
import { commonGitDir, isInstalled, LAUNCHER, programRecord } from "./launcher.ts";
import { withServer } from "./server-entry.ts";

export interface AgentFileChange {
  /** By path from the root. */
  file: string;
  action: "created" | "updated";
  what: string;
  /** Set for a file that belongs to this clone, and is not committed. */
  isLocal?: boolean;
}

export interface AgentInstallation {
  /** What was written. Empty when all was in place. */
  changes: AgentFileChange[];
  /** What is left for a person to do. */
  notes: string[];
}

interface SettingsEdit extends Omit<AgentFileChange, "action"> {
  edit(text: string): string;
}

type PendingWrite = AgentFileChange & { target: string; content: Buffer };

/** A file that Proofmark wrote whole says so near its top. A person who edits it removes the line. */
const KEPT_UP_TO_DATE = 'Written by "proofmark init"';

/**
 * Adds Proofmark's hooks, MCP server and skill to a host's settings in a project. What is there stays.
 * `variables` are those that the server needs from the user's environment.
 */
export async function installAgent(
  name: string,
  root: string,
  variables: readonly string[] = [],
): Promise<AgentInstallation> {
  const host = knownHost(name);
  // Every file is worked out before any is written, so that a fault in one leaves them all as they were.
  const drafts = planInstallation(host, root, variables);
  for (const { target, content, action } of drafts) {
    await writeAtomically(target, content, action === "updated" ? { mode: fs.statSync(target).mode } : {});
  }
  const notes = isInstalled(root) ? [] : await recordThisCopy(root);
  if (host.nextStep && drafts.some(({ file }) => file === host.hooksFile)) notes.push(host.nextStep);
  return { changes: drafts.map(({ target: _target, content: _content, ...change }) => change), notes };
}

/** What installAgent would write. It throws a UsageError for settings that cannot be read. */
export function planInstallation(
  host: AgentHost,
  root: string,
  variables: readonly string[],
): PendingWrite[] {
  const { mcp } = host;
  const steps: SettingsEdit[] = [...hookEdits(host, root), templateEdit(LAUNCHER, "launcher", "launch.sh")];
  if (mcp)
    steps.push({ file: mcp.file, what: "MCP server", edit: (text) => withServer(text, mcp, variables) });
  steps.push(...readSkillEdits(host));
  return [...new Set(steps.map((step) => step.file))]
    .map((file) => prepareWrite(root, file, steps))
    .filter((draft) => draft.what !== "");
}

export function knownHost(name: string): AgentHost {
  const host = hostNamed(name);
  if (host) return host;
  throw new UsageError(`"${name}" is not a known agent.`, `Name one of ${HOST_NAMES.join(", ")}.`);
}

function hookEdits(host: AgentHost, root: string): SettingsEdit[] {
  const { hooks, hooksFile } = host;
  if ("plugin" in hooks) return [templateEdit(hooksFile, "plugin", hooks.plugin)];
  const shared: SettingsEdit = {
    file: hooksFile,
    what: "hooks",
    edit: (text) => withHooks(text, host, hooks),
  };
  if (!hooks.subfolder) return [shared];
  const { file, variable } = hooks.subfolder;
  return [
    shared,
    {
      file,
      what: "hooks for sessions in a subfolder",
      isLocal: true,
      edit: (text) => withSubfolderHooks(text, host, hooks, variable),
    },
    {
      file: path.relative(root, path.join(commonGitDir(root), "info/exclude")),
      what: `rule that ignores ${file}`,
      isLocal: true,
      edit: (text) => (text.includes(file) ? text : `${text.replace(/[^\n]$/, "$&\n")}/${file}\n`),
    },
  ];
}

function templateEdit(file: string, what: string, template: string): SettingsEdit {
  const shipped = fs.readFileSync(shippedPath("templates/hosts", template), "utf8");
  // A project's formatter may lay the file out anew, and that does not outdate it.
  const gist = (text: string): string => text.replace(/[\s"',;()]/g, "");
  const isOutdated = (text: string): boolean =>
    text.includes(KEPT_UP_TO_DATE) && gist(text) !== gist(shipped);
  return { file, what, edit: (text) => (text === "" || isOutdated(text) ? shipped : text) };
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

function prepareWrite(root: string, file: string, steps: SettingsEdit[]): PendingWrite {
  const named = path.join(root, file);
  // A link to nothing is replaced: it may have come with a clone, and could lead anywhere.
  const target = fs.existsSync(named) ? realPath(named) : named;
  const edits = steps.filter((step) => step.file === file);
  try {
    const original = readBytesIfFile(target);
    if (!original && fs.existsSync(target)) throw new Error("it is not a file");
    let text = original ? decodeText(original) : "";
    if (text === undefined) throw new Error("it is not text");
    const added: string[] = [];
    for (const { edit, what } of edits) {
      const edited = edit(text);
      if (edited !== text) added.push(what);
      text = edited;
    }
    const content = original ? encodeLike(original, text) : Buffer.from(text);
    const action = original ? "updated" : "created";
    return { file, target, content, action, what: added.join(" and "), isLocal: edits[0]?.isLocal };
  } catch (error) {
    const cause = messageOf(error).split("\n")[0];
    throw new UsageError(`Cannot add to ${file}: ${cause}.`, "Fix it and run again. Nothing was written.");
  }
}

/** Tells the launcher where this copy is, outside the committed files. Returns a note if that is news. */
async function recordThisCopy(root: string): Promise<string[]> {
  const program = shippedPath("dist", "proofmark.js");
  const record = `${process.execPath}\n${program}\n`;
  if (readTextIfFile(programRecord(root)) === record) return [];
  await writeAtomically(programRecord(root), record);
  return [
    `Proofmark is neither in this project nor on the PATH, so agents in this clone will start ${program}. ` +
      "Install it, so that other clones have it too.",
  ];
}
