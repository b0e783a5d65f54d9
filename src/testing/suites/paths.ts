import fs from "node:fs";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { NAME_SEPARATOR } from "../../projects/shell-words.ts";
import type { ReportedTest, Runner } from "../runners/runner.ts";
import { SourceFiles } from "../runners/source-files.ts";

/** Gives each test its file, from the repository's root. One that cannot be found is told apart by its owner. */
export function locateTests(
  tests: readonly ReportedTest[],
  runner: Runner,
  cwd: string,
  root: string,
): ReportedTest[] {
  const sources = new SourceFiles();
  return tests.map(({ owner, ...test }) => {
    const { file, line } = test.file ? test : (runner.locate?.({ ...test, owner }, cwd, sources) ?? test);
    if (file) return { ...test, file: fromRoot(file, cwd, root), line };
    return { ...test, name: [owner, test.name].filter(Boolean).join(NAME_SEPARATOR) };
  });
}

/** A path from a runner's report, as the repository knows it. A relative one may be from any folder above `cwd`. */
function fromRoot(file: string, cwd: string, root: string): string {
  const plain = file.startsWith("file://") ? fileURLToPath(file) : file;
  const absolute = path.resolve(cwd, plain);
  const mayBeHigher = !path.isAbsolute(plain) && cwd.startsWith(`${root}/`) && !fs.existsSync(absolute);
  return mayBeHigher ? fromRoot(plain, path.dirname(cwd), root) : path.relative(root, absolute);
}

/** Makes the workspace's paths in a text read as paths from the repository's root. */
export function withoutRoot(text: string, root: string): string {
  return text
    .replaceAll(`${pathToFileURL(root).href}/`, "")
    .replaceAll(`${root}/`, "")
    .replaceAll(root, ".");
}
