import path from "node:path";
import type { Linter, LintInvocation, LintJob } from "../../linters/linter.ts";
import { findPinnedRelease } from "../../linters/pins.ts";
import { which } from "../../platform/process/which.ts";
import { InstallError, type Workspace } from "../../workspace/workspace.ts";
import type { GateContext } from "../gate.ts";

interface LintProgram extends Pick<LintInvocation, "program" | "addOnFolder"> {
  /** Set if it is a pinned release that Proofmark installed: "the version 0.6.9 that tox.ini pins". */
  pin?: string;
}

/** `why` says, in a sentence, what kept a pinned release from taking its place. */
export interface MissingProgram {
  why?: string;
}

/** The user's own program, or else the release that the base pins. A change cannot choose what gets installed. */
export async function findProgram(
  linter: Linter,
  job: LintJob,
  workspace: Workspace,
  { base, workspaces }: GateContext,
): Promise<LintProgram | MissingProgram> {
  const candidates = linter.programs?.(job) ?? [linter.program];
  const own = candidates.map((name) => workspace.which(name, job.folder)).find(Boolean);
  if (own) return { program: own };

  const release = await findPinnedRelease(linter, job, base);
  if (!release) return {};
  const pin = `the version ${release.version} that ${release.file} pins`;
  try {
    const installed = await workspaces.installTool(release);
    if (!installed) return { why: `With workspace.install on, Proofmark would install ${pin}.` };
    const program = which(path.basename(linter.program), installed.programs);
    if (!program) return { why: `There is no such program in ${pin}.` };
    return { program, addOnFolder: release.addOns.length > 0 ? installed.packages : undefined, pin };
  } catch (error) {
    if (!(error instanceof InstallError)) throw error;
    return { why: `Proofmark could not install ${pin}: ${error.message}` };
  }
}
