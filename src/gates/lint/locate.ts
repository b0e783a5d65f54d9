import path from "node:path";
import { fileURLToPath } from "node:url";
import type { LintDiagnostic, LintJob } from "../../linters/linter.ts";
import { skippedFile } from "../../linters/output.ts";
import { isWithin } from "../../platform/folders.ts";
import { withoutRoot } from "../../testing/suites/paths.ts";

/** Tools that read compiled classes know a source only by its package and name. */
const FROM_SOURCE_ROOT = /^\w.*\.(java|kt)$/;

/** A diagnostic at a file of the tree, with no trace of where the copy was. */
export interface LocatedDiagnostic extends LintDiagnostic {
  file: string;
  line: number;
}

export interface LintPathContext {
  /** The copy's root, then the repository's: a tool that follows a link may name a file by either. */
  roots: readonly string[];
  paths: ReadonlySet<string>;
  job: LintJob;
}

/** Finds a diagnostic's file in the tree. If there is none, it is reported on the tool's configuration, with the path in the message. */
export function locate(said: LintDiagnostic, pathContext: LintPathContext): LocatedDiagnostic {
  const diagnostic = said.detail ? { ...said, detail: withoutRoots(said.detail, pathContext.roots) } : said;
  const message = withoutRoots(diagnostic.message, pathContext.roots);
  const file = diagnostic.file && treePathOf(diagnostic.file, pathContext);
  if (file) return { ...diagnostic, file, line: diagnostic.line || 0, message };
  const { config, folder, files } = pathContext.job;
  const place =
    diagnostic.file &&
    withoutRoots([diagnostic.file, diagnostic.line].filter(Boolean).join(":"), pathContext.roots);
  return {
    ...diagnostic,
    file: config ?? path.posix.join(folder, files[0] ?? ""),
    line: 0,
    column: undefined,
    message: place ? `${place}: ${message}` : message,
  };
}

/** The files of a job that are not among those that the tool says it took. */
export function skippedFiles(
  printed: readonly string[],
  pathContext: LintPathContext,
  reason?: string,
): LocatedDiagnostic[] {
  const taken = new Set(printed.map((file) => treePathOf(file, pathContext)));
  return pathContext.job.files
    .map((file) => locate(skippedFile(file, reason), pathContext))
    .filter(({ file }) => !taken.has(file));
}

export function withoutRoots(text: string, roots: readonly string[]): string {
  return roots.reduce(withoutRoot, text);
}

function treePathOf(printed: string, { roots, paths, job }: LintPathContext): string | undefined {
  const file = printed.startsWith("file:///") ? fileURLToPath(printed) : printed;
  // Some tools print paths from the top of their project, wherever they are run.
  const exact = [job.folder, "."]
    .flatMap((folder) => roots.map((root) => path.relative(root, path.resolve(root, folder, file))))
    .find((candidate) => paths.has(candidate));
  if (exact || !FROM_SOURCE_ROOT.test(file)) return exact;
  const endings = [...paths].filter((known) => isWithin(job.folder, known) && known.endsWith(`/${file}`));
  return endings.length === 1 ? endings[0] : undefined;
}
