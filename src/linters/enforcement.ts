// Editors read the settings of type checkers too, so those alone do not show that a project holds its code to them.
import { matcher } from "../core/globs.ts";
import type { Tree } from "../platform/git/tree.ts";
import type { Linter, LintJob } from "./linter.ts";
import { SCRIPT_FILES } from "./scripts.ts";

const MAY_RUN_TOOLS = [
  ...SCRIPT_FILES,
  "{*.sh,*.mk,noxfile.py,tasks.py,tox.toml,pyproject.toml,project.json,lefthook.yml}",
  "{.travis.yml,azure-pipelines.yml,Jenkinsfile}",
  "{.husky,.circleci,.github/actions,scripts}/**",
];

/** Whether nothing in any of the trees runs the checker. Both sides count, so a change cannot excuse itself. */
export async function isNeverRun({ calledAs, everywhere }: Linter, trees: readonly Tree[]): Promise<boolean> {
  if (!calledAs || everywhere) return false;
  const call = new RegExp(String.raw`(?<![\w.])(?:${calledAs.source})\b`);
  const mayRunTools = matcher(MAY_RUN_TOOLS);
  for (const tree of trees) {
    const scripts = await tree.readAll([...(await tree.paths())].filter((file) => mayRunTools(file)));
    if ([...scripts.values()].some((script) => call.test(script))) return false;
  }
  return true;
}

/** The jobs that can be told to serve only editors, without running them. */
export async function findEditorsJobs(
  linter: Linter,
  jobs: readonly LintJob[],
  trees: readonly Tree[],
): Promise<LintJob[]> {
  const found: LintJob[] = [];
  for (const job of jobs) {
    const answers = await Promise.all(trees.map((tree) => linter.servesEditors?.(job, tree)));
    if (answers.every(Boolean)) found.push(job);
  }
  return found.length > 0 && (await isNeverRun(linter, trees)) ? found : [];
}
