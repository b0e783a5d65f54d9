import { isJavaScript } from "../../projects/javascript.ts";
import { withoutTargets, words } from "../../projects/shell-words.ts";
import { readTap } from "./formats/tap.ts";
import type { Runner } from "./runner.ts";

/** Each assertion is a result. Tape can neither choose tests by name nor stop at the first failure. */
export const tape: Runner = {
  name: "tape",
  tests: isJavaScript,
  matches: (program) => program === "tape",
  arguments: (args, { files }) => [...withoutTargets(args, files), ...words(...(files ?? []))],
  printsReport: "stdout",
  read: readTap,
};
