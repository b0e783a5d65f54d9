import { type Command, Option } from "commander";
import { outputOptions } from "../../output.ts";
import type { ReportFlags } from "./action.ts";

export function addReportCommand(program: Command): void {
  const command = program
    .command("report")
    .description("write the last run in another format, without judging again")
    .argument("[verdict]", 'a file that "--format json" wrote, in place of the last run')
    .addHelpText(
      "after",
      `
Examples:
  proofmark report --save
  proofmark report --output report.html
  proofmark report verdict.json --format sarif

Exits 0 when it wrote the report, whatever the verdict.`,
    )
    .action(async (file: string | undefined, flags: ReportFlags) =>
      (await import("./action.ts")).writeReport(file, flags),
    );
  for (const option of outputOptions()) command.addOption(option);
  command.addOption(new Option("--save", "keep the Markdown report in docs/reviews").helpGroup("Output:"));
}
