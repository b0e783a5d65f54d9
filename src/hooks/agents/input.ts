import type { Readable } from "node:stream";
import { tryParseJson } from "../../core/json.ts";

const MOST_BYTES = 32 * 1024 * 1024;
const READ_TIMEOUT_MS = 2000;
/** Past this size, trying to parse after each chunk would cost more than waiting for the end. */
const EAGER_BYTES = 256 * 1024;

export interface AgentHookInput {
  text: string;
  /** Undefined if the text is not JSON, or was cut short. */
  document: unknown;
}

/** Reads one JSON document, without relying on the stream to end. */
export function readInput(stream: Readable): Promise<AgentHookInput> {
  const chunks: Buffer[] = [];
  let size = 0;
  const soFar = (): AgentHookInput => {
    const text = Buffer.concat(chunks).toString().trim();
    return { text, document: tryParseJson(text) };
  };
  return new Promise((resolve) => {
    const finish = (input: AgentHookInput): void => {
      clearTimeout(timer);
      resolve(input);
    };
    const timer = setTimeout(() => finish(soFar()), READ_TIMEOUT_MS);
    for (const ending of ["end", "error"]) stream.on(ending, () => finish(soFar()));
    stream.on("data", (chunk: Buffer) => {
      size += chunk.length;
      // The excess is still read, so that the host's write does not fail.
      if (size <= MOST_BYTES) chunks.push(chunk);
      const input = size <= EAGER_BYTES ? soFar() : undefined;
      if (input?.document !== undefined) finish(input);
    });
  });
}
