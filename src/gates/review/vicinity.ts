import { digest } from "../../core/hash.ts";
import type { NearbyCodeFingerprint } from "../../core/review/tracking.ts";
import { linesOf } from "../../core/text.ts";
import { loadImportGraph } from "../../languages/imports/index.ts";
import { findKinds } from "../../languages/nodes.ts";
import { parseText } from "../../languages/parse-text.ts";
import type { GateContext } from "../gate.ts";

export async function findNeighbours(file: string, context: GateContext): Promise<string[]> {
  const graph = await loadImportGraph(context.head, context);
  return [...new Set([...graph.importsOf(file), ...graph.importersOf(file)])].sort();
}

/** Fingerprints of the code that a fix to `file` could lie in: its own, and that of the files next to it by import. */
export async function fingerprintNearbyCode(
  file: string,
  context: GateContext,
): Promise<NearbyCodeFingerprint> {
  const neighbours = await findNeighbours(file, context);
  const texts = await context.head.readAll([file, ...neighbours]);
  const fingerprint = (path: string): string => digest(withoutComments(path, texts.get(path) ?? ""));
  return { own: fingerprint(file), around: digest(neighbours.map(fingerprint)) };
}

/** Indentation stays, because in some languages it is code. */
function withoutComments(path: string, text: string): string[] {
  const parsed = parseText(path, text);
  const comments = parsed ? findKinds(parsed.root, parsed.language.kinds.comments) : [];
  const code = parsed?.root.commitEdits(comments.map((comment) => comment.replace(""))) ?? text;
  return linesOf(code)
    .map((line) => line.trimEnd())
    .filter(Boolean);
}
