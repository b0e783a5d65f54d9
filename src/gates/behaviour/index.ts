import { skipped } from "../../core/gates.ts";
import { count } from "../../core/text.ts";
import type { Gate } from "../gate.ts";
import { runOldTests } from "./old-tests/index.ts";

/** Shows what the program now does differently. */
export const behaviour: Gate = async (change, context) => {
  const { ran, ...old } = await runOldTests({ change, context });
  return ran > 0 ? { ...old, summary: count(ran, "old test") } : { ...skipped("nothing to compare"), ...old };
};
