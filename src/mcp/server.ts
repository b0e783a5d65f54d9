import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { VERSION } from "../platform/package.ts";
import { addConsentTools } from "./consent-tools.ts";
import { addFeatureTools } from "./feature-tools.ts";
import { addJudgingTools, addReadingTools, addTaskTools } from "./gate-tools.ts";
import { addJobTool, Jobs } from "./jobs.ts";

const TOOL_SETS = [
  addJudgingTools,
  addJobTool,
  addTaskTools,
  addReadingTools,
  addConsentTools,
  addFeatureTools,
];

const INSTRUCTIONS = `Call "run" before every commit, and act on its status. On "fail", fix the blocking findings in \
the code and run again. On "waiting", answer each task from "task_next" with "task_submit" and run again. On "error" or \
"halted", tell the user. On "running", call "job" with its id. Only "pass" means that the change may be committed.`;

/** Serves Proofmark over stdin and stdout until the client hangs up. */
export function serve(): void {
  const jobs = new Jobs();
  process.stdin.once("close", () => jobs.abortAll());
  serveStdio(() => {
    const server = new McpServer({ name: "proofmark", version: VERSION }, { instructions: INSTRUCTIONS });
    for (const add of TOOL_SETS) add(server, jobs);
    return server;
  });
}
