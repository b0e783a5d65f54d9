import type { Change } from "../core/change.ts";
import type { Observation } from "../core/finding.ts";
import type { GateResult } from "../core/gates.ts";
import { fragmentMaskerFor, type Mask, maskAll, maskerFor, textsOf } from "../core/secrets/mask.ts";
import { looksGenerated } from "../core/secrets/placeholders.ts";
import type { Tree } from "../platform/git/tree.ts";

const MOST_SUSPECTS = 200;
const SHORTEST_SUSPECT = 12;

const masks = new WeakMap<Change, Mask>();

/** Hides any secret, and knows those on either side of the change by their value alone. */
export function maskFor(change: Change): Mask {
  const mask = masks.get(change) ?? maskerFor(textsOf(change));
  masks.set(change, mask);
  return mask;
}

/** Every gate's result passes through here before it is stored or shown, whichever gates were asked for. */
export async function maskResult(result: GateResult, change: Change, head: Tree): Promise<GateResult> {
  const { findings, faults, gaps, notCompared, caveat, unproven, review, deletions = [] } = result;
  // What is left of a clean result is counts and names, and most results are clean.
  const isClean = [findings, faults, gaps, notCompared, deletions].every((list) => !list?.length);
  if (isClean && !(caveat || unproven || review)) return result;
  const changed = new Set(change.files.map((file) => file.path));
  const named = [
    ...findings.map(({ file }) => file),
    ...deletions.flatMap(({ source }) => source ?? []),
    ...(await findEchoedFiles(result, head)),
  ];
  const others = [...(await head.readAll([...new Set(named)].filter((file) => !changed.has(file)))).values()];
  const masked = maskAll(result, maskFor(change));
  const whole = others.length > 0 ? maskAll(masked, maskerFor(others)) : masked;
  if (!findings.some(({ witness }) => witness)) return whole;
  const mask = fragmentMaskerFor([...textsOf(change), ...others]);
  return { ...whole, findings: whole.findings.map((finding) => maskWitness(finding, mask)) };
}

/** A witness may hold a secret that was cut or altered, and the finding's sentences quote the witness. */
function maskWitness(finding: Observation, mask: Mask): Observation {
  const { witness, issue, suggestion, detail } = finding;
  if (!witness) return finding;
  const masked = maskAll({ issue, suggestion, detail }, mask);
  return { ...finding, ...masked, witness: { ...maskAll(witness, mask), source: witness.source } };
}

/** A program may print a password from a file that the change never touched. Only that file can say so. */
async function findEchoedFiles(result: GateResult, head: Tree): Promise<string[]> {
  const { findings, faults = [], notCompared = [] } = result;
  const output = [
    ...findings.map(({ detail = "" }) => detail),
    ...faults,
    ...notCompared.map(({ reason }) => reason),
  ];
  const values = findings.flatMap(({ witness }) =>
    witness ? [witness.call, witness.before, witness.after] : [],
  );
  // An invented argument may differ from the test's own at one end, so each end is looked for alone.
  const ends = suspectsIn(values).flatMap((word) => [
    word.slice(0, SHORTEST_SUSPECT),
    word.slice(-SHORTEST_SUSPECT),
  ]);
  const suspects = [...new Set([...suspectsIn(output), ...ends])];
  if (suspects.length === 0) return [];
  const matches = await head.grepWithinWords(suspects.slice(0, MOST_SUSPECTS));
  return matches.map(({ file }) => file);
}

function suspectsIn(texts: readonly string[]): string[] {
  return [...new Set(texts.join("\n").match(/[\w+/~!@#$%^*-]{12,512}/g))].filter(looksGenerated);
}
