import path from "node:path";
import { bullets, paragraphs, section } from "../../core/markdown.ts";
import { docsDirOf } from "../artifacts.ts";
import { backlogFileOf } from "../backlog.ts";
import { featureCommand, stateCommand } from "../commands.ts";
import { repoPath } from "../files.ts";
import type { FeatureState } from "../formats.ts";
import type { Feature } from "../locate.ts";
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

export const APPROVAL = "Show the draft to the user, and revise it until they approve. Only then go on.";
export const TEMPLATE_NOTE = "Replace each <placeholder>. The comments are advice to you: leave them out.";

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
  build: ({ feature, state, stage, command, context }) =>
    paragraphs(
      `# Build the backlog of ${feature.name}`,
      "The loop gives each item to the builder, and commits it only if the gates pass. " +
        "With nobody at the terminal it needs `--yes`: ask the user before you add it.",
      state.stages[stage.id]?.status === "in-progress"
        ? "It has run before. If it stopped in the middle of an item, leave that item's files uncommitted."
        : "It needs a `builder` in proofmark.yaml or in your own settings. Commit or stash your own work first.",
      shellBlock(command),
      `It resumes where it stopped. \`${featureCommand("status", feature)}\` says which items are blocked, and why. ` +
        "To have one tried again, deal with the reason and set its status to `pending` in the backlog.",
      context,
    ),
  verify: ({ feature, stage, command, context }) =>
    paragraphs(
      `# Verify ${TITLES[stage.name]} of ${feature.name}`,
      "Nothing should be built on this version until it has been checked. " +
        "If review tasks come back, have a fresh reader answer each, and run the command again.",
      shellBlock(command),
      `Only the user may decide to go without: \`${stateCommand("verify", feature, stage.name)} --status skipped\`.`,
      context,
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

function write({ feature, state, stage, context }: BriefInput): string {
  const status = state.stages[stage.id]?.status;
  const files = Object.entries(filesOf(feature, stage));
  const names = files.map(([, file]) => `\`${repoPath(feature.project, file)}\``);
  return paragraphs(
    `# ${status === "stale" ? "Update" : "Write"} ${TITLES[stage.name]} of ${feature.name}`,
    status === "stale" &&
      "This stage was built on a version that has since changed. " +
        "Bring its files up to date, and keep what still holds, ids and finished items above all.",
    context,
    section(
      "Steps",
      status !== "in-progress" &&
        paragraphs("Enter the stage:", shellBlock(stateCommand("enter", feature, stage.name))),
      `Write ${names.join(" and ")}. Ask the user what you cannot find out. ` +
        "Record a question that can wait, rather than guessing:",
      shellBlock(`${stateCommand("decision", feature)} --question "..."`),
      APPROVAL,
      shellBlock(stateCommand("complete", feature, stage.name), featureCommand("next", feature)),
      stage.name === "docs" && `If the user wants no docs: \`${stateCommand("skip", feature, stage.name)}\`.`,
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
  const report = state.stages[verifyIdOf(stage)]?.findingsFile ?? ".verification";
  const again = [
    `${stateCommand("enter", feature, stage.name)} --force`,
    stateCommand("complete", feature, stage.name),
  ];
  const isCode = stage.name === "loop";
  return paragraphs(
    `# Fix the findings in ${TITLES[stage.name]} of ${feature.name}`,
    context,
    section(
      "Steps",
      bullets([
        `Read \`${repoPath(feature.project, path.join(feature.dir, report))}\`.`,
        "Mend each `error` and `gap`. An `inconsistency` or an `improvement` does not block.",
        "If you believe that a finding is wrong, give the user your evidence.",
        isCode ? "Commit the changes through the gates, as any other." : APPROVAL,
      ]),
      shellBlock(...(isCode ? [] : again), command, featureCommand("next", feature)),
    ),
  );
}
