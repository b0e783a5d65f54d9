import type { CallBackend } from "../backend.ts";
import { partsOfCall } from "../compiled/replayer.ts";
import { isRepresentable } from "../compiled/samples.ts";
import { instrument, keyOf, prepareReplay } from "./programs.ts";
import { assertion, render } from "./render.ts";
import { callsFromSignature, whyUncallable } from "./signature.ts";

/** The other side is harness/go/. */
export const goCalls: CallBackend = {
  whyUncallable,
  instrument,
  callsFromSignature,
  accepts: isRepresentable,
  prepareReplay,
  encode(call) {
    const { callee, args } = partsOfCall(call);
    return `${keyOf(callee)}\t${JSON.stringify(args)}`;
  },
  render,
  assertion,
};
