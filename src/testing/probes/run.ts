import { digest } from "../../core/hash.ts";
import { clip, squeeze } from "../../core/text.ts";
import { enclosingFunction } from "../../languages/functions.ts";
import { mutantsOf } from "../../languages/mutants/index.ts";
import { parse } from "../../languages/parse.ts";
import { attemptProbe, type ProbeContext } from "./attempt.ts";
import type { Probe } from "./probe.ts";

/** Each costs a run. */
const MOST_MUTANTS = 4;
const TRAP = "proofmark_trap()";
const TIMES_AND_ADDRESSES = /\b\d[\d.]* ?m?s\b|\bduration_ms:? [\d.]+|\b\d\d:\d\d:\d\d\b|\b0x[\da-f]+/g;

/** The lines that a claim quotes, in the head's version, from 1. */
export interface QuotedCode {
  file: string;
  line: number;
  /** By default, `line`. */
  endLine?: number;
}

/** What a probe says about a claim. `text` is for the user; when there is no sandbox, it has the remedy. */
export interface ProbeResult {
  kind: "reproduced" | "refuted" | "inconclusive" | "unavailable";
  text: string;
}

/** Tries a claim by its probe. To learn only whether a reproduced probe now passes, use `attemptProbe`. */
export async function runProbe(
  probe: Probe,
  quoted: QuotedCode,
  context: ProbeContext,
): Promise<ProbeResult> {
  const attempt = await attemptProbe(probe, context);
  switch (attempt.kind) {
    case "failed":
      return reproduce(probe, attempt.output, quoted, context);
    case "passed":
      return refute(probe, quoted, context);
    case "inconclusive":
      return provesNothing(attempt.reason);
    case "unavailable":
      return { kind: "unavailable", text: attempt.reason };
  }
}

/** A probe that fails might do so whatever the code does, so some break in that code must change its failure. */
async function reproduce(
  probe: Probe,
  output: string,
  quoted: QuotedCode,
  context: ProbeContext,
): Promise<ProbeResult> {
  const reproduced = { kind: "reproduced", text: output } as const;
  const source = await context.head.read(quoted.file);
  // The claim is that the file should not have gone, which leaves nothing to break.
  if (source === undefined) return reproduced;
  for (const text of [withTrap(quoted, source), ...mutantsOfQuote(quoted, source).map(({ text }) => text)]) {
    const attempt = await attemptProbe(probe, context, { [quoted.file]: text });
    if (
      attempt.kind !== "failed" ||
      withoutTimesAndAddresses(attempt.output) !== withoutTimesAndAddresses(output)
    )
      return reproduced;
  }
  return provesNothing("It fails in the same way whatever the quoted code does.");
}

/** The function around the quote, or else the whole file, gives way to a call of something that does not exist. */
function withTrap({ file, line }: QuotedCode, text: string): string {
  const parsed = parse({ path: file, blob: digest(text), kind: "text", text });
  const body = parsed && enclosingFunction(parsed, line)?.body;
  if (!body) return TRAP;
  return parsed.root.commitEdits([body.replace(body.text().startsWith("{") ? `{ ${TRAP}; }` : TRAP)]);
}

function withoutTimesAndAddresses(output: string): string {
  return output.replace(TIMES_AND_ADDRESSES, "");
}

/** A probe that passes might test nothing, so it must also notice a break in the quoted code. */
async function refute(probe: Probe, quoted: QuotedCode, context: ProbeContext): Promise<ProbeResult> {
  const breaks = mutantsOfQuote(quoted, (await context.head.read(quoted.file)) ?? "");
  if (breaks.length === 0)
    return provesNothing("It passes, and the quoted code could not be broken to test it.");
  for (const { text, description } of breaks) {
    const attempt = await attemptProbe(probe, context, { [quoted.file]: text });
    if (attempt.kind === "failed") {
      return { kind: "refuted", text: `The probe passes, and fails once ${description}.` };
    }
  }
  return provesNothing("It passes, and none of its checks fails when the quoted code is broken.");
}

function mutantsOfQuote(
  { file, line, endLine = line }: QuotedCode,
  text: string,
): { text: string; description: string }[] {
  const parsed = parse({ path: file, blob: digest(text), kind: "text", text });
  if (!parsed) return [];
  const lines = new Set(Array.from({ length: endLine - line + 1 }, (_, offset) => line + offset));
  const show = (code: string): string => `\`${clip(squeeze(code), 60)}\``;
  return mutantsOf(parsed, file, lines)
    .slice(0, MOST_MUTANTS)
    .map(({ start, end, original, replacement }) => ({
      text: parsed.text.slice(0, start) + replacement + parsed.text.slice(end),
      description: `${show(original)} becomes ${show(replacement)}`,
    }));
}

function provesNothing(reason: string): ProbeResult {
  return { kind: "inconclusive", text: `The probe proves nothing. ${reason}` };
}
