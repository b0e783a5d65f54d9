import { UsageError } from "../core/errors.ts";
import { quote } from "../core/shell.ts";
import { branchOf } from "../platform/git/branch.ts";
import { splitNul } from "../platform/git/command.ts";
import { changedPaths, gitAsUser } from "../platform/git/commit-only.ts";
import { defaultBranch } from "../platform/git/history.ts";
import { shown } from "./files.ts";
import { MANIFEST_FILE, STATE_FILE } from "./formats.ts";
import {
  argumentsFor,
  checkName,
  type Feature,
  type FeatureRef,
  featuresNamed,
  findFeature,
  isEpic,
} from "./locate.ts";
import { openProject, type Project } from "./project.ts";
import { readState } from "./state.ts";

export interface BranchAdvice {
  action: "none" | "not-resolved" | "adopt-current" | "warn-drift" | "warn-detached-base";
  message: string;
  /** What puts it right, for the user to run. */
  command: string | null;
}

interface Candidate {
  branch: string;
  remote: string | null;
  path: string;
  command: string;
}

export interface Discovery {
  /** Whether the working tree has it. */
  isHere: boolean;
  /** The most recently committed first. */
  candidates: Candidate[];
  switchedTo: string | null;
}

/** The current branch, unless it is the default one or HEAD is detached. */
export async function topicBranch({ repository }: Project): Promise<string | undefined> {
  const current = branchOf(repository);
  const trunk = await defaultBranch(repository).catch((error: unknown) => {
    if (error instanceof UsageError) return current;
    throw error;
  });
  return [current, `origin/${current}`, `upstream/${current}`].includes(trunk) ? undefined : current;
}

export async function switchBranch({ repository }: Project, ...args: string[]): Promise<void> {
  const { code, stderr } = await gitAsUser(repository, ["switch", "--quiet", ...args]);
  if (code !== 0)
    throw new UsageError(`Git did not switch branch: ${stderr}`, "Deal with that and run again.");
}

/** Looks on the other local and fetched branches. It switches only on `consent`, and with no uncommitted work. */
export async function discoverFeature(
  options: FeatureRef & { consent?: (question: string) => Promise<boolean> },
): Promise<Discovery> {
  const project = await openProject(options.cwd);
  const isHere = resolve(project, options, false) !== undefined;
  const parent = options.epic === undefined ? "**" : checkName(options.epic);
  const candidates = await branchesWith(project, `${parent}/${options.feature}/${STATE_FILE}`);
  const [best] = candidates;
  const maySwitch =
    best && !isHere && options.consent && (await changedPaths(project.repository, [])).length === 0;
  if (!maySwitch || !(await options.consent?.(`It is on ${best.branch}. Switch to that branch?`))) {
    return { isHere, candidates, switchedTo: null };
  }
  await switchBranch(project, ...switchArguments(best));
  return { isHere, candidates, switchedTo: best.branch };
}

/** Compares the recorded branch with the current one. It writes nothing. */
export async function reconcileBranch(options: FeatureRef): Promise<BranchAdvice> {
  const project = await openProject(options.cwd);
  const feature = resolve(project, options);
  if (!feature) return unresolved(options);
  const { branch: recorded } = readState(feature);
  const current = branchOf(project.repository);
  const none = { action: "none", message: "There is nothing to reconcile.", command: null } as const;
  if (!project.settings.branchPerFeature || !current || current === recorded) return none;
  if (await topicBranch(project)) {
    return {
      action: "adopt-current",
      message: `${feature.name} is on ${current}, but records ${recorded ?? "no branch"}. Entering a stage adopts this one.`,
      command: `proofmark feature state-branch --feature ${argumentsFor(feature)} --branch ${quote(current)}`,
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
  const feature = resolve(project, options);
  if (!feature) return unresolved(options);
  const epic = readState(feature).epic ?? feature.epic;
  if (!epic || isEpic(project, epic)) {
    return {
      action: "none",
      message: epic ? `The manifest of ${epic} is here.` : `${feature.name} is in no epic.`,
      command: null,
    };
  }
  const [home] = await branchesWith(project, `${checkName(epic)}/${MANIFEST_FILE}`);
  return {
    action: "warn-detached-base",
    message: `${feature.name} belongs to ${epic}, whose manifest is not on this branch.${home ? ` It is on ${home.branch}.` : ""}`,
    command: home?.command ?? null,
  };
}

function resolve(project: Project, { feature, epic }: FeatureRef, mustBeOne = true): Feature | undefined {
  const found = featuresNamed(project, feature).filter((one) => epic === undefined || one.epic === epic);
  return found.length > 0 && mustBeOne ? findFeature(project, feature, epic) : found[0];
}

function unresolved({ feature }: FeatureRef): BranchAdvice {
  return {
    action: "not-resolved",
    message: `${feature} is not on this branch.`,
    command: `proofmark feature discover-feature ${feature}`,
  };
}

/** The other branches with a file that matches `glob` in the specs folder. A local one stands for its remote ones. */
async function branchesWith(project: Project, glob: string): Promise<Candidate[]> {
  const { repository } = project;
  const listed = await repository.gitText([
    "for-each-ref",
    "--sort=-committerdate",
    "--format=%(refname)",
    "refs/heads",
    "refs/remotes",
  ]);
  const refs = listed
    .split("\n")
    .filter((ref) => ref && !ref.endsWith("/HEAD") && ref !== `refs/heads/${branchOf(repository)}`);
  if (refs.length === 0) return [];
  const pathspec = `:(glob)${shown(project, `${project.specsDir}/${glob}`)}`;
  const { code, stdout, stderr } = await repository.tryGit([
    "grep",
    "--no-color",
    "-lz",
    "-e",
    "",
    ...refs,
    "--",
    pathspec,
  ]);
  if (code > 1)
    throw new UsageError(`Git could not search the branches: ${stderr}`, "Deal with that and run again.");
  const found = splitNul(stdout).map((hit) => {
    const [, remote = null, branch = "", path = ""] =
      /^refs\/(?:heads|remotes\/([^/]+))\/([^:]+):(.+)/s.exec(hit) ?? [];
    return {
      branch,
      remote,
      path,
      command: `git switch ${switchArguments({ branch, remote }).map(quote).join(" ")}`,
    };
  });
  return found.flatMap((one) => {
    if (!one.remote || !listed.split("\n").includes(`refs/heads/${one.branch}`)) return [one];
    const isCovered = found.some(({ branch, remote }) => !remote && branch === one.branch);
    return isCovered
      ? []
      : [
          {
            ...one,
            command: `git switch ${quote(one.branch)} && git merge ${quote(`${one.remote}/${one.branch}`)}`,
          },
        ];
  });
}

function switchArguments({ branch, remote }: Pick<Candidate, "branch" | "remote">): string[] {
  return remote ? ["--track", `${remote}/${branch}`] : [branch];
}
