import { type Command, Option } from "commander";
import { messageOf, UsageError } from "../../core/errors.ts";
import { GATE_NAMES, type GateName, PROFILES, type Profile } from "../../core/gates.ts";
import { OVERSEEN_TAGS } from "../../core/review/oversight.ts";
import { parseShard } from "../../core/shard.ts";
import { EXIT_CODES, type Verdict } from "../../core/verdict.ts";
import type { JudgeOptions } from "../../pipeline/options.ts";
import { type ChangeFlags, changeOptions, readSelection } from "../change-options.ts";
import { withOptions } from "../command.ts";
import { reportFailure } from "../failure.ts";
import { InterruptedError, untilInterrupted } from "../interrupt.ts";
import { type OutputFlags, outputOptions, writeVerdict } from "../output.ts";
import { startProgress } from "../progress/index.ts";
import { canAsk } from "../prompts.ts";

type Job = NonNullable<JudgeOptions["job"]>;

interface Flags extends ChangeFlags, OutputFlags {
  only?: string[];
  skip?: string[];
  from?: string;
  shard?: string;
  times?: string;
  profile?: Profile;
  hotfix?: boolean;
  deep?: boolean;
  model?: string;
  intent?: string;
  oversee?: boolean;
  tag?: string[];
  draftTests?: boolean;
  acceptWaivers?: boolean;
  cache: boolean;
}

const JOBS: Record<Job, { summary: string; examples: string[] }> = {
  run: {
    summary: "run every gate that applies to the change (the default)",
    examples: [
      "proofmark run --staged",
      "proofmark run --base origin/main --json",
      "proofmark run src --only lint,tests",
    ],
  },
  scan: {
    summary: "run only the built-in scans: no linter, no tests, no model",
    examples: ["proofmark scan", "git diff HEAD | proofmark scan --diff -"],
  },
  review: {
    summary: "run the scans, then have a model review the change",
    examples: [
      'proofmark review --intent "Refunds may not exceed the order"',
      "proofmark review --model second",
    ],
  },
};

/** code-forge's names for running one gate. */
const ALIASES: Record<string, GateName> = {
  "gate-check": "tests",
  "mutation-check": "mutation",
  "e2e-check": "e2e",
};

/** Adds `run`, `scan` and `review`, which differ only in their gates. */
export function addJudgeCommands(program: Command): void {
  for (const job of Object.keys(JOBS) as Job[]) {
    const { summary, examples } = JOBS[job];
    const command = program
      .command(job, { isDefault: job === "run" })
      .description(summary)
      .argument("[paths...]", "judge only the changes under these paths")
      .addHelpText("after", `\nExamples:\n${examples.map((example) => `  ${example}`).join("\n")}`)
      .action((paths: string[], flags: Flags) => judgeAndReport(job, paths, flags));
    withOptions(command, [...changeOptions(), ...gateOptions(), ...outputOptions()]);
  }
  for (const [alias, gate] of Object.entries(ALIASES)) addAlias(program, alias, gate);
}

function addAlias(program: Command, alias: string, gate: GateName): void {
  const command = program
    .command(alias, { hidden: true })
    .description(`the same as "run --only ${gate}"`)
    .argument("[paths...]", "judge only the changes under these paths")
    .addHelpText("after", `\nExamples:\n  proofmark ${alias} --staged`)
    .action((paths: string[], flags: Flags) => judgeAndReport("run", paths, { ...flags, only: [gate] }));
  const kept = gateOptions().filter((option) =>
    ["profile", "shard", "times", "no-cache"].includes(option.name()),
  );
  withOptions(command, [...changeOptions(), ...kept, ...outputOptions()]);
}

