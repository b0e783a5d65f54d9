import fs from "node:fs";
import path from "node:path";
import { quote } from "../../../core/shell.ts";
import { shippedPath } from "../../../platform/package.ts";
import { which } from "../../../platform/process/which.ts";
import type { AgentHost } from "../host.ts";
import type { McpServerCommand } from "./settings.ts";

const IN_PROJECT = "node_modules/proofmark/dist/proofmark.js";

/** How a host starts Proofmark. */
interface Launcher {
  hook: string;
  server: McpServerCommand;
  note?: string;
}

/** The first that is there of the project's copy, one on the PATH, and this one. Never npx, which is slow to start. */
export function findLauncher(host: AgentHost, root: string): Launcher {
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
