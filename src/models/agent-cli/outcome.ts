// How a client's run ended: with a reply, or with a cause and a remedy.
import type { CliModelSettings } from "../../config/config.ts";
import { clip, squeeze } from "../../core/text.ts";
import type { RunResult } from "../../platform/process/run.ts";
import { ModelError, type ModelFailureKind, type ModelReply } from "../model.ts";
import { describeEndWithoutKeys, keysInEnvironment, redact } from "../redact.ts";
import type { AgentCliOutput } from "./agent-cli.ts";
import { AGENT_CLIS } from "./launch.ts";

const LONGEST_QUOTE = 300;

const DIAGNOSES: readonly [RegExp, ModelFailureKind, (settings: CliModelSettings) => string][] = [
  [
    /prompt is too long|context (window|length|limit)|maximum (number of tokens|length)/i,
    "context-length",
    () => "Choose a larger model, or review fewer paths.",
  ],
  [
    /usage limit|hit your limit|quota|credit balance/i,
    "quota",
    () => "Wait for the limit to renew, or add credit.",
  ],
  [/rate.?limit|too many requests/i, "rate-limit", () => "Run again later."],
  [/\blog(ged)? ?in\b|\bauth|unauthorized|api.key/i, "auth", remedyForLogin],
  [
    /(unknown|unexpected|unrecognized) (option|argument|subcommand)/i,
    "unavailable",
    () => "Update it to its latest version.",
  ],
];

export function labelOf({ provider, model }: CliModelSettings): string {
  return model ? `${provider}/${model}` : provider;
}

export function replyIn(settings: CliModelSettings, result: RunResult): ModelReply {
  const output = outputOf(settings, result);
  if (result.code !== 0 || output?.error !== undefined) throw failureOf(settings, result);
  const label = labelOf(settings);
  if (!output)
    throw new ModelError("bad-response", `${label} printed something other than its JSON result. Update it.`);
  if (!output.text.trim())
    throw new ModelError("empty", `${label} gave an empty reply. Run again.`, output.tokens);
  return { text: output.text, tokens: output.tokens };
}

export function failureOf(settings: CliModelSettings, result: RunResult): ModelError {
  const output = outputOf(settings, result);
  const failure = (kind: ModelFailureKind, cause: string, remedy: string): ModelError =>
    new ModelError(kind, `${labelOf(settings)} ${cause.replace(/\.$/, "")}. ${remedy}`, output?.tokens);
  if (result.end === "not-started") return failure("not-found", "could not start", "Install it, on PATH.");
  if (result.end === "timed-out") return failure("timeout", "timed out", "Raise this model's `timeout`.");
  const words = output?.error && squeeze(redact(innermostMessage(output.error), keysInEnvironment()));
  const cause = words ? `failed (${clip(words, LONGEST_QUOTE)})` : describeEndWithoutKeys(result);
  const [, kind = "crashed", remedy] = DIAGNOSES.find(([pattern]) => pattern.test(words || cause)) ?? [];
  return failure(kind, cause, remedy?.(settings) ?? "Check that it works when run by hand.");
}

function outputOf({ provider }: CliModelSettings, result: RunResult): AgentCliOutput | undefined {
  try {
    return AGENT_CLIS[provider].read(result);
  } catch {
    return undefined;
  }
}

/** A client may give the server's JSON as its message, and that may hold more JSON. */
function innermostMessage(message: string): string {
  try {
    return innermostMessage(JSON.parse(message).error.message ?? "") || message;
  } catch {
    return message;
  }
}

function remedyForLogin({ provider, billing }: CliModelSettings): string {
  const { login, billingVariables } = AGENT_CLIS[provider];
  if (billing !== "api") return `Log in with "${login}", or set this model's \`billing: api\`.`;
  const used = billingVariables.find((name) => process.env[name]);
  return used ? `Check the key in ${used}.` : `Put a key in ${billingVariables[0]}.`;
}
