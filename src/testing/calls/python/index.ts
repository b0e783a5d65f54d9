// Records and replays calls in Python. The programs that do so are harness/proofmark_{recorder,replay}.py.
import type { Value } from "../../../core/behaviour/value.ts";
import type { CallBackend } from "../backend.ts";
import { whyUncallable } from "./definition.ts";
import { callsOnExcerpts } from "./excerpts.ts";
import { guesserFor } from "./guesses.ts";
import { instrument } from "./instrument.ts";
import { call, code, int, zoneAt } from "./literals.ts";
import { assertion, render, renderWithSources } from "./render.ts";
import { prepareReplay } from "./replayer.ts";
import { callsFromSignature } from "./signature.ts";

const UNITS_OF_TIME = Object.entries({ days: int(1), seconds: int(1), microseconds: int(999_999) });

/**
 * Whether an iterator or None would be valid depends on the parameter, so `callsFromSignature` tries those.
 * A value of another type is written as a call, and being of another kind makes it an odd input.
 */
function variantsOf(value: Value): Value[] {
  if (value.kind === "number") return value.type ? [] : [code(value.isInteger ? "10**20" : "1e300")];
  if (value.kind === "map") {
    const views = ["keys", "items"].map((name) => call({ kind: "member", object: value, name }));
    return [call(code("types.MappingProxyType"), value), inSubclass("dict", value), ...views];
  }
  if (value.kind === "string" && !value.type) {
    return [call({ kind: "member", object: value, name: "encode" }), inSubclass("str", value)];
  }
  if (value.kind === "list" && !value.isFixed) {
    // Of two items that are equal and can be told apart, the code may keep either.
    const [first, ...rest] = value.items;
    const isNumber = first?.kind === "number" && first.isInteger;
    return [
      ...(isNumber ? [{ ...value, items: [first, { ...first, isInteger: false }, ...rest] }] : []),
      ...(value.type === "list" ? [call(code("tuple"), value), inSubclass("list", value)] : []),
    ];
  }
  if (value.kind !== "call") return [];
  if (render(value.callee) === "datetime.timedelta") {
    const { named = [] } = value;
    const absent = UNITS_OF_TIME.filter(([unit]) => named.every(([given]) => given !== unit));
    return absent.map((part) => ({ ...value, named: [...named, part] }));
  }
  if (render(value.callee) !== "datetime.datetime") return [];
  const inZone = (zone: Value): Value => ({ ...value, named: [["tzinfo", zone]] });
  return [
    inZone(zoneAt(-210)),
    value.named ? { ...value, named: [] } : inZone(code("datetime.timezone.utc")),
  ];
}

const inSubclass = (base: string, value: Value): Value =>
  call(code(`type("Subclass", (${base},), {})`), value);

export const pythonCalls: CallBackend = {
  whyUncallable,
  instrument,
  callsFromSignature: (entry, recorded) => [
    ...(entry.isIndirect ? [] : callsFromSignature(entry, recorded)),
    ...callsOnExcerpts(recorded),
  ],
  variantsOf,
  guesserFor,
  prepareReplay,
  render: renderWithSources,
  assertion,
};
