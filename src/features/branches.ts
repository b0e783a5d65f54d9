import { UsageError } from "../core/errors.ts";
import { quote } from "../core/shell.ts";
import { linesOf } from "../core/text.ts";
import { readBranchName } from "../platform/git/branch.ts";
import { splitNul } from "../platform/git/command.ts";
import { listChangedPaths, runGitAsUser } from "../platform/git/commit-only.ts";
import { findDefaultBranch } from "../platform/git/history.ts";
import { stateCommand } from "./commands.ts";
import { repoPath } from "./files.ts";
import { MANIFEST_FILE, STATE_FILE } from "./formats.ts";
import { checkName, type Feature, type FeatureRef, featuresNamed, findFeature, isEpic } from "./locate.ts";
import { type FeatureProject, openProject } from "./project.ts";
import { FEATURE_STAGES } from "./stages.ts";
import { readState, updateState } from "./state.ts";

/** A branch that has the file that was looked for. */
interface BranchMatch {
  branch: string;
  remote: string | null;
  path: string;
  /** What the user runs to get there. */
  command: string;
}

const NEWEST_BRANCHES = [
  "for-each-ref",
  "--sort=-committerdate",
  "--format=%(refname)",
  "refs/heads",
  "refs/remotes",
];
const LIST_FILES = ["grep", "--no-color", "-lz", "-e", ""];
/** As git grep names a file: `refs/remotes/origin/topic:specs/a/PRD.md`. */
const HIT = /^refs\/(?:heads|remotes\/([^/]+))\/([^:]+):(.+)/s;

export interface BranchAdvice {
  action: "none" | "not-resolved" | "adopt-current" | "warn-drift" | "warn-detached-base";
  message: string;
  /** What puts it right, for the user to run. */
  command: string | null;
}

export interface FeatureDiscovery {
  /** Whether the working tree has it. */
  isHere: boolean;
  /** The most recently committed first. */
  candidates: BranchMatch[];
  switchedTo: string | null;
}

/** The current branch, unless it is the default one or HEAD is detached. */
export async function findTopicBranch({ repository }: FeatureProject): Promise<string | undefined> {
  const current = readBranchName(repository);
  const trunk = await findDefaultBranch(repository).catch((error: unknown) => {
    if (error instanceof UsageError) return current;
    throw error;
  });
  return [current, `origin/${current}`, `upstream/${current}`].includes(trunk) ? undefined : current;
}

export async function switchBranch({ repository }: FeatureProject, ...args: string[]): Promise<void> {
  const { code, stderr } = await runGitAsUser(repository, ["switch", "--quiet", ...args]);
  if (code !== 0)
    throw new UsageError(`Git did not switch branch: ${stderr}`, "Deal with that and run again.");
}

export function topicBranchOf({ project, name, epic }: Feature): string {
  return `${project.settings.branchPrefix}${epic ?? name}`;
}

/** Moves a feature that has not begun, and whose branch nobody has chosen, to a new topic branch. Returns its name. */
export async function startOnBranch(feature: Feature): Promise<string | undefined> {
  const { project } = feature;
  const { branch: chosen, stages } = readState(feature);
  const hasBegun = FEATURE_STAGES.some(({ id }) => stages[id]);
  if (!project.settings.branchPerFeature || chosen || hasBegun || (await findTopicBranch(project)))
    return undefined;
  const taken = linesOf(await project.repository.gitText(NEWEST_BRANCHES));
  let branch = topicBranchOf(feature);
  for (let number = 2; taken.includes(`refs/heads/${branch}`); number++)
    branch = `${topicBranchOf(feature)}-${number}`;
  await switchBranch(project, "--create", branch);
  await updateState(feature, (state) => {
    state.branch = branch;
  });
  return branch;
}

/** Looks on the other local and fetched branches. It switches only on `consent`, and with no uncommitted work. */
export async function discoverFeature(
  options: FeatureRef & { consent?: (question: string) => Promise<boolean> },
): Promise<FeatureDiscovery> {
  const project = await openProject(options.cwd);
  const isHere = isOnBranch(project, options);
  const parent = options.epic === undefined ? "**" : checkName(options.epic);
  const candidates = await findBranchesWith(project, `${parent}/${options.feature}/${STATE_FILE}`);
  const [best] = candidates;
  const maySwitch =
    best && !isHere && options.consent && (await listChangedPaths(project.repository, [])).length === 0;
  if (!maySwitch || !(await options.consent?.(`It is on ${best.branch}. Switch to that branch?`))) {
    return { isHere, candidates, switchedTo: null };
  }
  await switchBranch(project, ...switchArguments(best));
  return { isHere, candidates, switchedTo: best.branch };
}

