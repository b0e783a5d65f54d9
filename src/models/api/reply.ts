import { wordSet } from "../../core/patterns.ts";
import { ModelError, type ModelFailureKind, type ModelReply } from "../model.ts";
import type { SdkModel } from "../providers/provider.ts";
import type { ModelEndpoint } from "./endpoint.ts";
import { ANOTHER_MODEL, LONGER_CONTEXT, quote } from "./fault.ts";

export type SdkResult = Awaited<ReturnType<SdkModel["doGenerate"]>>;

/** Code and prose come to 3 or 4 characters a token, so a count this far below that is of part of the prompt. */
const MOST_CHARACTERS_PER_TOKEN = 8;

/** No server's window is smaller, so a lower count says nothing about truncation. */
const SMALLEST_WINDOW = 1000;

/** Google's finish reasons for a call of a tool that came to nothing. */
export const FAILED_TOOL_CALL = wordSet(
  "MALFORMED_FUNCTION_CALL UNEXPECTED_TOOL_CALL TOO_MANY_TOOL_CALLS MISSING_THOUGHT_SIGNATURE",
);

/** Other finish reasons that the SDK does not know as failures: from gateways, vLLM, DeepSeek and Google. */
const BROKEN_OFF = wordSet("error abort insufficient_system_resource OTHER LANGUAGE MALFORMED_RESPONSE");

/** The reply in a successful response. Throws unless the model read the whole prompt and finished its answer. */
export function replyIn(
  { content, finishReason, usage, warnings }: SdkResult,
  prompt: string,
  endpoint: ModelEndpoint,
): ModelReply {
  const text = withoutThinking(content.map((part) => (part.type === "text" ? part.text : "")).join(""));
  const tokens = { input: usage.inputTokens.total ?? 0, output: usage.outputTokens.total ?? 0 };
  const failure = (kind: ModelFailureKind, cause: string, remedy: string): ModelError =>
    new ModelError(kind, `${endpoint.label} ${cause}. ${remedy}`, tokens);
  const { unified: finish, raw = "" } = finishReason;

  // The SDK leaves out an effort that it knows the model to lack.
  if (warnings.some((warning) => warning.type === "unsupported" && /effort/i.test(warning.feature))) {
    throw failure("bad-request", "does not take this `effort`", "Choose another, or remove it.");
  }
  if (finish === "content-filter") {
    throw failure("refused", `refused to answer (${quote(text || raw, endpoint)})`, ANOTHER_MODEL);
  }
  if (finish === "length") {
    const remedy = "Raise this model's `maxOutputTokens`, or the server's context size.";
    throw failure("cut-off", `was cut off after ${tokens.output} tokens`, remedy);
  }
  if (finish === "error" || BROKEN_OFF.has(raw) || FAILED_TOOL_CALL.has(raw)) {
    throw failure("cut-off", `broke off its reply (${quote(raw, endpoint)})`, "Run again.");
  }
  if (wasTruncated(prompt, tokens.input)) {
    const cause = `read only ${tokens.input} tokens of a prompt of ${prompt.length} characters`;
    throw failure("context-length", cause, LONGER_CONTEXT);
  }
  if (!text) throw failure("empty", "sent an empty reply", "Run again, or choose another model.");
  return { text, tokens };
}

/** Ollama drops what does not fit its window and answers as if it had read it. Only the count gives that away. */
function wasTruncated(prompt: string, inputTokens: number): boolean {
  // A run of one character, such as indentation or a ruled line, can be a single token.
  const characters = prompt.replaceAll(/(.)\1+/gs, "$1").length;
  return inputTokens >= SMALLEST_WINDOW && characters > inputTokens * MOST_CHARACTERS_PER_TOKEN;
}

/** Some servers leave a model's reasoning in the text, where a draft could be taken for the answer. */
function withoutThinking(text: string): string {
  return text.replace(/^\s*<think>.*?(<\/think>|$)/s, "").trim();
}
