// The Markdown reports in docs/reviews. Their names match BOOKKEEPING, so no receipt depends on them.
import fs from "node:fs/promises";
import path from "node:path";
import { messageOf, UsageError } from "../../core/errors.ts";
import type { Verdict } from "../../core/verdict.ts";
import { Repository } from "../../platform/git/repository.ts";
import { emptyTree } from "../../platform/git/snapshot.ts";
import { findingIdsIn } from "../../reports/markdown/findings.ts";
import { renderMarkdown } from "../../reports/markdown.ts";

const FOLDER = "docs/reviews";
const NAME = /^\d{4}-\d\d-\d\d_\d{4}(-\d+)?_(diff|full)\.md$/;

/** Returns the new file's path from the root. A second report within one minute is numbered. */
export async function saveReport(repository: Repository, verdict: Verdict): Promise<string> {
  const kind = verdict.change.base === (await emptyTree(repository)) ? "full" : "diff";
  const stamp = stampOf(new Date());
  const report = renderMarkdown(verdict);
  try {
    await fs.mkdir(path.join(repository.root, FOLDER), { recursive: true });
    for (let number = 1; ; number++) {
      const file = `${FOLDER}/${stamp}${number > 1 ? `-${number}` : ""}_${kind}.md`;
      if (await create(path.join(repository.root, file), report)) return file;
    }
  } catch (error) {
    throw new UsageError(
      `Cannot save the report: ${messageOf(error)}.`,
      `Make ${FOLDER} a folder that you can write, or use --output.`,
    );
  }
}

/** For each finding's id, the latest saved report that describes it. */
export async function findSavedReports(cwd: string): Promise<Map<string, string>> {
  const { root } = await Repository.open(cwd);
  const names = await fs.readdir(path.join(root, FOLDER)).catch(() => []);
  const order = (name: string): string => name.replace(/_(diff|full)\.md$/, "");
  const reports = new Map<string, string>();
  const oldestFirst = names
    .filter((name) => NAME.test(name))
    .sort((a, b) => order(a).localeCompare(order(b), "en", { numeric: true }));
  for (const name of oldestFirst) {
    const text = await fs.readFile(path.join(root, FOLDER, name), "utf8").catch(() => "");
    for (const id of findingIdsIn(text)) reports.set(id, `${FOLDER}/${name}`);
  }
  return reports;
}

/** "2026-03-09_1405", by the local clock. */
function stampOf(time: Date): string {
  const local = new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString();
  return local.slice(0, 16).replace("T", "_").replace(":", "");
}

async function create(file: string, content: string): Promise<boolean> {
  try {
    await fs.writeFile(file, content, { flag: "wx" });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  }
}
