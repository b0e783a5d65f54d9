import type { Change } from "../core/change.ts";
import type { GateResult } from "../core/gates.ts";
import { type Mask, maskAll, maskerFor, textsOf } from "../core/secrets/mask.ts";
import { looksGenerated } from "../core/secrets/placeholders.ts";
import type { Tree } from "../platform/git/tree.ts";

const MOST_SUSPECTS = 200;

const masks = new WeakMap<Change, Mask>();

/** Hides any secret, and knows those on either side of the change by their value alone. */
export function maskFor(change: Change): Mask {
  const mask = masks.get(change) ?? maskerFor(textsOf(change));
  masks.set(change, mask);
  return mask;
}

/** Every gate's result passes through here before it is stored or shown, whichever gates were asked for. */
export async function maskResult(result: GateResult, change: Change, head: Tree): Promise<GateResult> {
  const { findings, faults, gaps, caveat, unproven, review } = result;
  // What is left of a clean result is counts and names, and most results are clean.
  if (!(findings.length || faults?.length || gaps?.length || caveat || unproven || review)) return result;
  const changed = new Set(change.files.map((file) => file.path));
  const named = [...findings.map(({ file }) => file), ...(await findEchoedFiles(result, head))];
  const others = await head.readAll([...new Set(named)].filter((file) => !changed.has(file)));
  const masked = maskAll(result, maskFor(change));
  return others.size > 0 ? maskAll(masked, maskerFor([...others.values()])) : masked;
}

/** A program may print a password from a file that the change never touched. Only that file can say so. */
async function findEchoedFiles({ findings, faults = [] }: GateResult, head: Tree): Promise<string[]> {
  const output = [...findings.map(({ detail = "" }) => detail), ...faults].join("\n");
  const suspects = [...new Set(output.match(/[\w+/~!@#$%^*-]{12,512}/g))].filter(looksGenerated);
  if (suspects.length === 0) return [];
  const matches = await head.grep(suspects.slice(0, MOST_SUSPECTS));
  return matches.map(({ file }) => file);
}
