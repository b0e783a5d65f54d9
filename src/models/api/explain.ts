import { redact } from "../redact.ts";
import type { ModelEndpoint } from "./endpoint.ts";
import type { ApiFault, ApiFaultKind } from "./fault.ts";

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
