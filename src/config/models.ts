import type { Config, ModelSettings } from "./config.ts";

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
