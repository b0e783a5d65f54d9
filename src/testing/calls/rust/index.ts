import type { Value } from "../../../core/behaviour/value.ts";
import type { CallBackend } from "../backend.ts";
import { partsOfCall } from "../compiled/replayer.ts";
import { isRepresentable } from "../compiled/samples.ts";
import { instrument, keyOf, prepareReplay } from "./programs.ts";
import { assertion, bareTypeOf, isBytes, render } from "./render.ts";
import { callsFromSignature, whyUncallable } from "./signature.ts";

/** The other side is harness/rust/. */
export const rustCalls: CallBackend = {
  whyUncallable,
  instrument,
  callsFromSignature,
  variantsOf,
  accepts,
  prepareReplay,
  encode(call) {
    const { callee, args } = partsOfCall(call);
    return `${keyOf(callee)}\t${args.flatMap(wordsOf).join(" ")}`;
  },
  render,
  assertion,
};

/** Few edits of a string leave it one character long, so a `char` has neighbours of its own. */
function variantsOf(value: Value): Value[] {
  if (value.kind !== "string" || bareTypeOf(value) !== "char") return [];
  const code = value.value.codePointAt(0) ?? 0;
  const adjacent = [code - 1, code + 1].filter((next) => next >= 0 && next <= 0x10ffff);
  return [...String.fromCodePoint(...adjacent), ..."azAZ09 _-"].map((next) => ({ ...value, value: next }));
}

function accepts(value: Value): boolean {
  if (value.kind === "list" && bareTypeOf(value) === "Option") return value.items.length <= 1;
  if (value.kind === "string" && bareTypeOf(value) === "char" && [...value.value].length !== 1) return false;
  return isRepresentable(value);
}

/** Rust's standard library reads no JSON. See `Words` in the harness. */
function wordsOf(value: Value): string[] {
  switch (value.kind) {
    case "boolean":
      return [`b${value.value}`];
    case "number":
      return [`n${value.text}`];
    case "string": {
      const bytes = Buffer.from(value.value);
      if (isBytes(value)) return [`l${bytes.length}`, ...[...bytes].map((byte) => `n${byte}`)];
      return [`s${bytes.toString("hex")}`];
    }
    case "list":
      return [`l${value.items.length}`, ...value.items.flatMap(wordsOf)];
    case "map":
      return [
        `l${value.entries.length}`,
        ...value.entries.flatMap((entry) => ["l2", ...entry.flatMap(wordsOf)]),
      ];
    default:
      return ["?"];
  }
}
