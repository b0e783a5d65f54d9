import { type ChangedFile, changedLineCount, type FileVersion } from "../../core/change.ts";
import type { LeftOut } from "../../core/gates.ts";
import { instructionFilesAmong } from "../../languages/instruction-files.ts";
import { type FileRole, roleOf } from "../../languages/roles.ts";
import { BATCH_LIMITS } from "../../models/listing.ts";

const UNREVIEWED: Partial<Record<FileRole | FileVersion["kind"], string>> = {
  binary: "binary file",
  symlink: "symbolic link",
  submodule: "submodule",
  lock: "lock file",
  vendored: "vendored file",
  minified: "minified file",
  generated: "generated file",
  fixture: "test fixture",
  docs: "documentation",
};

/** Sorts the changed files into those that a reviewer reads and those that are listed instead. */
export function reviewScopeOf(
  changed: readonly ChangedFile[],
  proseGlobs: readonly string[] = [],
): { files: ChangedFile[]; leftOut: LeftOut[] } {
  const files: ChangedFile[] = [];
  const leftOut: LeftOut[] = [];
  const prose = new Set(instructionFilesAmong(changed, proseGlobs));
  for (const file of changed) {
    const reason = prose.has(file) ? "instructions for agents, for the prose lane" : reasonToLeaveOut(file);
    if (reason) leftOut.push({ file: file.path, reason });
    else files.push(file);
  }
  return { files, leftOut };
}

/** Both versions must qualify, or a change could exempt a file by writing "generated" at its top. */
function reasonToLeaveOut(file: ChangedFile): string | undefined {
  const isBulky = changedLineCount([file]) > BATCH_LIMITS.changedLines;
  const reasonFor = ({ kind, path, text }: FileVersion): string | undefined => {
    if (kind !== "text") return UNREVIEWED[kind];
    const role = roleOf(path, text);
    return role === "data" && isBulky ? "bulk data" : UNREVIEWED[role];
  };
  const reasons = [file.after, file.before].filter((version) => version !== undefined).map(reasonFor);
  return reasons.every(Boolean) ? reasons[0] : undefined;
}
