import type { Command } from "commander";
import { count } from "../../core/text.ts";
import { EXIT_CODES } from "../../core/verdict.ts";
import type { FixOptions } from "../../operations/fix/fix.ts";
import { type ChangeFlags, changeOptions, readSelection } from "../change-options.ts";
import { addGroup, withOptions } from "../command.ts";
import { untilInterrupted } from "../interrupt.ts";
import { type OutputFlags, outputOptions, writeVerdict } from "../output.ts";
import { type ProgressReporter, startProgress } from "../progress/index.ts";
import { gateOptions } from "./judge.ts";

const SHARED_WITH_RUN = ["committed", "base", "only", "skip", "profile", "deep", "model", "intent"] as const;

type Flags = ChangeFlags &
  OutputFlags &
  Pick<FixOptions, "only" | "skip" | "profile" | "deep" | "model" | "intent">;

export function addFixCommand(program: Command): void {
  const summary = "have your coding agent repair what blocks, until the change passes or the loop halts";
  const command = addGroup(program, "fix", summary, ["fix", "fix --base origin/main --only lint,tests"]);
  const shared = [...changeOptions(), ...gateOptions()].filter((option) =>
    SHARED_WITH_RUN.some((name) => name === option.name()),
  );
  withOptions(command, [...shared, ...outputOptions()]).action(fixAndReport);
}

async function fixAndReport(flags: Flags): Promise<void> {
  const { fix } = await import("../../operations/fix/fix.ts");
  const { only, skip, profile, deep, model, intent } = flags;
  let progress: ProgressReporter | undefined;
  const options: FixOptions = {
    ...{ only, skip, profile, deep, model, intent },
    change: await readSelection(flags),
    onProgress(event) {
      progress ??= startProgress(process.stderr);
      progress.onEvent(event);
    },
    onAttempt({ number, findings }) {
      progress?.stop();
      progress = undefined;
      process.stderr.write(
        `Attempt ${number}: the builder is working on ${count(findings.length, "finding")}.\n`,
      );
    },
  };
  const result = await untilInterrupted((signal) => fix({ ...options, signal })).finally(() =>
    progress?.stop(),
  );
  await (await import("../../pipeline/verdicts/last-run.ts")).saveLastRunIn(".", result);
  await writeVerdict(result, flags);
  process.exitCode = EXIT_CODES[result.status];
}
