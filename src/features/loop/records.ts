// The backlog and the state file are the loop's to write. Whatever a builder does to them is undone.

import fs from "node:fs";
import path from "node:path";
import { newLogPath } from "../../operations/fix/builder.ts";
import { restoreFiles } from "../../operations/fix/rules.ts";
import { BACKLOG, backlogFileOf } from "../backlog.ts";
import { repoPath, updateJson } from "../files.ts";
import type { Backlog, BacklogItem } from "../formats.ts";
import type { Feature } from "../locate.ts";
import { stateFileOf } from "../state.ts";
import type { ItemInProgress } from "./journal.ts";

export function recordPaths(feature: Feature): string[] {
  return [backlogFileOf(feature), stateFileOf(feature)].map((file) => repoPath(feature.project, file));
}

export function readRecords(feature: Feature): Record<string, string> {
  const read = (file: string): string => fs.readFileSync(path.join(feature.project.root, file), "base64");
  return Object.fromEntries(recordPaths(feature).map((file) => [file, read(file)]));
}

/** Returns a warning for each file that had to be put back. */
export function restoreRecords({ project }: Feature, { records = {} }: ItemInProgress): string[] {
  const aside = path.dirname(newLogPath(project.repository, "builds"));
  const saved = Object.entries(records).map(([file, content]) => ({
    file: path.join(project.root, file),
    bytes: Buffer.from(content, "base64"),
  }));
  return restoreFiles(saved, aside).map(
    (file) =>
      `${repoPath(project, file)} changed while an item was in hand, and was put back. The edit is in ${aside}.`,
  );
}

export async function updateItem(feature: Feature, id: string, change: Partial<BacklogItem>): Promise<void> {
  await updateJson<Backlog>(feature.project, backlogFileOf(feature), BACKLOG, (backlog) => {
    if (!backlog) throw new Error("The backlog was deleted while the loop ran.");
    return {
      ...backlog,
      items: backlog.items.map((item) => (item.id === id ? { ...item, ...change } : item)),
    };
  });
}
