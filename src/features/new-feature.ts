import path from "node:path";
import { UsageError } from "../core/errors.ts";
import { writeAtomically } from "../platform/atomic.ts";
import { pathExists } from "../platform/disk.ts";
import { readBranchName } from "../platform/git/branch.ts";
import { findTopicBranch, switchBranch, topicBranchOf } from "./branches.ts";
import { featureCommand } from "./commands.ts";
import { readManifest, reviseManifest } from "./epic/manifest.ts";
import { repoPath } from "./files.ts";
import { checkName, type Feature, featureAt, featuresNamed, isEpic } from "./locate.ts";
import { openProject } from "./project.ts";
import { createState } from "./state.ts";

export interface NewFeatureOptions {
  /** In any words: "User auth flow". */
  name: string;
  epic?: string | undefined;
  cwd?: string | undefined;
  /** Whether to make a topic branch. Left out, `consent` is asked. */
  branch?: boolean | undefined;
  consent?: (question: string) => Promise<boolean>;
}

export interface NewFeature {
  feature: string;
  epic: string | null;
  path: string;
  branch: string | null;
  nextCommand: string;
  warnings: string[];
}

const AGENTS_FILE = `# Feature specs

Each folder here plans one feature, or an epic of several. They record intent: where a spec and the code differ,
the code is what runs.

- \`proofmark feature next NAME\` checks and commits what is ready, and gives the one next step with its brief.
- Show the user each draft for approval before you run it. With \`--dry-run\` it changes nothing.
- Change \`.pipeline-state.json\` and \`.verification/\` only as a brief says, or through \`proofmark feature\`.
- To rewrite a complete stage, first run \`state-enter\`, so that what was built on it is marked stale.
- Code and tests must not import from this folder.
`;

export async function newFeature(options: NewFeatureOptions): Promise<NewFeature> {
  const { epic } = options;
  const project = await openProject(options.cwd);
  const feature = featureAt(project, kebabCase(options.name), epic);
  const { name } = feature;
  const warnings = checkUnused(feature);
  const isListed =
    epic === undefined || readManifest(project, epic).features.some((member) => member.name === name);

  const branch = await branchFor(feature, options);
  if (epic !== undefined && !isListed) {
    await reviseManifest(project, epic, ({ features }) => {
      features.push({ name, charter: options.name, dependsOn: [], exposes: [], consumes: [] });
    });
    warnings.push(
      `${name} was added to the manifest of ${epic}. Give it its charter and dependencies there.`,
    );
  }
  await createState(feature, branch);
  const guide = path.join(project.specsDir, "AGENTS.md");
  if (!pathExists(guide)) await writeAtomically(guide, AGENTS_FILE);
  return {
    feature: name,
    epic: epic ?? null,
    path: repoPath(project, feature.dir),
    branch: branch ?? null,
    nextCommand: featureCommand("next", feature),
    warnings,
  };
}

/** Accents are dropped. A path, or letters with no Latin spelling, would leave the name to guesswork. */
function kebabCase(words: string): string {
  const plain = words
    .normalize("NFKD")
    .replace(/[\p{M}'’]/gu, "")
    .toLowerCase();
  const name = plain.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "");
  return checkName(/[/\\]|\.\./.test(words) || name === "" ? words : name);
}

function checkUnused(feature: Feature): string[] {
  const { project, name, epic } = feature;
  if (epic === undefined && isEpic(project, name))
    throw new UsageError(`"${name}" is an epic.`, "Choose another name.");
  const sameNamed = featuresNamed(project, name);
  const taken = sameNamed.find((other) => epic === undefined || other.epic === epic);
  if (taken) {
    throw new UsageError(
      `${repoPath(project, taken.dir)} exists already.`,
      `Go on with "${featureCommand("next", taken)}", or choose another name.`,
    );
  }
  return sameNamed.map(
    ({ dir }) => `${repoPath(project, dir)} has the same name, so commands will need --epic.`,
  );
}

/** The branch to record. With nobody to ask and no topic branch, none: the first `next` then makes one. */
async function branchFor(
  feature: Feature,
  { branch, consent }: NewFeatureOptions,
): Promise<string | undefined> {
  const { project } = feature;
  const current = await findTopicBranch(project);
  const topic = topicBranchOf(feature);
  const isOffered = project.settings.branchPerFeature && !current;
  const isWanted = branch ?? (isOffered ? await consent?.(`Work on a new branch, ${topic}?`) : undefined);
  if (isWanted === false) return readBranchName(project.repository);
  if (!isWanted || current === topic) return current;
  await switchBranch(project, "--create", topic);
  return topic;
}
