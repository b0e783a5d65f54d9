import type { CliModelSettings } from "../../config/config.ts";
import type { Task } from "../../core/task.ts";
import type { Environment } from "../../platform/process/environment.ts";
import type { RunResult } from "../../platform/process/run.ts";
import type { TokenCounts } from "../model.ts";
import type { Scratch } from "./scratch.ts";

/** The name under which a reviewing client knows Proofmark's tools. */
export const TOOL_SERVER = "tree";

export interface ReviewRequest extends Pick<CliModelSettings, "model" | "effort"> {
  task: Task;
  /** Its `empty` folder is where the client runs. */
  scratch: Scratch;
  /** The address of the MCP server that is its only view of the repository. An isolated client has none. */
  toolsUrl: string | undefined;
  env: Environment;
  /** Runs the client for something other than the task, and resolves to what it prints. */
  query(invocation: Invocation): Promise<string>;
}

export interface BuildRequest {
  prompt: string;
  scratch: Scratch;
  /** The commands that it may run, with any further arguments. */
  commands: readonly string[];
  env: Environment;
}

/** One run of a client. */
export interface Invocation {
  args: string[];
  input?: string;
  /** Laid over the request's environment. */
  env?: Environment;
}

/** What a client printed, in common terms. */
export interface AgentCliOutput {
  text: string;
  tokens: TokenCounts;
  /** Its own words, if it says that it failed. */
  error?: string;
}

/**
 * What sets one agent CLI apart from the others. Each takes a `--model`. Each also reads some words of a
 * prompt as requests for a file, and must be kept from doing so, since prompts quote code.
 */
export interface AgentCli {
  /**
   * The client keeps the user's provider, model and login, and loses its own tools and all that could steer
   * it.
   */
  review(request: ReviewRequest): Promise<Invocation>;
  /** The client may edit the folder in which it runs. Its own permissions stay in force. */
  build(request: BuildRequest): Promise<Invocation>;
  /** Variables that carry the user's own login, and so are kept. */
  loginVariables: readonly string[];
  /**
   * Variables that bill an API account instead, the usual one first. They are kept only under `billing:
   * api`.
   */
  billingVariables: readonly string[];
  /** The command with which a person logs in. */
  login: string;
  /** Throws if the output is not this client's. */
  read(output: Pick<RunResult, "stdout" | "stderr">): AgentCliOutput;
}
