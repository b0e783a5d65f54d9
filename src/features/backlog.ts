import path from "node:path";
import * as z from "zod/mini";
import { UsageError } from "../core/errors.ts";
import { cyclesIn } from "./cycles.ts";
import { isInside, readJson, repoPath } from "./files.ts";
import type { Backlog, BacklogItem } from "./formats.ts";
import type { Feature } from "./locate.ts";

const words = z.custom((value) => typeof value === "string" && value.trim() !== "", "text that is not empty");
const ITEM = z.object({
  id: z.custom(
    (value) => typeof value === "string" && /^\w+([.-]\w+)*$/.test(value),
    'text such as "001", of letters, digits, dots and hyphens',
  ),
  type: z.enum(["bug", "bugfix", "refactor", "feature", "chore", "test"]),
  priority: z.custom((value) => [1, 2, 3, 4].some((level) => level === value), "a number: 1, 2, 3 or 4"),
  title: words,
  description: z.string(),
  acceptanceCriteria: z.array(words),
  status: z.enum(["pending", "in_progress", "done", "blocked"]),
  blockedReason: z.nullish(z.string()),
  needsHuman: z.nullish(z.boolean()),
  dependsOn: z.nullish(z.array(z.string())),
  specReferences: z.nullish(z.array(z.string())),
  notes: z.nullish(z.string()),
});
export const BACKLOG = z.object({
  schemaVersion: z.nullish(
    z.custom((value) => `${value}` === "1", '"1", the only version that this Proofmark reads'),
  ),
  items: z.array(ITEM),
});

/** Beside the specs, or in a folder of the feature's name under `backlogDir`. */
export function backlogFileOf({ project, name, epic, dir }: Feature): string {
  const { backlogDir } = project.settings;
  const folder = backlogDir === null ? dir : path.resolve(project.root, backlogDir, epic ?? "", name);
  const file = path.join(folder, "backlog.json");
  if (isInside(project.root, file)) return file;
  throw new UsageError(`${repoPath(project, file)} leads outside the repository.`, "Make it a real file.");
}

/** Undefined if there is none yet. A misshapen one is a UsageError; for its dependencies, see `backlogProblems`. */
export function readBacklog(feature: Feature): Backlog | undefined {
  return readJson<Backlog>(feature.project, backlogFileOf(feature), BACKLOG);
}

/** Each repeated id, dangling dependency and cycle, as a sentence without its full stop. */
export function backlogProblems({ items }: Backlog): string[] {
  const ids = items.map(({ id }) => id);
  const repeated = new Set(ids.filter((id, index) => ids.indexOf(id) !== index));
  const needs = new Map(items.map(({ id, dependsOn }) => [id, dependsOn ?? []]));
  const dangling = items.flatMap(({ id, dependsOn }) =>
    (dependsOn ?? [])
      .filter((other) => !ids.includes(other))
      .map((other) => `item ${id} depends on ${other}, which is not in the backlog`),
  );
  return [
    ...Array.from(repeated, (id) => `more than one item has the id ${id}`),
    ...dangling,
    ...cyclesIn(needs).map((cycle) => `the dependencies form a cycle: ${cycle.join(" → ")}`),
  ];
}

/** Whether its work is in a commit. It is not done while a person has yet to confirm a criterion. */
export function isCommitted({ status, needsHuman, completedAt }: BacklogItem): boolean {
  return status === "done" || (status === "in_progress" && Boolean(needsHuman && completedAt));
}

export function isOpen(item: BacklogItem): boolean {
  return item.status !== "blocked" && !isCommitted(item);
}

/** The most urgent open item whose dependencies are committed. Among equals, the first in the file. */
export function nextItem({ items }: Backlog): BacklogItem | undefined {
  const done = new Set(items.filter(isCommitted).map(({ id }) => id));
  return items
    .filter((item) => isOpen(item) && !item.needsHuman && (item.dependsOn ?? []).every((id) => done.has(id)))
    .sort((a, b) => a.priority - b.priority)[0];
}
