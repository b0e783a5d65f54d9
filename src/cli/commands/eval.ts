import { type Command, Option } from "commander";
import { PROFILES } from "../../core/gates.ts";
import { EXIT_CODES } from "../../core/verdict.ts";
import type { EvalOptions } from "../../operations/eval/evaluate.ts";
import { addCommand, repeatable } from "../command.ts";
import { untilInterrupted } from "../interrupt.ts";
import { type JsonFlag, print } from "../print.ts";

type Flags = Omit<EvalOptions, "set" | "signal" | "progress"> & JsonFlag;

export function addEvalCommand(program: Command): void {
  addCommand(program, "eval", "score the reviewer on labelled changes", [
    "eval --profile quick",
    "eval --model second --judge default --json",
    "eval pull-requests.json --repos ~/src --baseline",
  ])
    .argument("[set]", "a folder of pairs or a file of pull requests; by default, the shipped set")
    .option("--case <names>", "only these cases", repeatable)
    .addOption(new Option("--profile <profile>", "how deep a review to score").choices(PROFILES))
    .option("--model <name>", 'the reviewer: a name under "models", or provider/model')
    .option("--baseline", "also score one plain request to the same model")
    .option("--judge <name>", "the model that decides whether a finding and a label agree")
    .option("--repos <folder>", "where the pull requests' repositories are")
    .option("--clone", "fetch from GitHub the repositories that are not there")
    .option("--dir <folder>", "where the run is kept; a new folder starts afresh")
    .action(evaluateAndReport);
}

async function evaluateAndReport(set: string | undefined, flags: Flags): Promise<void> {
  const { evaluate } = await import("../../operations/eval/evaluate.ts");
  const { renderEvaluation } = await import("../../operations/eval/report.ts");
  const progress = (doing: string): void => void process.stderr.write(`${doing}\n`);
  const evaluation = await untilInterrupted((signal) => evaluate({ ...flags, set, signal, progress }));
  print(evaluation, renderEvaluation(evaluation), flags);
  process.exitCode = EXIT_CODES[evaluation.status === "scored" ? "pass" : evaluation.status];
}
