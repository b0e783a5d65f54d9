// The small edits that turn one value into a neighbour of the same type.
import type { Chance } from "./chance.ts";
import { type Edit, type EditContext, someConstant } from "./edit.ts";
import { editMarkup } from "./markup-edits.ts";
import { NO_PEERS } from "./peers.ts";
import { classOf, editText, INHERITED_NAMES, piecesOf } from "./text-edits.ts";
import type { MapValue, Use, Value } from "./value.ts";

type Of<Kind> = Extract<Value, { kind: Kind }>;

/** One edit, chosen by chance. Undefined if the one that came up does not apply. */
export function editValue(value: Value, context: EditContext): Edit | undefined {
  const { chance, peers } = context;
  const peer = chance.oneIn(8) ? chance.one(peers.values) : undefined;
  // A value of another type may be valid only beside other arguments, or be a test's own example of bad input.
  return peer ? { value: peer, isOdd: peer.kind !== value.kind } : editByKind(value, context);
}

function editByKind(value: Value, context: EditContext): Edit | undefined {
  switch (value.kind) {
    case "boolean":
      return { value: { ...value, value: !value.value } };
    case "number":
      return editNumber(value, context);
    case "string": {
      const markup = editMarkup(value.value, context);
      if (markup !== undefined) return { value: { ...value, value: markup }, isOdd: true };
      const { text, isOdd } = editText(value.value, context);
      return { value: { ...value, value: text }, isOdd };
    }
    case "list":
      return value.isFixed ? undefined : editList(value, context);
    case "map":
      return value.isFixed ? undefined : editMap(value, context);
    case "used":
      return context.chance.oneIn(2)
        ? { value: { ...value, calls: resized(value.calls, context.chance) } }
        : withBorrowedUse(value, context);
    case "call":
      return withBorrowedUse({ kind: "used", object: value, calls: [] }, context);
    default:
      return undefined;
  }
}

function editNumber(value: Of<"number">, context: EditContext): Edit | undefined {
  const { chance, peers } = context;
  const own = Number(value.text);
  const [constant = 0, other = 1] = [someConstant("numbers", context), someConstant("numbers", context)];
  const scale = 10 ** chance.below(13);
  const kind = chance.weighted([
    [4, [constant, constant - 1, constant + 1]],
    [2, [-constant, constant - 0.01, constant * 1.5, constant * other]],
    [2, [0, 1, -1, 2, 0.5]],
    [3, [own + 1, own - 1, -own, own * 2, own * 10, own / 2, Math.trunc(own / 2), own + 0.5]],
    [2, [scale, scale - 1, own / scale, chance.below(Math.min(2 ** 31, Math.ceil(Math.abs(own)) * 2 + 10))]],
    [1, [Number.NaN, Number.POSITIVE_INFINITY]],
  ]);
  const number = chance.one(kind ?? []) ?? 0;
  if (value.isInteger && !Number.isSafeInteger(number)) return undefined;
  const text = String(Number.isSafeInteger(number) ? number : Number(number.toPrecision(15)));
  return { value: { ...value, text }, isOdd: peers.isOddNumber(number) };
}

function resized<T>(items: readonly T[], chance: Chance): T[] {
  const at = chance.below(items.length);
  const again = items.slice(at, at + 1);
  const sizes = [[], again, items.toSpliced(at, 1), [...items, ...again], [...items, ...items]];
  return chance.one([...sizes, items.toReversed()]) ?? [];
}

/** An object with one more step, from another's history. A key in that step may become a word of this call. */
function withBorrowedUse(value: Of<"used">, { peers, own, chance }: EditContext): Edit | undefined {
  if (peers.uses.length === 0) return undefined;
  const use = chance.one(peers.uses) as Use;
  const [key, ...rest] = use.args;
  const word = chance.one(own.strings.flatMap(piecesOf).filter((piece) => classOf(piece) === "letters"));
  const isAimed = key?.kind === "string" && word !== undefined && chance.oneIn(2);
  const step = isAimed ? { ...use, on: undefined, args: [{ ...key, value: word }, ...rest] } : use;
  const calls = value.calls.toSpliced(chance.below(value.calls.length + 1), 0, step);
  return { value: { ...value, calls }, isOdd: true };
}

function editList(value: Of<"list">, context: EditContext): Edit {
  const { peers, chance } = context;
  const { items } = value;
  const peer = chance.oneIn(4) ? chance.one(peers.values) : undefined;
  const item = peer?.kind === "list" && peer.type === value.type ? chance.one(peer.items) : undefined;
  if (item) return { value: { ...value, items: [...items, item] } };
  const model = chance.oneIn(3) ? chance.one(items) : undefined;
  const sibling = model && editByKind(model, { ...context, peers: NO_PEERS });
  if (!sibling) return { value: { ...value, items: resized(items, chance) } };
  const longer = items.toSpliced(chance.below(items.length + 1), 0, sibling.value);
  return { value: { ...value, items: longer }, isOdd: true };
}

function editMap(value: MapValue, context: EditContext): Edit | undefined {
  const { peers, chance } = context;
  const { entries } = value;
  const editTo = (edited: MapValue["entries"], isOdd: boolean): Edit => ({
    value: { ...value, entries: edited },
    isOdd,
  });
  const peer = chance.one(peers.maps);
  const borrowed = peer && peer.type === value.type ? chance.one(peer.entries) : undefined;
  if (borrowed && !hasKey(value, borrowed[0]) && chance.oneIn(2))
    return editTo([...entries, borrowed], false);

  const at = chance.below(entries.length);
  const [key, item] = entries[at] ?? [];
  if (!key || !item) return undefined;
  // A key that every call gives is most likely required, and little is learned without it.
  const isRequired = peers.maps.every((map) => hasKey(map, key));
  if (isRequired && peers.maps.length > 2 && !chance.oneIn(8)) return undefined;
  if (chance.oneIn(3)) return editTo(chance.oneIn(4) ? [] : entries.toSpliced(at, 1), isRequired);
  if (borrowed && chance.oneIn(3)) return editTo(entries.with(at, [key, borrowed[1]]), true);
  const renamed = key.kind === "string" ? { ...key, value: someKey(key.value, context) } : key;
  // The entry moves to the new key, or is there under both.
  const edited = entries.toSpliced(at, chance.below(2), [renamed, item]);
  return hasKey(value, renamed) ? undefined : editTo(edited, true);
}

function someKey(key: string, context: EditContext): string {
  const { chance } = context;
  const whole = chance.oneIn(3) ? chance.one(INHERITED_NAMES) : someConstant("strings", context);
  return (chance.oneIn(2) && whole) || editText(key, context).text;
}

export function hasKey({ entries }: MapValue, key: Value): boolean {
  const written = JSON.stringify(key);
  return entries.some(([own]) => JSON.stringify(own) === written);
}
