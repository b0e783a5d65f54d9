import type { Command } from "commander";
import { EXIT_CODES } from "../../core/verdict.ts";
import { untilInterrupted } from "../interrupt.ts";
import type { JsonFlag } from "../print.ts";
import { addVerb, print } from "./verb.ts";

interface Flags extends JsonFlag {
  epic?: string;
  model?: string;
}

export function addVerifyVerb(parent: Command): void {
  addVerb(
    parent,
    "verify <name> <stage>",
    "check a stage (prd, tech, specs, backlog, impl or epic), and have a model review it",
    "verify csv-export prd",
    "verify billing epic",
  )
    .option("--epic <name>", "the epic that holds the feature")
    .option("--model <name>", 'the reviewer: a name under "models", or PROVIDER/MODEL')
    .action(async (feature: string, stage: string, flags: Flags) => {
      const { verifyStage } = await import("../../features/verify/verify.ts");
      const { describeVerification } = await import("../../features/verify/report.ts");
      const { epic, model } = flags;
      const result = await untilInterrupted((signal) => verifyStage({ feature, stage, epic, model, signal }));
      print(result, flags, describeVerification(result));
      process.exitCode = EXIT_CODES[result.status];
    });
}
