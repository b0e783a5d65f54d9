import { OLDEST_GIT } from "../../../platform/git/repository.ts";
import { describeEnd, run } from "../../../platform/process/run.ts";
import { findConfiner } from "../../../workspace/sandbox/confiners.ts";
import { missingSandbox } from "../../../workspace/sandbox/index.ts";
import { trySandbox } from "../../../workspace/sandbox/trial.ts";
import { type Diagnosis, type DoctorCheck, type DoctorRemedy, installRemedy, passed } from "../check.ts";

const OLDEST = { git: OLDEST_GIT, Node: "20.20" };

export const git: DoctorCheck = async ({ cwd }) => {
  const result = await run(["git", "--version"], { cwd, timeoutMs: 30_000 });
  const version = result.code === 0 ? /\d+(\.\d+)+/.exec(result.stdout)?.[0] : undefined;
  const remedy = installRemedy("git", `Install git ${OLDEST.git} or later.`);
  return version
    ? versionCheck("git", version, remedy)
    : { status: "fail", evidence: `git ${describeEnd(result)}.`, remedy };
};

export const node: DoctorCheck = async () =>
  versionCheck("Node", process.versions.node, {
    description: `Install Node ${OLDEST.Node} or later.`,
    command: "nvm install --lts",
    safety: "global-install",
  });

export const sandbox: DoctorCheck = async () => {
  const problem = await trySandbox();
  if (!problem) return passed("Code that a model wrote can be run in confinement.");
  const description = "Without it, a reviewer's claims are not put to a test.";
  if (process.platform === "linux" && missingSandbox()) {
    const evidence = "Code that a model wrote runs only in a sandbox, and bwrap is missing.";
    return { status: "warn", evidence, remedy: installRemedy("bubblewrap", description) };
  }
  const remedy: DoctorRemedy = {
    description,
    command: "proofmark doctor --check sandbox",
    safety: "read-only",
  };
  return { status: "warn", evidence: problem, remedy };
};

export const confinement: DoctorCheck = async () => {
  if (await findConfiner())
    return passed("Invented calls and mutants can be kept from your files and the network.");
  const description = "Without it, the behaviour gate compares no calls in Go or Rust.";
  return {
    status: "warn",
    evidence:
      "This system confines no process, so only the guards inside Node and Python hold invented calls.",
    remedy:
      process.platform === "linux" && missingSandbox()
        ? installRemedy("bubblewrap", description)
        : { description, command: "proofmark doctor --check confinement", safety: "read-only" },
  };
};

function versionCheck(name: keyof typeof OLDEST, version: string, remedy: DoctorRemedy): Diagnosis {
  const isRecent = version.localeCompare(OLDEST[name], "en", { numeric: true }) >= 0;
  return isRecent ? passed(version) : { status: "fail", evidence: `${name} ${version} is too old.`, remedy };
}
