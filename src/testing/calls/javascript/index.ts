// Calls of JavaScript and TypeScript. docs/internals/behaviour-javascript.md says how they are recorded and made
// again.
import type { CallBackend } from "../backend.ts";
import { assertion } from "./assertion.ts";
import { instrument } from "./instrument.ts";
import { render } from "./render.ts";
import { prepareReplay } from "./replayer.ts";
import { callsFromSignature, guessCalls } from "./signature.ts";
import { siteOf } from "./sites.ts";
import { strangersBetween, variantsOf } from "./variants.ts";

export const javascriptCalls: CallBackend = {
  whyUncallable(entry) {
    const site = siteOf(entry);
    return typeof site === "string" ? site : undefined;
  },
  instrument,
  callsFromSignature,
  guesserFor: ({ entry }) => ({ starts: () => guessCalls(entry) }),
  variantsOf,
  strangersBetween,
  prepareReplay,
  render,
  assertion,
};
