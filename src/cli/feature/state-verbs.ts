import { type Command, Option } from "commander";
import { UsageError } from "../../core/errors.ts";
import { EXIT_CODES } from "../../core/verdict.ts";
import { VERIFY_STATUSES } from "../../features/formats.ts";
import type { Recorded } from "../../features/record/recorded.ts";
import { confirm } from "../asking.ts";
import type { JsonFlag } from "../print.ts";
import { addVerb, print } from "./verb.ts";

const progress = () => import("../../features/record/progress.ts");
const remarks = () => import("../../features/record/remarks.ts");
const commits = () => import("../../features/record/commit.ts");

export function addStateVerbs(feature: Command): void {
  const verb = (name: string, description: string, example: string): Command =>
    addVerb(feature, `state-${name}`, description, `state-${name} --feature csv-export ${example}`)
      .helpGroup("Keeping the state:")
      .requiredOption("--feature <name>", "the feature")
      .option("--epic <name>", "its epic, where the name is ambiguous")
      .option("--stage <stage>", "the stage, if not the current one")
      .option("--force", "go on past a prerequisite, with a warning");
  const committing = (name: string, description: string, example: string): Command =>
    verb(name, description, example).option("--no-commit", "leave the commits to you");
  const hashOption = new Option(
    "--commit-hash <hash>",
    "only record the full hash of a commit that you made",
  );

  verb("enter", "start a stage", "--stage prd").action(async (flags) =>
    report(flags, await (await progress()).enterStage({ ...flags, consent: confirm })),
  );
  verb("artifact", "add files to a stage's artifacts", "--path wireframes.md")
    .requiredOption("--path <file...>", "a file in the feature's folder")
    .action(async (flags) =>
      report(flags, await (await progress()).addArtifacts({ ...flags, paths: flags.path })),
    );
  committing("complete", "complete a stage, and commit it", "--stage prd")
    .addOption(hashOption)
    .action(async (flags) => {
      if (flags.commitHash === undefined) report(flags, await (await progress()).completeStage(flags));
      else report(flags, await (await commits()).recordHash(flags, "stage", flags.commitHash));
    });
  committing("skip", "skip the docs stage", "--stage docs").action(async (flags) =>
    report(flags, await (await progress()).skipStage(flags)),
  );
  committing("verify", "record the result of a verification", "--stage prd --status skipped")
    .addOption(new Option("--status <status>", "the result").choices(VERIFY_STATUSES))
    .option("--findings-file <file>", "the report, in the feature's folder")
    .option("--findings-count <count>", "how many findings it has", Number)
    .addOption(hashOption)
    .action(async (flags) => {
      if (flags.commitHash !== undefined) {
        if (flags.status)
          throw new UsageError(
            "A result and its commit are two writes.",
            "Give --status first, then --commit-hash with the full hash.",
          );
        return report(flags, await (await commits()).recordHash(flags, "verification", flags.commitHash));
      }
      if (!flags.status)
        throw new UsageError("The result is missing.", `Give --status: ${VERIFY_STATUSES.join(", ")}.`);
      report(flags, await (await import("../../features/record/verification.ts")).recordVerification(flags));
    });
  verb("commit", "make a stage's commits, after git refused them", "--stage prd").action(async (flags) =>
    report(flags, await (await commits()).commitOwed(flags)),
  );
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

  addVerb(
    feature,
    "verify-state",
    "say whether a stage is verified",
    "verify-state --feature csv-export --for-stage prd",
  )
    .helpGroup("Keeping the state:")
    .requiredOption("--feature <name>", "the feature")
    .requiredOption("--for-stage <stage>", "the stage")
    .option("--epic <name>", "its epic, where the name is ambiguous")
    .action(async (flags) => {
      const { verifyState } = await import("../../features/status/verify-state.ts");
      const result = await verifyState({ ...flags, stage: flags.forStage });
      print(result, flags, [result.message, result.nextCommand].filter(Boolean).join("\nNext: "));
    });
}

function report(flags: JsonFlag, result: Recorded): void {
  const { message, commitHash, uncommitted } = result;
  print(
    result,
    flags,
    [message, commitHash && `Commit: ${commitHash}`, uncommitted].filter(Boolean).join("\n"),
  );
  if (uncommitted) process.exitCode = EXIT_CODES.fail;
}