/** Compares the recorded branch with the current one. It writes nothing. */
export async function reconcileBranch(options: FeatureRef): Promise<BranchAdvice> {
  const project = await openProject(options.cwd);
  if (!isOnBranch(project, options)) return unresolved(options);
  const feature = findFeature(project, options.feature, options.epic);
  const { branch: recorded } = readState(feature);
  const current = readBranchName(project.repository);
  const none = { action: "none", message: "There is nothing to reconcile.", command: null } as const;
  if (!project.settings.branchPerFeature || !current || current === recorded) return none;
  if (await findTopicBranch(project)) {
    return {
      action: "adopt-current",
      message: `${feature.name} is on ${current}, but records ${recorded ?? "no branch"}. Entering a stage adopts this one.`,
      command: `${stateCommand("branch", feature)} --branch ${quote(current)}`,
    };
  }
  if (!recorded) return none;
  return {
    action: "warn-drift",
    message: `This is the default branch, but ${feature.name} records ${recorded}.`,
    command: `git switch ${quote(recorded)}`,
  };
}

/** Whether a member of an epic has the epic's manifest on this branch. It writes nothing. */
export async function checkEpicBase(options: FeatureRef): Promise<BranchAdvice> {
  const project = await openProject(options.cwd);
  if (!isOnBranch(project, options)) return unresolved(options);
  const feature = findFeature(project, options.feature, options.epic);
  const epic = readState(feature).epic ?? feature.epic;
  if (!epic || isEpic(project, epic)) {
    return {
      action: "none",
      message: epic ? `The manifest of ${epic} is here.` : `${feature.name} is in no epic.`,
      command: null,
    };
  }
  const [home] = await findBranchesWith(project, `${checkName(epic)}/${MANIFEST_FILE}`);
  const where = home ? ` It is on ${home.branch}.` : "";
  return {
    action: "warn-detached-base",
    message: `${feature.name} belongs to ${epic}, whose manifest is not on this branch.${where}`,
    command: home?.command ?? null,
  };
}

function isOnBranch(project: FeatureProject, { feature, epic }: FeatureRef): boolean {
  return featuresNamed(project, feature).some((one) => epic === undefined || one.epic === epic);
}

function unresolved({ feature }: FeatureRef): BranchAdvice {
  return {
    action: "not-resolved",
    message: `${feature} is not on this branch.`,
    command: `proofmark feature discover-feature ${feature}`,
  };
}

/** The other branches with a file that matches `glob` in the specs folder. A local one stands for its remote ones. */
async function findBranchesWith(project: FeatureProject, glob: string): Promise<BranchMatch[]> {
  const { repository } = project;
  const refs = linesOf(await repository.gitText(NEWEST_BRANCHES));
  const others = refs.filter(
    (ref) => !ref.endsWith("/HEAD") && ref !== `refs/heads/${readBranchName(repository)}`,
  );
  if (others.length === 0) return [];
  const pathspec = `:(glob)${repoPath(project, `${project.specsDir}/${glob}`)}`;
  const { code, stdout, stderr } = await repository.tryGit([...LIST_FILES, ...others, "--", pathspec]);
  if (code > 1) {
    throw new UsageError(`Git could not search the branches: ${stderr}`, "Deal with that and run again.");
  }
  const found = splitNul(stdout).map((hit) => {
    const [, remote = null, branch = "", path = ""] = HIT.exec(hit) ?? [];
    return { branch, remote, path };
  });
  const local = new Set(found.filter(({ remote }) => !remote).map(({ branch }) => branch));
  return found
    .filter(({ branch, remote }) => !remote || !local.has(branch))
    .map((one) => ({ ...one, command: commandFor(one, refs) }));
}

function switchArguments({ branch, remote }: Omit<BranchMatch, "command">): string[] {
  return remote ? ["--track", `${remote}/${branch}`] : [branch];
}

function commandFor(found: Omit<BranchMatch, "command">, refs: readonly string[]): string {
  const { branch, remote } = found;
  const isLocalBehind = remote && refs.includes(`refs/heads/${branch}`);
  return isLocalBehind
    ? `git switch ${quote(branch)} && git merge ${quote(`${remote}/${branch}`)}`
    : `git switch ${switchArguments(found).map(quote).join(" ")}`;
}
