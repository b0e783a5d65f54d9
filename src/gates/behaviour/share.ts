// Which changed functions fall to one shard.
import type { DividedWork } from "../../core/gates.ts";
import { type Share, unitsOf } from "../../core/shard.ts";
import { type ChangedCode, entriesOf, type Target } from "../changed-code.ts";

export interface FunctionShare {
  code: ChangedCode;
  /** `ms` is how long all of them took. */
  accountOf(ms: number): DividedWork;
}

export function takeShare(code: ChangedCode, share: Share): FunctionShare {
  const byUnit = new Map(
    clustersOf(code.targets).map((cluster) => [cluster.map(nameOf).sort().join(" + "), cluster]),
  );
  const units = [...byUnit.keys()];
  const own = unitsOf(units, share);
  const targets = new Set(own.flatMap((unit) => byUnit.get(unit) ?? []));
  return {
    code: {
      ...code,
      targets: code.targets.filter((target) => targets.has(target)),
      surplus: share.index === 1 ? code.surplus : [],
    },
    accountOf: (ms) => ({ units, done: Object.fromEntries(own.map((unit) => [unit, ms / own.length])) }),
  };
}

const nameOf = ({ name, file }: Target): string => `${name} in ${file}`;

/**
 * Functions stay together if one call can show the edits of both, since it takes both results to say whose the
 * difference is. So do namesakes, whose findings are told apart by their order.
 */
function clustersOf(targets: readonly Target[]): Target[][] {
  let clusters: Target[][] = [];
  for (const target of targets) {
    const isLinked = (other: Target): boolean =>
      nameOf(other) === nameOf(target) || entriesOf(other).some((entry) => entriesOf(target).includes(entry));
    const linked = clusters.filter((cluster) => cluster.some(isLinked));
    clusters = [...clusters.filter((cluster) => !linked.includes(cluster)), [...linked.flat(), target]];
  }
  return clusters;
}
