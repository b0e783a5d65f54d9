// What the edits of every kind of value have in common.
import type { Chance } from "./chance.ts";
import type { Peers } from "./peers.ts";
import type { Value } from "./value.ts";

export interface Constants {
  numbers: readonly number[];
  strings: readonly string[];
}

/** What the source says of inputs that may matter. A boundary is most likely at a constant that the change touched. */
export interface Hints {
  /** The constants on the changed lines, and those of the functions around them. */
  touched: Constants;
  nearby: Constants;
  /** Those of the conditions that lead to the changed lines, and of what the lines call. */
  close?: Constants;
  /** Texts that the changed regular expressions match. */
  examples: readonly string[];
}

export interface EditContext extends Hints {
  /** The constants that the same call has elsewhere. A result often turns on two of them being equal. */
  own: Constants;
  peers: Peers;
  /** Whether a text may get edits that take no heed of its format. */
  isBold?: boolean;
  chance: Chance;
}

export interface Edit {
  value: Value;
  /** No recorded call suggests that it is a valid input. A difference on it may matter to nobody. */
  isOdd?: boolean;
}

/** One constant of the code or of the call, most often one that the change touched. */
export function someConstant<Kind extends keyof Constants>(
  kind: Kind,
  { touched, nearby, close = nearby, own, chance }: EditContext,
): Constants[Kind][number] | undefined {
  const pools = [touched, touched, touched, touched, close, close, nearby, nearby, own].map(
    (constants) => constants[kind],
  );
  return chance.one<Constants[Kind][number]>(chance.one(pools.filter(({ length }) => length > 0)) ?? []);
}
