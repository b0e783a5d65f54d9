import fs from "node:fs";
import { describeHookProblems, hooksStatus, installHooks } from "../../../hooks/git/install.ts";
import { findScriptPath, readOurScript } from "../../../hooks/git/script-files.ts";
import { describeEnd, run } from "../../../platform/process/run.ts";
import { type Diagnosis, type DoctorCheck, passed } from "../check.ts";

export const gitHooks: DoctorCheck = async (context) => {
  const { root } = await context.repository();
  const found = await hooksStatus({ cwd: root });
  const { installed, strength, folder } = found;
  const toInstall = (status: Diagnosis["status"], evidence: string): Diagnosis => ({
    status,
    evidence,
    remedy: {
      description: "Install them. Hooks that are there keep running.",
      command: "proofmark hooks install",
      safety: "local-write",
    },
    repair: () => installHooks({ cwd: root }),
  });
  const problems = describeHookProblems(found);
  if (problems) return toInstall("fail", problems);
  if (!installed)
    return toInstall("warn", "The git hooks are not installed, so commits and pushes go unchecked.");
  const failure = await failureToStart(folder, root);
  if (failure) return toInstall("fail", failure);
  if (strength !== "off") return passed(`Active in ${folder}, and set to ${strength}.`);
  return {
    status: "warn",
    evidence: "The git hooks are installed, but switched off.",
    remedy: {
      description: "Switch them on.",
      command: "proofmark hooks install --strength block",
      safety: "local-write",
    },
  };
};

async function failureToStart(folder: string, root: string): Promise<string | undefined> {
  const { node = "", program = "" } = readOurScript(findScriptPath(folder, "pre-commit")) ?? {};
  const result = await run([fs.existsSync(node) ? node : "node", program, "--version"], {
    cwd: root,
    timeoutMs: 30_000,
  });
  return result.code === 0 ? undefined : `The hooks start ${program}, which ${describeEnd(result)}.`;
}
