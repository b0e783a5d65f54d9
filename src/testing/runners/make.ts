import path from "node:path";
import { roleOf } from "../../languages/roles.ts";
import type { Tree } from "../../platform/git/tree.ts";
import { findFilesNamed, outermost } from "./projects.ts";
import type { DetectedSuite } from "./runner.ts";

/** Makefiles with a target for tests. Make has no report: its output is read as TAP, or its exit code decides. */
export async function detectMake(tree: Tree): Promise<DetectedSuite[]> {
  const makefiles = await tree.readAll(await findFilesNamed(tree, ["GNUmakefile", "makefile", "Makefile"]));
  // Where there are no tests, `check` means a linter.
  const hasTests = makefiles.size > 0 && [...(await tree.paths())].some((file) => roleOf(file) === "test");
  const targets = hasTests ? ["test", "check"] : ["test"];
  const scripts = new Map<string, string>();
  for (const [file, text] of makefiles) {
    const target = targets.find((name) =>
      new RegExp(`^([\\w-]+ +)*${name}( +[\\w-]+)* *:(?!:?=)`, "m").test(text),
    );
    if (target) scripts.set(path.posix.dirname(file), `make ${target}`);
  }
  const dirs = outermost([...scripts.keys()].map((dir) => `${dir}/Makefile`));
  return [...scripts].filter(([dir]) => dirs.includes(dir)).map(([dir, script]) => ({ dir, script }));
}
