import path from "node:path";
import { bullets, paragraphs, section } from "../../core/markdown.ts";
import { docsDirOf } from "../artifacts.ts";
import { backlogFileOf } from "../backlog.ts";
import { featureCommand, stateCommand } from "../commands.ts";
import { repoPath } from "../files.ts";
import type { FeatureState } from "../formats.ts";
import type { Feature } from "../locate.ts";
import { versionOf } from "../record/progress.ts";
import { type FeatureStage, type StageName, verifyIdOf } from "../stages.ts";
import { shellBlock, templateBlock } from "./fences.ts";
import type { StepAction } from "./step.ts";

interface BriefInput {
  feature: Feature;
  state: FeatureState;
  stage: FeatureStage;
  command: string;
  /** What the author should know first: upstream artifacts, open points and the epic. */
  context: string;
}

export const APPROVAL =
  "Show the draft to the user, and revise it until they approve. If nobody can answer, go on without.";
export const TEMPLATE_NOTE =
  "Replace each <placeholder>. The comments are advice to you: leave them out. Drop a section that has nothing to say.";

const PIPELINE =
  "A feature goes through requirements, a technical design, specs and a backlog. Each item of the backlog is then " +
  "built with its tests, and the docs come last. You get a brief for each step in turn, so do only this one. A small " +
  "feature needs only short documents. Proofmark makes every commit.";

const TITLES: Record<StageName, string> = {
  epic: "the epic",
  prd: "the requirements",
  tech: "the technical design",
  specs: "the specs",
  backlog: "the backlog",
  loop: "the implementation",
  docs: "the docs",
};

export const BRIEFS: Record<StepAction, (situation: BriefInput) => string> = {
  write,
  build,
  verify: ({ feature, stage, command, context }) =>
    paragraphs(
      `# Verify ${TITLES[stage.name]} of ${feature.name}`,
      "Nothing should be built on this version until it has been checked.",
      context,
      shellBlock(command),
      `Only the user may decide to go without: \`${stateCommand("verify", feature, stage.name)} --status skipped\`.`,
    ),
  fix,
  "revise-epic": ({ feature, command, context }) =>
    paragraphs(
      `# Revise the epic before ${feature.name} goes on`,
      "An open request blocks this feature. Put it to the user. If they agree, make the change " +
        "with `proofmark feature epic` and in EPIC.md; if not, give `--status dismissed` instead.",
      shellBlock(command),
      context,
    ),
};

function build({ feature, command, context }: BriefInput): string {
  const next = featureCommand("next", feature);
  return paragraphs(
    `# Build the backlog of ${feature.name}`,
    command === next
      ? "You are the builder. This command gives you each item in turn, and commits it once it is shown to be met."
      : "The loop gives each item to the builder, and commits it once it is shown to be met. It resumes where it " +
          "stopped, so leave an unfinished item's files uncommitted. With nobody at the terminal it needs `--yes`: " +
          "ask the user before you add it.",
    context,
    shellBlock(...new Set([command, next])),
  );
}

function write({ feature, state, stage, command, context }: BriefInput): string {
  const isRevision = versionOf(state.stages[stage.id]) > 0;
  const files = Object.entries(filesOf(feature, stage));
  const names = files.map(([, file]) => `\`${repoPath(feature.project, file)}\``);
  return paragraphs(
    `# ${isRevision ? "Update" : "Write"} ${TITLES[stage.name]} of ${feature.name}`,
    isRevision
      ? "This stage has an earlier version. Bring its files up to date with what they are built on, and keep what " +
          "still holds, ids and finished items above all."
      : PIPELINE,
    context,
    section(
      "Steps",
      `1. Write ${names.join(" and ")}, by the template below. Ask the user what you cannot find out. ` +
        "If nobody can answer, take the simplest reading, and write down that you assumed it.\n" +
        `2. ${APPROVAL}\n` +
        `3. Run \`${command}\`. It checks and commits the stage, and gives the next brief.`,
      stage.name === "docs"
        ? `If the user wants no docs: \`${stateCommand("skip", feature, stage.name)}\`.`
        : `A question can be left to a later stage: \`${stateCommand("decision", feature)} --question "..."\`.`,
    ),
    ...files.map(([name, file]) =>
      section(`Template for ${path.basename(file)}`, TEMPLATE_NOTE, templateBlock(name)),
    ),
  );
}

/** What the stage's author writes, by the name of its template. */
function filesOf(feature: Feature, { name, artifacts }: FeatureStage): Record<string, string> {
  const { dir } = feature;
  if (name === "backlog") return { backlog: backlogFileOf(feature) };
  if (name === "docs") return { docs: path.join(docsDirOf(feature), "README.md") };
  const fixed = path.join(dir, ...artifacts);
  return name === "specs" ? { specs: path.join(dir, "NN-name.md"), traceability: fixed } : { [name]: fixed };
}

function fix({ feature, state, stage, command, context }: BriefInput): string {
  const { findingsFile, checked } = state.stages[verifyIdOf(stage)] ?? {};
  const report = findingsFile ?? (checked ? undefined : ".verification");
  return paragraphs(
    `# Fix the findings in ${TITLES[stage.name]} of ${feature.name}`,
    context,
    section(
      "Steps",
      report && `Read \`${repoPath(feature.project, path.join(feature.dir, report))}\`.`,
      bullets([
        "Fix each `error` and `gap`. An `inconsistency` or an `improvement` does not block.",
        "If you believe that a finding is wrong, give the user your evidence.",
        stage.name === "loop"
          ? "For behaviour that is missing, add an item to the backlog. Commit any other edit yourself, once `proofmark` passes it."
          : APPROVAL,
      ]),
      shellBlock(...new Set([command, featureCommand("next", feature)])),
    ),
  );
}
