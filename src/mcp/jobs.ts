// Hosts cut a tool call off after a minute or a few, whatever progress it reports. Longer work becomes a job to poll.
import { randomUUID } from "node:crypto";
import type { CallToolResult, McpServer, ServerContext } from "@modelcontextprotocol/server";
import * as z from "zod";
import { READ_ONLY, toolError, toolResult } from "./tool-result.ts";

const MOST_KEPT = 20;

export const wait = z
  .number()
  .min(0)
  .max(86_400)
  .default(45)
  .describe("Seconds to wait for the result. After that, a job to poll is returned.");

interface Job {
  id: string;
  result: Promise<CallToolResult>;
  controller: AbortController;
  /** The last step that it reported. */
  doing?: string;
  /** Set while a call waits for it. */
  onProgress?: (doing: string) => void;
}

type Work = (signal: AbortSignal, progress: (doing: string) => void) => Promise<object>;

/** The jobs of one client. They end when it hangs up. */
export class Jobs {
  readonly #running = new Map<string, Job>();
  readonly #ended = new Map<string, Job>();

  start(work: Work, seconds: number, context: ServerContext): Promise<CallToolResult> {
    const controller = new AbortController();
    const progress = (doing: string): void => {
      job.doing = doing;
      job.onProgress?.(doing);
    };
    const result = Promise.resolve()
      .then(() => toolResult(() => work(controller.signal, progress)))
      .finally(() => this.#retire(job));
    const job: Job = { id: randomUUID().slice(0, 8), result, controller };
    this.#running.set(job.id, job);
    return awaitJob(job, seconds, context);
  }

  find(id: string): Job | undefined {
    return this.#running.get(id) ?? this.#ended.get(id);
  }

  abortAll(): void {
    for (const { controller } of this.#running.values()) controller.abort();
  }

  #retire(job: Job): void {
    this.#running.delete(job.id);
    this.#ended.set(job.id, job);
    for (const id of [...this.#ended.keys()].slice(0, -MOST_KEPT)) this.#ended.delete(id);
  }
}

export function addJobTool(server: McpServer, jobs: Jobs): void {
  server.registerTool(
    "job",
    {
      description: 'Waits for a call that answered with the status "running", and gives its result.',
      inputSchema: z.strictObject({ id: z.string(), wait }),
      annotations: READ_ONLY,
    },
    ({ id, wait: seconds }, context) => {
      const job = jobs.find(id);
      if (job) return awaitJob(job, seconds, context);
      return toolError(
        `There is no job "${id}". Make the first call again: what had finished is remembered.`,
      );
    },
  );
}

/** Cancelling a call that waits for a job cancels the job. */
async function awaitJob(job: Job, seconds: number, context: ServerContext): Promise<CallToolResult> {
  const { signal } = context.mcpReq;
  const cancel = (): void => job.controller.abort();
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), seconds * 1000);
  });
  signal.addEventListener("abort", cancel);
  job.onProgress = progressTo(context);
  const result = await Promise.race([job.result, late]);
  clearTimeout(timer);
  signal.removeEventListener("abort", cancel);
  job.onProgress = undefined;
  const { id, doing } = job;
  const next = `There is no result yet. Call the tool "job" with the id "${id}" until there is.`;
  return result ?? toolResult(async () => ({ status: "running", passed: false, job: id, doing, next }));
}

/** Clients that ask for progress also extend their timeout by it. */
function progressTo({ mcpReq }: ServerContext): (message: string) => void {
  const progressToken = mcpReq._meta?.progressToken;
  let progress = 0;
  return (message) => {
    if (progressToken === undefined) return;
    // A client that has gone cannot hear it, and the run is aborted for that anyway.
    mcpReq
      .notify({ method: "notifications/progress", params: { progressToken, progress: ++progress, message } })
      .catch(() => undefined);
  };
}
