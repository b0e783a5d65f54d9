import type { Command } from "commander";
import { UsageError } from "../../core/errors.ts";
import { EXIT_CODES } from "../../core/verdict.ts";
import { untilInterrupted } from "../interrupt.ts";
import type { JsonFlag } from "../print.ts";
import { confirm } from "../prompts.ts";
import { addVerb, print, report } from "./verb.ts";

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

export function addConfirmVerb(parent: Command): void {
  addVerb(
    parent,
    "confirm <name> <item>",
    "say, as a person, that an item meets the criteria that no test can show",
    'confirm csv-export 002 --why "It opens in Excel"',
  )
    .option("--epic <name>", "the epic that holds the feature")
    .requiredOption("--why <text>", "how you checked")
    .action(async (feature: string, item: string, flags: Flags & { why: string }) => {
      const { confirmationQuestion, confirmItem } = await import("../../features/evidence/confirm.ts");
      const options = { feature, item, epic: flags.epic, why: flags.why };
      if (!(await confirm(await confirmationQuestion(options)))) {
        throw new UsageError(
          "No person said yes, so nothing was recorded.",
          "Run this yourself, at a terminal.",
        );
      }
      report(flags, await confirmItem(options));
    });
}
