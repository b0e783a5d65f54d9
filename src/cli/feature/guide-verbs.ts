import { type Command, Option } from "commander";
import type { StageExitOptions } from "../../features/next/stage-exit.ts";
import { untilInterrupted } from "../interrupt.ts";
import type { JsonFlag } from "../print.ts";
import { addVerb, print, sayStep } from "./verb.ts";

type Flags = JsonFlag & { epic?: string };

const EPIC = ["--epic <epic>", "the epic that the feature is in"] as const;

export function addGuideVerbs(feature: Command): void {
  addVerb(
    feature,
    "next <name>",
    "check and commit what is ready, and print the brief for the next step",
    "next csv-export",
  )
    .option(...EPIC)
    .option("--dry-run", "only print the brief, and change nothing")
    .action(next);
  addVerb(
    feature,
    "status [name]",
    "show all features, or check one's chain of evidence",
    "status",
    "status csv-export --output csv-export.html",
  )
    .option(...EPIC)
    .option("--output <file>", "also write the feature's chain of evidence as an HTML page")
    .action(status);
  addVerb(
    feature,
    "render-status <epic>",
    "show which members of an epic can be worked on",
    "render-status billing",
  ).action(renderStatus);
  addVerb(feature, "stage-exit", "say what follows a stage", "stage-exit --feature csv-export --stage prd")
    .requiredOption("--feature <name>", "the feature, or the epic for the epic stage")
    .requiredOption("--stage <stage>", "the stage that ends")
    .option(...EPIC)
    .addOption(
      new Option("--owner <owner>", "nested leaves the last word to the caller").choices([
        "direct",
        "nested",
      ]),
    )
    .action(exit);
}

async function next(feature: string, flags: Flags & { dryRun?: boolean }): Promise<void> {
  const ref = { feature, epic: flags.epic };
  const result = await untilInterrupted(async (signal) =>
    flags.dryRun
      ? (await import("../../features/next/next.ts")).featureNext(ref)
      : (await import("../../features/next/advance.ts")).advanceFeature({ ...ref, signal, onStep: sayStep }),
  );
  print(result, flags, result.brief);
}

async function status(feature: string | undefined, flags: Flags & { output?: string }): Promise<void> {
  const { featureStatus } = await import("../../features/status/status.ts");
  const { statusText } = await import("./status-text.ts");
  const result = await untilInterrupted((signal) => featureStatus({ feature, epic: flags.epic, signal }));
  if (flags.output !== undefined)
    await (await import("./status-page.ts")).writeStatusPage(result, flags.output);
  print(result, flags, statusText(result));
}

async function renderStatus(epic: string, flags: JsonFlag): Promise<void> {
  const { epicStatus } = await import("../../features/epic/progress.ts");
  const { epicLines } = await import("./status-text.ts");
  const result = await epicStatus({ epic });
  print(result, flags, epicLines(result).join("\n"));
}

async function exit(flags: StageExitOptions & JsonFlag): Promise<void> {
  const { stageExit } = await import("../../features/next/stage-exit.ts");
  const result = await stageExit(flags);
  print(result, flags, result.nextSteps ?? "Hand back to the caller.");
}