export function gateOptions(): Option[] {
  const list = (value: string, earlier: string[] = []): string[] => [
    ...earlier,
    ...value.split(/[\s,]+/).filter(Boolean),
  ];
  return [
    new Option("--only <gates>", `run exactly these, of ${GATE_NAMES.join(", ")}`).argParser(list),
    new Option("--skip <gates>", "leave these out").argParser(list),
    new Option("--from <gate>", "resume here; earlier gates answer from the cache"),
    new Option("--shard <i/n>", 'do part i of n, on one of several machines; "merge" joins the parts'),
    new Option("--times <file>", 'with --shard: balance the parts by what "merge --times" recorded'),
    new Option("--profile <profile>", "how much to ask of the change").choices(PROFILES),
    new Option("--hotfix", "in an emergency: only secrets, tests and review"),
    new Option("--deep", "add the specialist review passes"),
    new Option("--model <name>", 'the reviewer: a name under "models", or provider/model'),
    new Option("--intent <text>", "what the change is meant to do, for the reviewer"),
    new Option("--oversee", "also ask the overseer, a model from another vendor"),
    new Option("--tag <tags>", `mark the change for the overseer: ${OVERSEEN_TAGS.join(", ")}`).argParser(
      list,
    ),
    new Option("--draft-tests", "have a model draft a test for each untested function"),
    new Option("--accept-waivers", "under CI, count the waivers that the change adds"),
    new Option("--no-cache", "run every gate afresh"),
  ].map((option) => option.helpGroup("Which checks:"));
}

async function judgeAndReport(job: Job, paths: string[], flags: Flags): Promise<void> {
  const { only, skip, from, profile, hotfix, model, intent, cache } = flags;
  const options = {
    job,
    paths,
    change: await readSelection(flags),
    only,
    skip,
    from,
    shard: flags.shard === undefined ? undefined : parseShard(flags.shard),
    times: await timesOf(flags),
    profile,
    hotfix,
    deep: flags.deep,
    model,
    intent,
    draftTests: flags.draftTests,
    acceptWaivers: flags.acceptWaivers,
    cache,
    oversee: flags.oversee,
    tags: flags.tag,
  };
  const { verdict, interruption } = await judgeWithProgress(options);
  if (interruption) {
    // A file of this must not be taken for the verdict of a whole run, so it says what any failed command says.
    const partial = { ...verdict, error: { cause: interruption.message, remedy: interruption.remedy } };
    await writeVerdict(partial, flags);
    process.exitCode = reportFailure(interruption, { json: false });
    return;
  }
  await writeVerdict(verdict, flags);
  process.exitCode = EXIT_CODES[verdict.status];
  if (shouldOfferToClassify(verdict, flags)) {
    // The verdict is given, and nothing that goes wrong in the questions may change its exit code.
    await (await import("./findings/classify.ts")).offerToClassify(verdict).catch((error) => {
      process.stderr.write(`${messageOf(error)}\n`);
    });
  }
}

async function timesOf({ shard, times }: Flags): Promise<JudgeOptions["times"]> {
  if (times === undefined) return undefined;
  if (shard === undefined)
    throw new UsageError("--times balances shards, and this run has none.", "Add --shard I/N.");
  return (await import("../../pipeline/shards/times.ts")).readTimes(times);
}

/** After Ctrl-C, the verdict is what had been decided by then. With nothing decided, this rejects. */
async function judgeWithProgress(
  options: JudgeOptions,
): Promise<{ verdict: Verdict; interruption?: InterruptedError }> {
  const { judge } = await import("../../pipeline/judge.ts");
  const progress = startProgress(process.stderr);
  let partial: Verdict | undefined;
  let whole: Verdict | undefined;
  const onAbort = (verdict: Verdict): void => {
    partial = verdict;
  };
  try {
    return await untilInterrupted(async (signal) => {
      whole = await judge({ ...options, signal, onAbort, onProgress: progress.onEvent });
      return { verdict: whole };
    });
  } catch (error) {
    // A signal that comes once the receipt is being stored is too late to stop anything.
    if (whole) return { verdict: whole };
    if (partial && error instanceof InterruptedError) return { verdict: partial, interruption: error };
    throw error;
  } finally {
    progress.stop();
  }
}

function shouldOfferToClassify(
  { passed, findings, shard }: Verdict,
  { json, format = "text" }: Flags,
): boolean {
  // Git sets this for every hook, and some hook managers hand their commands the terminal.
  const isInHook = process.env.GIT_EXEC_PATH !== undefined;
  const isRead = !json && format === "text" && process.stdout.isTTY;
  return passed && !shard && findings.length > 0 && isRead && !isInHook && canAsk();
}
