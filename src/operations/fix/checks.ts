// The commands that a coding client may run as a builder, to check its own work.
import { loadConfigForChange } from "../../config/of-change.ts";
import type { TreeId } from "../../core/change.ts";
import { bullets, section } from "../../core/markdown.ts";
import type { Repository } from "../../platform/git/repository.ts";
import { snapshotWorkingTree } from "../../platform/git/snapshot.ts";
import { Tree } from "../../platform/git/tree.ts";
import { findSuites } from "../../testing/suites/find.ts";

export interface BuilderCheck {
  command: string;
  /** From the repository's root, which is ".". */
  dir: string;
}

const PROOFMARK: BuilderCheck = { command: "proofmark run --skip review", dir: "." };

/**
 * Clients match each part of a compound command alone, and a part such as `rm -r build` must not be
 * allowed.
 */
const COMPOUND = /[;&|<>()`$\n]/;

/** The project's test commands, any `others`, and Proofmark without a model. */
export async function findChecks(
  repository: Repository,
  base: TreeId,
  others: readonly string[] = [],
): Promise<BuilderCheck[]> {
  const { test } = await loadConfigForChange(repository, { base });
  const suites = await findSuites(new Tree(repository, await snapshotWorkingTree(repository)), test);
  const checks = [
    ...suites.flatMap(({ script, dir }) => spellingsOf(script).map((command) => ({ command, dir }))),
    ...others.map((command) => ({ command, dir: "." })),
  ];
  return [...checks.filter(({ command }) => command.trim() && !COMPOUND.test(command)), PROOFMARK];
}

/** `npm run test` is more often typed as `npm test`. */
function spellingsOf(script: string): string[] {
  return [...new Set([script, script.replace(/^(npm|pnpm|yarn) run test$/, "$1 test")])];
}

export function describeChecks(checks: readonly BuilderCheck[]): string {
  const lines = checks.map(({ command, dir }) => `\`${command}\`${dir === "." ? "" : ` in ${dir}`}`);
  return section(
    "Checking your work",
    "You may run these, with further arguments. Any other command may be refused.",
    bullets([...new Set(lines)]),
  );
}
