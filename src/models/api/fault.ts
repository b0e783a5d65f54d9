import { messageOf } from "../../core/errors.ts";
import type { ModelFailureKind } from "../model.ts";
import { requestedWaitMs } from "./retry-after.ts";

export type ApiFaultKind = Exclude<ModelFailureKind, "cut-off" | "empty" | "crashed">;

/** Why one attempt at a call failed. */
export interface ApiFault {
  kind: ApiFaultKind;
  /** The server's or the network's own words. They may hold the key. */
  detail: string;
  status?: number;
  /** How long the server asked us to stay away. */
  waitMs?: number;
}

/** The fields that we read of the SDK's APICallError. */
interface CallError extends Error {
  statusCode?: number;
  responseHeaders?: Record<string, string>;
  responseBody?: unknown;
  isRetryable?: boolean;
}

/** Faults that the status misstates: a 429 that no wait will cure, a 400 for a bad key, a 500 for a long prompt. */
const KIND_BY_WORDS: readonly [ApiFaultKind, RegExp][] = [
  ["quota", /insufficient_quota|billing_hard_limit/], // OpenAI
  ["quota", /credit balance is too low|reached your .*usage limits|spend_limit_reached/], // Anthropic
  ["quota", /"quota(Id|_limit)":\s*"[^"]*PerDay/], // Google
  ["auth", /API_KEY_(INVALID|EXPIRED)/], // Google
  ["context-length", /context_length_exceeded|Request too large for/], // OpenAI
  ["context-length", /prompt is too long|exceed context limit/], // Anthropic
  ["context-length", /exceeds the maximum number of tokens/], // Google
  ["context-length", /exceed_context_size|Context size has been exceeded/], // llama.cpp
  ["context-length", /maximum context length|exceeds the (available )?context/i], // vLLM and others
  ["not-found", /model_not_found/], // OpenAI
  ["refused", /"(content_filter|content_policy_violation|invalid_prompt)"/], // OpenAI, Azure
];

const KIND_BY_STATUS: Record<number, ApiFaultKind> = {
  401: "auth",
  402: "quota",
  403: "auth",
  404: "not-found",
  405: "not-found",
  408: "unavailable",
  409: "unavailable",
  413: "context-length",
  429: "rate-limit",
  501: "bad-request",
};

/** Reads an error that the SDK threw. */
export function faultOf(error: unknown): ApiFault {
  if (!(error instanceof Error) || !/^AI_(APICall|InvalidResponseData)Error$/.test(error.name)) {
    return { kind: "bad-response", detail: messageOf(error) };
  }
  const { statusCode: status, responseHeaders = {}, responseBody = "", isRetryable }: CallError = error;
  if (status === undefined || status < 300) {
    // Either the connection failed, perhaps halfway through the body, or the body is not this API's.
    if (isRetryable) return { kind: "unavailable", detail: networkCause(error) };
    return { kind: "bad-response", detail: errorIn(responseBody) ?? error.message };
  }
  const body = typeof responseBody === "string" ? responseBody : JSON.stringify(responseBody);
  return {
    kind: KIND_BY_WORDS.find(([, words]) => words.test(body))?.[0] ?? kindOfStatus(status),
    detail: errorIn(body) ?? (body.trimStart().startsWith("<") ? error.message : body || error.message),
    status,
    waitMs: requestedWaitMs(responseHeaders, body),
  };
}

function kindOfStatus(status: number): ApiFaultKind {
  if (status < 400) return "not-found";
  return KIND_BY_STATUS[status] ?? (status >= 500 ? "unavailable" : "bad-request");
}

/** The innermost cause says "connect ECONNREFUSED" where the outer ones say "fetch failed". */
function networkCause(error: Error): string {
  const inner: unknown = error instanceof AggregateError ? error.errors[0] : error.cause;
  return inner instanceof Error ? networkCause(inner) : error.message;
}

/** The message in a JSON error body, wherever this server puts it. */
function errorIn(body: unknown): string | undefined {
  try {
    const { error, message, detail } = JSON.parse(String(body));
    return [error?.message, error, message, detail].find((text) => typeof text === "string");
  } catch {
    return undefined;
  }
}

/** Whether the server objects to being given a schema, so that the call may succeed without one. */
export function rejectsSchema(fault: ApiFault): boolean {
  return rejects(fault, /schema|grammar|structured.output|response.?format|output_config|JSON mode/i);
}

/** Some gateways answer 404, for want of a host that takes tools. */
export function rejectsTools(fault: ApiFault): boolean {
  const words = /\btools?(\b|_)|function.?(call|declaration)/i;
  return rejects(fault, words) || (fault.kind === "not-found" && words.test(fault.detail));
}

function rejects({ kind, status, detail }: ApiFault, words: RegExp): boolean {
  return (kind === "bad-request" || (kind === "unavailable" && status === 500)) && words.test(detail);
}
