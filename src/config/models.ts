import { UsageError } from "../core/errors.ts";
import { type Config, EFFORTS, type Effort, type ModelSettings, withSettings } from "./config.ts";

const HOSTED_PROVIDERS = ["anthropic", "openai", "google"] as const;

/** The name is the user's word, and so may be one such as "constructor". */
export function modelNamed({ models }: Config, name: string): ModelSettings | undefined {
  return Object.hasOwn(models, name) ? models[name] : undefined;
}

export function reviewerName({ review }: Config): string {
  return review.model ?? "default";
}

export function reviewerOf(config: Config): ModelSettings | undefined {
  return modelNamed(config, reviewerName(config));
}

/** The names to try for a model, each once: its own, those in its `fallback`, and then theirs. */
export function chainOf(config: Config, name: string): string[] {
  const chain = new Set([name]);
  for (const link of chain) {
    const settings = modelNamed(config, link);
    if (settings?.provider !== "agent") for (const next of settings?.fallback ?? []) chain.add(next);
  }
  return [...chain];
}

/** The efforts that a provider has a word for. Which of them a model takes is for its server to say. */
export function effortsOf(provider: ModelSettings["provider"]): readonly Effort[] {
  if (provider === "anthropic" || provider === "claude") return ["low", "medium", "high", "xhigh", "max"];
  if (provider === "google" || provider === "gemini") return ["minimal", "low", "medium", "high", "xhigh"];
  return EFFORTS;
}

/** Applies `--model`, which is a name under `models` or "provider/model", and checks that the reviewer exists. */
export function withReviewer(config: Config, chosen: string | undefined): Config {
  const name = chosen ?? config.review.model;
  if (name === undefined) return config;
  const named = withSettings(config, { review: { model: name } });
  if (Object.hasOwn(config.models, name)) return named;

  const provider = HOSTED_PROVIDERS.find((candidate) => name.startsWith(`${candidate}/`));
  const model = name.slice(name.indexOf("/") + 1);
  if (provider && model) return withSettings(named, { models: { [name]: { provider, model } } });

  const known = Object.keys(config.models).join(", ") || "none yet";
  throw new UsageError(
    `There is no model named "${name}".`,
    `Name one from "models" in the configuration (${known}), or give PROVIDER/MODEL with ${HOSTED_PROVIDERS.join(", ")}.`,
  );
}
