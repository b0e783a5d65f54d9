// An error that used to be thrown and is now only logged, so that the code carries on past it.
import { addedLines, type ChangedFile } from "../../../core/change.ts";
import { findKinds, lineOf } from "../../../languages/nodes.ts";
import { parse } from "../../../languages/parse.ts";
import { withCanaryBefore } from "../../../testing/canary.ts";
import type { Fallback } from "./fallbacks.ts";

/** Captures the start of the message, up to a quote or a placeholder. */
const THROWS = /\b(?:throw|raise) [\w. ]+\(\s*f?["'`]([^"'`${%\n]{8,})/g;
const LOGS = /^(\w+\.)*(console\.\w+|_?log(ger|ging)?\.\w+|warn|emitWarning|print(ln)?)\(/i;

export function newDowngradesIn(file: ChangedFile): Fallback[] {
  const { before, after } = file;
  if (!before || !after) return [];
  const stillThrown = messagesThrownIn(after.text);
  const kept = messagesThrownIn(before.text).filter(
    (message) => !stillThrown.includes(message) && after.text.includes(message),
  );
  const parsed = kept.length > 0 ? parse(after) : undefined;
  if (!parsed) return [];
  const written = addedLines(file);
  return findKinds(parsed.root, ["expression_statement"])
    .filter((node) => written.has(lineOf(node)) && LOGS.test(node.text()))
    .filter((node) => kept.some((message) => node.text().includes(message)))
    .map((answer) => ({
      file: file.path,
      answer,
      whenUsed: withCanaryBefore(answer, parsed),
      handles: "anything",
      value: "plain",
    }));
}

export function messagesThrownIn(code: string): string[] {
  return [...code.matchAll(THROWS)].flatMap(([, message]) => message ?? []);
}
