import type { Environment } from "../../platform/process/environment.ts";
import type { TokenCounts } from "../model.ts";

/** What a client may do with the files around it. A new level needs a row in each client's own table. */
export type AgentCliAccess = "none" | "read";

/** What a client printed, in common terms. */
export interface AgentCliOutput {
  text: string;
  tokens: TokenCounts;
  /** Its own words, if it says that it failed. */
  error?: string;
}

/** What sets one agent CLI apart from the others. Each takes its prompt on stdin, and a `--model`. */
export interface AgentCli {
  args(access: AgentCliAccess): string[];
  /** The flag that takes the reply's schema. Without one, the schema goes in the prompt. */
  schemaFlag?: string;
  /** Settings that it takes only from files, by their path from the folder in which it runs. */
  files?(access: AgentCliAccess): Record<string, string>;
  env?: Environment;
  /** Variables that carry the user's own login, and so are kept. */
  loginVariables: readonly string[];
  /** Variables that bill an API account instead. They are kept only under `billing: api`. */
  billingVariables: readonly string[];
  /** Throws if the output is not this client's. */
  read(stdout: string): AgentCliOutput;
}
