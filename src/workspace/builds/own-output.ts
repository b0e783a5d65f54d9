// What a package builds for itself: its own tests and a smoke command may load that, though no other package does.

import fs from "node:fs";
import path from "node:path";
import type { Change } from "../../core/change.ts";
import { listSome } from "../../core/text.ts";
import { effectsOf } from "../../languages/effects.ts";
import { roleOf } from "../../languages/roles.ts";
import { entriesOf, isInside } from "../../platform/files.ts";
import { isWithin } from "../../platform/folders.ts";
import type { PackageBuild } from "../../projects/built-packages.ts";
import { isJavaScript } from "../../projects/javascript.ts";
import { escapePattern } from "../../projects/shell-words.ts";
import type { Workspace } from "../workspace.ts";

const CANNOT_START = /^.*\b(cannot find|not found|no such file)\b.*$/gim;

/** The parts of a package's output that hold code, and that were brought from the user's disk. */
export function includedOutput({ outputs }: PackageBuild, workspace: Workspace): string[] {
  const shared = workspace.included().flatMap((included) =>
    outputs.flatMap((output) => {
      if (isInside(output, included)) return included;
      return isInside(included, output) ? output : [];
    }),
  );
  const found = [...new Set(shared)].filter((file) => holdsCode(path.join(workspace.root, file)));
  return found.filter((file) => !found.some((other) => other !== file && isInside(other, file)));
}

/** Whether the copy holds code that the package built, wherever that came from. */
export function hasOutput({ outputs }: PackageBuild, { root }: Workspace): boolean {
  return outputs.some((output) => holdsCode(path.join(root, output)));
}

/** Whether a command said that it lacks a package's output, by a path from the root or, for a bare one, the package. */
export function isReportedMissing(printed: string, { dir, outputs }: PackageBuild): boolean {
  const misses = printed.match(CANNOT_START)?.join("\n") ?? "";
  const mentions = (lead: string, file: string): boolean =>
    new RegExp(`${lead}${escapePattern(file)}[/'":]`).test(misses);
  return outputs.some(
    (file) => mentions(`[\\s'"/]`, file) || mentions(`[\\s'"](\\.+/)*`, path.posix.relative(dir, file)),
  );
}

/** A gap for each changed package whose included output cannot be made again. */
export function findStaleBuilds(
  builds: readonly PackageBuild[],
  { files }: Change,
  workspace: Workspace,
): string[] {
  const sources = files.filter(
    (file) => isJavaScript(file.path) && roleOf(file.path) === "source" && effectsOf(file).includes("code"),
  );
  return builds.flatMap((build) => {
    const isOutdated = !build.by && sources.some((file) => isWithin(build.dir, file.path));
    const old = isOutdated ? includedOutput(build, workspace) : [];
    if (old.length === 0) return [];
    return (
      `${listSome(old)} came from your checkout as it was last built, so old code may have run in place of the change. ` +
      `Give ${path.posix.join(build.dir, "package.json")} a "build" script.`
    );
  });
}

function holdsCode(file: string): boolean {
  if (/\.[cm]?js$/.test(file)) return fs.existsSync(file);
  return entriesOf(file).some((entry) => !entry.isSymbolicLink() && holdsCode(path.join(file, entry.name)));
}
