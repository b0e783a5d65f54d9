import { OLDEST_GIT } from "../../platform/git/repository.ts";
import { describeEnd, run } from "../../platform/process/run.ts";
import { missingSandbox } from "../../platform/sandbox/index.ts";
import { trySandbox } from "../../platform/sandbox/trial.ts";
import { type Check, type Diagnosis, installing, passed, type Remedy } from "../check.ts";

const OLDEST = { git: OLDEST_GIT, Node: "20.20" };

export const git: Check = async ({ cwd }) => {
  const result = await run(["git", "--version"], { cwd, timeoutMs: 30_000 });
  const version = result.code === 0 ? /\d+(\.\d+)+/.exec(result.stdout)?.[0] : undefined;
  const remedy = installing("git", `Install git ${OLDEST.git} or later.`);
  return version
    ? versionCheck("git", version, remedy)
    : { status: "fail", evidence: `git ${describeEnd(result)}.`, remedy };
};

export const node: Check = async () =>
  versionCheck("Node", process.versions.node, {
    description: `Install Node ${OLDEST.Node} or later.`,
    command: "nvm install --lts",
    safety: "global-install",
  });

export const sandbox: Check = async () => {
  const problem = await trySandbox();
  if (!problem) return passed("Code that a model wrote can be run in confinement.");
  const description = "Without it, a reviewer's claims are not put to a test.";
  if (process.platform === "linux" && missingSandbox()) {
    const evidence = "Code that a model wrote runs only in a sandbox, and bwrap is missing.";
    return { status: "warn", evidence, remedy: installing("bubblewrap", description) };
  }
  const remedy: Remedy = { description, command: "proofmark doctor --check sandbox", safety: "read-only" };
  return { status: "warn", evidence: problem, remedy };
};

function versionCheck(name: keyof typeof OLDEST, version: string, remedy: Remedy): Diagnosis {
  const isRecent = version.localeCompare(OLDEST[name], "en", { numeric: true }) >= 0;
  return isRecent ? passed(version) : { status: "fail", evidence: `${name} ${version} is too old.`, remedy };
}
