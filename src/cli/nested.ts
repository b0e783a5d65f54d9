import type { Command } from "commander";
import { UsageError } from "../core/errors.ts";

/**
 * A reviewer that runs Proofmark, through a hook or by choice, would start reviewers without end, and a
 * builder must not settle its own findings. Either may have the files judged, as long as no model is asked.
 */
export function refuseNestedRun(command?: Command): void {
  if (process.env.PROOFMARK_NESTED !== "1" || (command && isModelFreeRun(command))) return;
  throw new UsageError(
    "This run was started by one of Proofmark's own reviewers or builders, so nothing was checked.",
    'They may run only "proofmark run --skip review". Outside a review, unset PROOFMARK_NESTED.',
  );
}

function isModelFreeRun(command: Command): boolean {
  const { skip = [], oversee, draftTests } = command.opts();
  const isRun = command.name() === "run" && !command.parent?.parent;
  return isRun && skip.includes("review") && !oversee && !draftTests;
}
