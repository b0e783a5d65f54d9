import path from "node:path";
import { CONFIG_FILES } from "../../config/config.ts";
import { loadConfig } from "../../config/load.ts";
import { withReviewer } from "../../config/models.ts";
import { messageOf, UsageError } from "../../core/errors.ts";
import { configuredLinters } from "../../linters/configured.ts";
import { Repository } from "../../platform/git/repository.ts";
import type { Diagnosis, DoctorCheck, DoctorContext, DoctorRemedy } from "./check.ts";
import { agentHooks } from "./checks/agent-hooks.ts";
import { gitHooks } from "./checks/hooks.ts";
import { interaction } from "./checks/interaction.ts";
import { model } from "./checks/model.ts";
import { configuration, halt, ledger, repository } from "./checks/project.ts";
import { confinement, git, node, sandbox } from "./checks/system.ts";
import { linters, testRunners } from "./checks/tools.ts";
import { DiskTree } from "./disk-tree.ts";

/** In the order shown. A check comes after those that it depends on. */
const CHECKS: Record<string, DoctorCheck> = {
  git,
  node,
  repository,
  config: configuration,
  hooks: gitHooks,
  "agent-hooks": agentHooks,
  linters,
  "test-runners": testRunners,
  model,
  sandbox,
  confinement,
  interaction,
  ledger,
  halt,
};

export interface DoctorCheckResult extends Omit<Diagnosis, "repair"> {
  id: string;
  /** Whether --fix would carry out the remedy. */
  fixable?: boolean;
  /** Set once a repair was tried: whether the check then passed. */
  healed?: boolean;
}

interface DoctorOptions {
  cwd?: string;
  /** The ids to check; all by default. */
  only?: readonly string[];
  /** Asked once, and only if there is something to repair. */
  mayRepair(checks: readonly DoctorCheckResult[]): Promise<boolean>;
}

export async function doctor({ cwd = ".", only, mayRepair }: DoctorOptions): Promise<DoctorCheckResult[]> {
  const unknown = only?.find((id) => !Object.hasOwn(CHECKS, id));
  if (unknown !== undefined) {
    throw new UsageError(`There is no check "${unknown}".`, `Name one of ${Object.keys(CHECKS).join(", ")}.`);
  }
  const chosen = Object.entries(CHECKS).filter(([id]) => only?.includes(id) ?? true);
  const found = await runChecks(chosen, openDoctorContext(path.resolve(cwd)));
  const results = [...found].map(([id, diagnosis]) => resultOf(id, diagnosis));
  if (!results.some(({ fixable }) => fixable) || !(await mayRepair(results))) return results;

  const failures = new Map<string, string>();
  for (const [id, diagnosis] of found) {
    if (isFixable(diagnosis)) await diagnosis.repair?.().catch((error) => failures.set(id, messageOf(error)));
  }
  return [...(await runChecks(chosen, openDoctorContext(path.resolve(cwd))))].map(([id, diagnosis]) => {
    const result = resultOf(id, diagnosis);
    if (!isFixable(found.get(id))) return result;
    const failure = failures.has(id) ? ` The repair failed: ${failures.get(id)}` : "";
    return { ...result, evidence: result.evidence + failure, healed: result.status === "pass" };
  });
}

async function runChecks(
  checks: readonly [string, DoctorCheck][],
  context: DoctorContext,
): Promise<Map<string, Diagnosis>> {
  const found = new Map<string, Diagnosis>();
  const firstToMeet = new Map<unknown, string>();
  for (const [id, check] of checks) {
    try {
      found.set(id, await check(context));
    } catch (error) {
      const cause = firstToMeet.get(error);
      found.set(
        id,
        cause ? { status: "skip", evidence: `Not checked until "${cause}" passes.` } : failure(id, error),
      );
      firstToMeet.set(error, cause ?? id);
    }
  }
  return found;
}

function failure(id: string, error: unknown): Diagnosis {
  const remedy: DoctorRemedy = {
    description: error instanceof UsageError ? error.remedy : "Put that right, and check again.",
    command: `proofmark doctor --check ${id}`,
    safety: "read-only",
  };
  return { status: "fail", evidence: messageOf(error), remedy };
}

function isFixable(diagnosis: Diagnosis | undefined): boolean {
  return diagnosis?.repair !== undefined && diagnosis.remedy?.safety === "local-write";
}

function resultOf(id: string, diagnosis: Diagnosis): DoctorCheckResult {
  const { status, evidence, remedy } = diagnosis;
  return { id, status, evidence, remedy, ...(remedy && { fixable: isFixable(diagnosis) }) };
}

function openDoctorContext(cwd: string): DoctorContext {
  // No check takes a snapshot, so our store of objects is not even made.
  const repository = once(async () => (await Repository.open(cwd)).direct);
  const files = once(async () => new DiskTree(await repository()));
  const settings = once(async () => {
    const tree = await files();
    const [{ config, notes }, paths] = await Promise.all([loadConfig(tree, tree), tree.paths()]);
    // Like withReviewer, this refuses a name that the schema cannot know to be wrong.
    configuredLinters(config.lint.tools);
    return {
      config: withReviewer(config, undefined),
      notes,
      file: CONFIG_FILES.find((name) => paths.has(name)),
    };
  });
  return { cwd, repository, files, settings };
}

function once<T>(read: () => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  return () => {
    result ??= read();
    return result;
  };
}
