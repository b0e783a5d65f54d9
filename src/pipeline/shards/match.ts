import { UsageError } from "../../core/errors.ts";
import { nameOfShard, type ShardRecord } from "../../core/shard.ts";
import type { Verdict } from "../../core/verdict.ts";

export type ShardVerdict = Verdict & { shard: ShardRecord };

/** A verdict, and what an error calls it. */
export interface NamedVerdict<V = Verdict> {
  name: string;
  verdict: V;
}

/** Something that the shards of one run have in common. */
interface SharedProperty {
  of(part: ShardVerdict): string;
  difference: string;
  remedy: string;
}

const SHARED_PROPERTIES: SharedProperty[] = [
  {
    of: ({ shard }) => shard.proofmark,
    difference: "come from different versions of Proofmark",
    remedy: "Install the same version on every machine, and run the shards again.",
  },
  {
    of: ({ change }) => `${change.base} → ${change.tree}`,
    difference: "judged different trees",
    remedy:
      "Run every shard on the same commit, with the same --base, and write its file outside the working tree.",
  },
  {
    of: ({ shard }) => `${shard.count} shards`,
    difference: "divide the run differently",
    remedy: "Give every shard the same N in --shard I/N, and leave out files from earlier runs.",
  },
];

/** The shards in order. Throws unless they are distinct parts of one run. */
export function shardsOfOneRun(given: readonly NamedVerdict[]): [ShardVerdict, ...ShardVerdict[]] {
  const [first, ...rest] = given
    .map(requireShard)
    .sort((a, b) => a.verdict.shard.index - b.verdict.shard.index);
  if (!first) throw new UsageError("There is no shard to merge.", "Give the JSON verdict of each shard.");
  let previous = first;
  for (const other of rest) {
    checkAlike(first, other);
    if (other.verdict.shard.index === previous.verdict.shard.index) {
      throw new UsageError(
        `${previous.name} and ${other.name} are both shard ${nameOfShard(other.verdict.shard)}.`,
        "Give each shard once. If one was run again, keep only its later file.",
      );
    }
    previous = other;
  }
  return [first.verdict, ...rest.map(({ verdict }) => verdict)];
}

function requireShard({ name, verdict }: NamedVerdict): NamedVerdict<ShardVerdict> {
  const { shard } = verdict;
  if (!shard) {
    throw new UsageError(
      `${name} is the verdict of a whole run, not of a shard.`,
      'Give only what "proofmark run --shard I/N --format json --output FILE" wrote.',
    );
  }
  if (shard.version !== 2) {
    throw new UsageError(
      `${name} is a shard in a format that this version of Proofmark does not know.`,
      "Merge with the version that ran the shards.",
    );
  }
  return { name, verdict: { ...verdict, shard } };
}

function checkAlike(one: NamedVerdict<ShardVerdict>, other: NamedVerdict<ShardVerdict>): void {
  const both = `${one.name} and ${other.name}`;
  for (const { of, difference, remedy } of SHARED_PROPERTIES) {
    const [ours, theirs] = [of(one.verdict), of(other.verdict)];
    if (ours !== theirs) throw new UsageError(`${both} ${difference} (${ours}, and ${theirs}).`, remedy);
  }
  const [ours, theirs] = [termsIn(one.verdict), termsIn(other.verdict)];
  const term = Object.keys({ ...ours, ...theirs }).find((name) => ours[name] !== theirs[name]);
  if (term === undefined) return;
  throw new UsageError(
    `${both} differ in ${term}.`,
    "Run every shard with the same options, apart from --shard, and the same configuration.",
  );
}

/** Equal terms make equal plans, so the last of these differs only where a file has lost a part. */
function termsIn({ shard, gates }: ShardVerdict): Record<string, string> {
  const held = [gates.map(({ gate }) => gate), Boolean(shard.mutation), Object.keys(shard.shares)];
  return { ...shard.terms, "the gates that they hold": held.join() };
}
