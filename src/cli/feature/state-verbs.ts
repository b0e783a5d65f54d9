import { type Command, Option } from "commander";
import { UsageError } from "../../core/errors.ts";
import { VERIFY_STATUSES, type VerifyStatus } from "../../features/formats.ts";
import type { StageRef, StateUpdateResult } from "../../features/record/state-update.ts";
import { confirm } from "../prompts.ts";
import { addVerb, print, report } from "./verb.ts";

const progress = () => import("../../features/record/progress.ts");
const remarks = () => import("../../features/record/notes.ts");
const commits = () => import("../../features/record/commit.ts");

const GROUP = "Keeping the state:";
const HASH = ["--commit-hash <hash>", "only record the full hash of a commit that you made"] as const;
const NO_COMMIT = ["--no-commit", "leave the commit to you"] as const;

type StateVerb = (name: string, description: string, example: string, of?: string) => Command;

export function addStateVerbs(feature: Command): void {
  const verb: StateVerb = (name, description, example, of = "csv-export") =>
    addVerb(feature, `state-${name}`, description, `state-${name} --feature ${of} ${example}`)
      .helpGroup(GROUP)
      .requiredOption("--feature <name>", "the feature")
      .option("--epic <name>", "its epic, where the name is ambiguous")
      .option("--stage <stage>", "the stage, if not the current one")
      .option("--force", "go on past a prerequisite, with a warning");
  addProgressVerbs(verb);
  addRemarkVerbs(verb);
  addVerifyStateVerb(feature);
}

function addProgressVerbs(verb: StateVerb): void {
  verb("enter", "start a stage", "--stage prd").action(async (flags) =>
    report(flags, await (await progress()).enterStage({ ...flags, consent: confirm })),
  );
  verb("artifact", "add files to a stage's artifacts", "--path wireframes.md")
    .requiredOption("--path <file...>", "a file in the feature's folder")
    .action(async (flags) =>
      report(flags, await (await progress()).addArtifacts({ ...flags, paths: flags.path })),
    );
  verb("complete", "complete a stage, and commit it", "--stage prd")
    .option(...NO_COMMIT)
    .option(...HASH)
    .action(async (flags) => {
      if (flags.commitHash === undefined) report(flags, await (await progress()).completeStage(flags));
      else report(flags, await (await commits()).recordHash(flags, "stage", flags.commitHash));
    });
  verb("skip", "skip the docs stage", "--stage docs")
    .option(...NO_COMMIT)
    .action(async (flags) => report(flags, await (await progress()).skipStage(flags)));
  verb("verify", "record the result of a verification", "--stage prd --status skipped")
    .option(...NO_COMMIT)
    .addOption(new Option("--status <status>", "the result").choices(VERIFY_STATUSES))
    .option("--findings-file <file>", "the report, in the feature's folder")
    .option("--findings-count <count>", "how many findings it has", Number)
    .option(...HASH)
    .action(async (flags) => report(flags, await recordResult(flags)));
  verb("commit", "make a stage's commit, after git refused it", "--stage prd").action(async (flags) =>
    report(flags, await (await commits()).commitPendingStage(flags)),
  );
}

function addRemarkVerbs(verb: StateVerb): void {
  verb("note", "leave a note for later stages", '--note "Excel needs a BOM"')
    .requiredOption("--note <text>", "the note")
    .option("--replace", "drop the earlier notes")
    .action(async (flags) => report(flags, await (await remarks()).addNote(flags)));
  verb("decision", "put off a decision, or settle it", '--question "Split large files?"')
    .requiredOption("--question <text>", "what must be decided")
    .option("--rationale <text>", "why it can wait")
    .option("--target-stage <stage>", "the stage that should decide")
    .addOption(new Option("--status <status>", "settle it").choices(["open", "addressed", "dismissed"]))
    .action(async (flags) => report(flags, await (await remarks()).recordDecision(flags)));
  verb(
    "ecr",
    "ask for a change to the epic, or settle that",
    '--kind split --target ledger --rationale "Too big"',
    "invoices",
  )
    .requiredOption("--target <name>", "what should change")
    .addOption(new Option("--kind <kind>", "how").choices(["add-feature", "redep", "move-boundary", "split"]))
    .option("--rationale <text>", "why")
    .option("--blocks-current", "this feature cannot go on without it")
    .addOption(new Option("--status <status>", "settle it").choices(["open", "applied", "dismissed"]))
    .action(async (flags) => report(flags, await (await remarks()).recordChangeRequest(flags)));
  verb("branch", "record the feature's branch", "--branch forge/csv-export")
    .requiredOption("--branch <name>", "the branch")
    .action(async (flags) => report(flags, await (await remarks()).recordBranch(flags)));
}

function addVerifyStateVerb(feature: Command): void {
  addVerb(
    feature,
    "verify-state",
    "say whether a stage is verified",
    "verify-state --feature csv-export --for-stage prd",
  )
    .helpGroup(GROUP)
    .requiredOption("--feature <name>", "the feature")
    .requiredOption("--for-stage <stage>", "the stage")
    .option("--epic <name>", "its epic, where the name is ambiguous")
    .action(async (flags) => {
      const { verifyState } = await import("../../features/status/verify-state.ts");
      const result = await verifyState({ ...flags, stage: flags.forStage });
      print(result, flags, [result.message, result.nextCommand].filter(Boolean).join("\nNext: "));
    });
}

async function recordResult({
  status,
  commitHash,
  ...flags
}: StageRef & { status?: VerifyStatus; commitHash?: string }): Promise<StateUpdateResult> {
  if (commitHash !== undefined && status) {
    throw new UsageError(
      "A result and its commit are two writes.",
      "Give --status first, then --commit-hash with the full hash.",
    );
  }
  if (commitHash !== undefined) return (await commits()).recordHash(flags, "verification", commitHash);
  if (!status)
    throw new UsageError("The result is missing.", `Give --status: ${VERIFY_STATUSES.join(", ")}.`);
  const { recordVerification } = await import("../../features/record/verification.ts");
  return recordVerification({ ...flags, status });
}
