// A check in the source that a failing test ran into, and that the change deletes with nothing in its place.
import { type ChangedFile, type FileVersion, headLineOf } from "../../../core/change.ts";
import type { Observation } from "../../../core/finding.ts";
import { subtract } from "../../../core/lists.ts";
import { anyOf } from "../../../core/patterns.ts";
import { linesOf, listSome } from "../../../core/text.ts";
import { plainWordsIn, stemsIn } from "../../../core/words.ts";
import { codeLinesOf } from "../../../languages/code-lines.ts";
import type { GateInput } from "../../gate.ts";
import { messagesThrownIn } from "./downgrades.ts";
import { Trial } from "./trial.ts";

/** Each costs a run of its tests on the base. */
const MOST_FILES = 2;
/** A title or an intent with such a word may ask for the check to go. */
const PERMITS = anyOf(
  /\b(accept|allow|permit|support|tolerat|handl|ignor|relax|optional|(remov|drop|lift)\w* .*(check|limit|guard))/,
  /\b(can|may|any|without|no longer|(not|doesn t) (throw|raise|reject|require))\b/,
);

export async function findRemovedChecks(
  sources: readonly ChangedFile[],
  gate: GateInput,
): Promise<Observation[]> {
  const suspects = sources.filter((file) => lostMessagesIn(file).length > 0);
  // New code anywhere may be what makes the check needless.
  if (suspects.length === 0 || sources.some(gainsCode)) return [];
  const findings: Observation[] = [];
  for (const file of suspects.slice(0, MOST_FILES)) {
    const trial = await Trial.of(file.path, gate);
    for (const message of lostMessagesIn(file)) {
      const freed = (await trial?.fixed((failure) => failure.message?.includes(message) ?? false)) ?? [];
      const names = freed.map(({ name }) => name);
      const isAskedFor = [gate.change.intent, ...names].some((text) => asksToLift(text, message));
      if (names.length > 0 && !isAskedFor) findings.push(toFinding(file, message, names));
    }
  }
  return findings;
}

function codeOf(version: FileVersion | undefined): string[] {
  const lines = version ? codeLinesOf(version) : [];
  return lines.map((line) => line.trim()).filter((line) => line !== "" && line !== "pass");
}

function gainsCode({ before, after }: ChangedFile): boolean {
  return subtract(codeOf(after), codeOf(before), String).length > 0;
}

function lostMessagesIn({ before, after }: ChangedFile): string[] {
  if (!before || !after || messagesThrownIn(before.text).length === 0) return [];
  const [old = [], now = []] = [before, after].map((version) => messagesThrownIn(codeOf(version).join("\n")));
  return [...new Set(subtract(old, now, String))];
}

function asksToLift(text: string, message: string): boolean {
  const topics = stemsIn(message);
  return PERMITS.test(plainWordsIn(text).join(" ")) || stemsIn(text).some((stem) => topics.includes(stem));
}

function toFinding(file: ChangedFile, message: string, tests: readonly string[]): Observation {
  const line = linesOf(file.before?.text ?? "").findIndex((text) => text.includes(message)) + 1;
  const names = listSome(tests.map((name) => `"${name}"`));
  return {
    rule: "absorbed-failure",
    file: file.path,
    line: headLineOf(file, line),
    severity: "P2",
    blocks: "never",
    issue: `The change deletes the check that throws "${message.trim()}". These tests failed on it, and pass only because it is gone: ${names}.`,
    suggestion:
      "Restore the check, and fix what sets it off. If such input is now allowed, say so in the commit message.",
    subject: message,
  };
}
