// Crosses the values that two calls have in one place. A bug often needs two things at once that the tests try apart.
import type { Chance } from "./chance.ts";
import { hasKey } from "./edits.ts";
import { piecesOf } from "./text-edits.ts";
import type { Value } from "./value.ts";

/** A value with something of both or, where they cannot be mixed, the other one. */
export function cross(own: Value, other: Value, chance: Chance): Value {
  if (own.kind === "string" && other.kind === "string")
    return { ...own, value: spliced(piecesOf(own.value), piecesOf(other.value), chance).join("") };
  if (own.kind === "list" && other.kind === "list" && own.type === other.type && !own.isFixed)
    return { ...own, items: spliced(own.items, other.items, chance) };
  if (own.kind === "map" && other.kind === "map" && own.type === other.type && !own.isFixed)
    return { ...own, entries: [...own.entries, ...other.entries.filter(([key]) => !hasKey(own, key))] };
  return other;
}

/** The start of one and the end of the other, or one within the other. */
function spliced<T>(own: readonly T[], other: readonly T[], chance: Chance): T[] {
  const [first, second] = chance.oneIn(2) ? [own, other] : [other, own];
  const cut = chance.oneIn(3) ? first.length : chance.below(first.length + 1);
  const tail = second.slice(chance.oneIn(3) ? 0 : chance.below(second.length));
  return first.toSpliced(cut, chance.oneIn(3) ? 0 : first.length, ...tail);
}
