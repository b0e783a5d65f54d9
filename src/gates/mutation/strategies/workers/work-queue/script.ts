import fs from "node:fs/promises";
import { quote } from "../../../../../core/shell.ts";
import { commandsIn } from "../../../../../projects/shell.ts";
import { planRun } from "../../../../../testing/suites/rewrite-script.ts";
import type { Suite } from "../../../../../testing/suites/suite.ts";
import { withoutCheckers } from "../../../checkers.ts";

/** The suite's script, with a flag added to its one call of a runner. The files that it needs go in `folder`. */
export async function writeScriptWith(
  flag: string,
  suite: Suite,
  folder: string,
): Promise<string | undefined> {
  const plan = planRun(withoutCheckers(suite), folder, {});
  const [step, ...others] = plan.steps;
  if (!step || others.length > 0) return undefined;
  // The report's path marks the call, in whichever of the plan's scripts it stands.
  const withFlag = (text: string): string => {
    const report = commandsIn(text)
      .flatMap(({ words }) => words)
      .find(({ value }) => value.endsWith(`=${step.report}`));
    return report ? `${text.slice(0, report.end)} ${quote(flag)}${text.slice(report.end)}` : text;
  };
  for (const [file, content] of plan.files) await fs.writeFile(file, withFlag(content));
  return withFlag(plan.script);
}
