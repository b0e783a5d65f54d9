// Records and replays calls in Python. The programs that do so are harness/proofmark_{recorder,replay}.py.
import type { Value } from "../../../core/behaviour/value.ts";
import type { CallBackend } from "../backend.ts";
import { whyUncallable } from "./definition.ts";
import { instrument } from "./instrument.ts";
import { type Call, call, code, int } from "./literals.ts";
import { assertion, render } from "./render.ts";
import { prepareReplay } from "./replayer.ts";
import { callsFromSignature } from "./signature.ts";

const WESTERN_ZONE = call(code("datetime.timezone"), {
  ...call(code("datetime.timedelta")),
  named: [["minutes", int(-210)]],
});

/** Whether an iterator or None would be valid depends on the parameter, so `callsFromSignature` tries those. */
function variantsOf(value: Value): Value[] {
  if (value.kind !== "call" || value.callee.kind !== "code") return [];
  const inZone = (zone: Value): Call => ({ ...value, named: [["tzinfo", zone]] });
  if (value.callee.text !== "datetime.datetime") return [];
  return [
    inZone(WESTERN_ZONE),
    value.named ? { ...value, named: undefined } : inZone(code("datetime.timezone.utc")),
  ];
}

export const pythonCalls: CallBackend = {
  whyUncallable,
  instrument,
  callsFromSignature,
  variantsOf,
  prepareReplay,
  render,
  assertion,
};
