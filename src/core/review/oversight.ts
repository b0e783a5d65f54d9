import { linesOf, squeeze } from "../text.ts";

export const OVERSEEN_TAGS = ["irreversible", "launch_gating", "decorrelation_critical"] as const;

const VENDORS: [vendor: string, names: RegExp][] = [
  ["Anthropic", /anthropic|claude/],
  ["Google", /google|gemini|gemma/],
  ["DeepSeek", /deepseek/],
  ["Alibaba", /qwen/],
  ["Mistral", /[md]i[sx]tral|codestral|devstral/],
  ["Meta", /\bllama/],
  ["OpenAI", /^openai$|codex|gpt|\bo\d\b/],
];

/** Reads "Launch-Gating" as `launch_gating`. */
export function tagNamed(name: string): string | undefined {
  return OVERSEEN_TAGS.find((tag) => tag === name.trim().toLowerCase().replaceAll("-", "_"));
}

/** The tags in `Proofmark-Tag:` trailers. Mentioning one in a sentence tags nothing. */
export function tagsIn(messages: string): string[] {
  return [...messages.matchAll(/^Proofmark-Tags?:(.*)$/gim)]
    .flatMap(([, names = ""]) => names.split(/[\s,]+/))
    .flatMap((name) => tagNamed(name) ?? []);
}

/** Who made a model, as far as its settings tell. A model's name outranks the API that serves it. */
export function vendorOf({ provider, model = "" }: { provider: string; model?: string }): string | undefined {
  const named = (text: string): string | undefined =>
    VENDORS.find(([, names]) => names.test(text.toLowerCase()))?.[0];
  return named(model) ?? named(provider);
}

/** The private terms that a bundle holds, whatever their case, and though a line break or a margin splits them. */
export function privateTermsIn(bundle: string, terms: readonly string[]): string[] {
  const plain = (text: string): string => squeeze(text.normalize("NFKC").toLowerCase());
  const unwrapped = linesOf(bundle).map((line) => line.replace(/^[-+ \d]*\|\s*(\/\/|#|\*)?/, ""));
  const readings = [bundle, unwrapped.join(" ")].map(plain);
  return terms.filter((term) => readings.some((text) => text.includes(plain(term))));
}
