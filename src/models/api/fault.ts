import { messageOf } from "../../core/errors.ts";
import type { ModelFailureKind } from "../model.ts";
import { redact } from "../redact.ts";
import type { ModelEndpoint } from "./endpoint.ts";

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

/** Reads an error that the SDK threw, or that a server put in its stream. */
export function faultOf(error: unknown): ApiFault {
  if (error && !(error instanceof Error)) return faultInStream(error);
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
    kind: kindOf(status, body),
    detail: errorIn(body) ?? (body.trimStart().startsWith("<") ? error.message : body || error.message),
    status,
    waitMs: requestedWaitMs(responseHeaders, body),
  };
}

/** The response began with 200, so the error has at most a status of its own. Without one, the server broke down. */
function faultInStream(error: { statusCode?: unknown; code?: unknown }): ApiFault {
  const body = JSON.stringify(error);
  const status = [error.statusCode, error.code].map(Number).find((code) => code >= 400 && code < 600);
  return { kind: kindOf(status ?? 500, body), detail: errorIn(body) ?? body, status };
}

function kindOf(status: number, body: string): ApiFaultKind {
  const named = KIND_BY_WORDS.find(([, words]) => words.test(body));
  if (named) return named[0];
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
    const { error, message, detail, response } = JSON.parse(String(body));
    return [error?.message, error, message, detail, response?.error?.message].find(
      (text) => typeof text === "string",
    );
  } catch {
    return undefined;
  }
}

/** Anthropic's SDK may send a schema as a tool that must be called, which a model that thinks does not allow. */
const SCHEMA_AS_TOOL = /tool_choice forces/;

/** Whether the server objects to being given a schema, so that the call may succeed without one. */
export function rejectsSchema(fault: ApiFault): boolean {
  const words = /schema|grammar|structured.output|response.?format|output_config|JSON mode/i;
  return rejects(fault, words) || rejects(fault, SCHEMA_AS_TOOL);
}

export function rejectsTools(fault: ApiFault): boolean {
  return lacks(fault, /\btools?(\b|_)|function.?(call|declaration)/i) && !SCHEMA_AS_TOOL.test(fault.detail);
}

/** A server whose stream cannot be read may still send a whole reply that can. */
export function rejectsStream(fault: ApiFault): boolean {
  return fault.kind === "bad-response" || lacks(fault, /\bstream/i);
}

/** Some gateways answer 404, for want of a host that has what was asked for. */
function lacks(fault: ApiFault, words: RegExp): boolean {
  return rejects(fault, words) || (fault.kind === "not-found" && words.test(fault.detail));
}

function rejects({ kind, status, detail }: ApiFault, words: RegExp): boolean {
  return (kind === "bad-request" || (kind === "unavailable" && status === 500)) && words.test(detail);
}

/** The wait that a response asks for, in any of the four ways that providers write it. */
function requestedWaitMs(headers: Record<string, string>, body: string): number | undefined {
  const retryAfter = headers["retry-after"];
  const googleRetryInfo = /"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1];
  const waits = [
    amount(headers["retry-after-ms"]),
    amount(retryAfter) * 1000,
    untilDate(retryAfter, headers.date),
    amount(googleRetryInfo) * 1000,
  ];
  return waits.find(Number.isFinite);
}

function amount(text = ""): number {
  return /^\d+(\.\d+)?$/.test(text) ? Number(text) : Number.NaN;
}

/** By the server's own clock where it gives one, since ours may differ. */
function untilDate(date = "", serverNow = ""): number {
  if (!date.endsWith("GMT")) return Number.NaN;
  return Math.max(0, Date.parse(date) - (Date.parse(serverNow) || Date.now()));
}

/** How often a call may fail in each way that can pass. Any other fault ends it at once. */
const ATTEMPTS: Partial<Record<ApiFaultKind, number>> = { "rate-limit": 7, unavailable: 4, timeout: 2 };

/** Doubled each time. The waits for a rate limit add up to a minute, the usual length of its window. */
const FIRST_WAIT_MS = 1000;
const LONGEST_BACKOFF_MS = 30_000;

/** Past this, a person would rather be told than kept waiting. */
const LONGEST_REQUESTED_WAIT_MS = 120_000;

/** The wait before the next attempt, given this fault and those before it; undefined to give up. */
export function nextWaitMs(fault: ApiFault, earlier: readonly ApiFault[]): number | undefined {
  const repeats = earlier.filter(({ kind }) => kind === fault.kind).length;
  if (repeats + 1 >= (ATTEMPTS[fault.kind] ?? 1)) return undefined;
  if (fault.waitMs !== undefined) return fault.waitMs <= LONGEST_REQUESTED_WAIT_MS ? fault.waitMs : undefined;
  // The jitter keeps calls that failed together from returning together.
  const jitter = 1 + Math.random() / 4;
  return Math.min(FIRST_WAIT_MS * 2 ** repeats * jitter, LONGEST_BACKOFF_MS);
}

const LONGEST_QUOTE = 300;

const CAUSES: Record<ApiFaultKind, string> = {
  auth: "denied access",
  quota: "is out of quota or credit",
  "rate-limit": "is rate-limited",
  unavailable: "is unavailable",
  timeout: "timed out",
  "context-length": "cannot take a prompt this long",
  "not-found": "was not found",
  "bad-request": "rejected the request",
  "bad-response": "sent something other than a reply",
  refused: "refused to answer",
};

export const LONGER_CONTEXT =
  "Give the server a larger context, choose a larger model, or review fewer paths.";

export const ANOTHER_MODEL = "Choose another model for this change.";

/** "openai/gpt-x is rate-limited (HTTP 429: Rate limit reached)" */
export function causeOf({ kind, status, detail }: ApiFault, endpoint: ModelEndpoint): string {
  const evidence = [status && `HTTP ${status}`, quote(detail, endpoint)].filter(Boolean).join(": ");
  return `${endpoint.label} ${CAUSES[kind]} (${evidence})`;
}

export function remedyFor({ kind, waitMs }: ApiFault, { baseUrl, key }: ModelEndpoint): string {
  const { origin, pathname } = new URL(baseUrl);
  const when = waitMs ? `in ${duration(waitMs)}` : "later";
  const remedies: Record<ApiFaultKind, string> = {
    auth: key
      ? `Check the key in ${key.variable}, and that it may use this model.`
      : "Put a key in an environment variable, and name that in `apiKeyEnv`.",
    quota: "Add credit, wait for the quota to renew, or choose another model.",
    "rate-limit": `Run again ${when}, or raise the account's limit.`,
    unavailable: `Check that ${origin} is up, or run again ${when}.`,
    timeout: "Raise this model's `timeout`, or choose a faster model.",
    "context-length": LONGER_CONTEXT,
    "not-found": `Check that ${origin}${pathname} is the API's address, and that it serves this \`model\`.`,
    "bad-request": "Check this model's settings.",
    "bad-response": `Check that ${origin}${pathname} is the address of this provider's API.`,
    refused: ANOTHER_MODEL,
  };
  return remedies[kind];
}

/** Another's words, made fit for one line of a report. */
export function quote(text: string, { key }: ModelEndpoint): string {
  const line = redact(text, key ? [key.value] : [])
    .replaceAll(/[\s\p{Cc}]+/gu, " ")
    .trim();
  return line.length > LONGEST_QUOTE ? `${line.slice(0, LONGEST_QUOTE)}…` : line;
}

export function duration(ms: number): string {
  const seconds = Math.ceil(ms / 1000);
  return seconds > 120 ? `${Math.ceil(seconds / 60)} min` : `${seconds} s`;
}
