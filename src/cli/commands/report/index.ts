import { type Command, Option } from "commander";
import { addGroup, withOptions } from "../../command.ts";
import { outputOptions } from "../../output.ts";
import type { ReportFlags } from "./action.ts";

export function addReportCommand(program: Command): void {
  const command = addGroup(program, "report", "write the last run in another format, without judging again", [
    "report --save",
    "report --output /tmp/report.html",
    "report verdict.json --format sarif",
  ]);
  const save = new Option("--save", "keep the Markdown report in docs/reviews").helpGroup("Output:");
  withOptions(command, [...outputOptions(), save])
    .argument("[verdict]", 'a file that "--format json" wrote, in place of the last run')
    .addHelpText("after", "\nExits 0 when it wrote the report, whatever the verdict.")
    .action(async (file: string | undefined, flags: ReportFlags) =>
      (await import("./action.ts")).writeReport(file, flags),
    );
}
