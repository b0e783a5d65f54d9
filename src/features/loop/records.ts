// The backlog, the state, the evidence and the progress file are the loop's to write.
// Whatever a builder does to them is undone.

import path from "node:path";
import { newLogPath } from "../../operations/fix/builder.ts";
import { restoreFiles } from "../../operations/fix/rules.ts";
import { readBytesIfFile } from "../../platform/disk.ts";
import { BACKLOG, backlogFileOf } from "../backlog.ts";
import { evidenceFileOf } from "../evidence/record.ts";
import { repoPath, updateJson } from "../files.ts";
import type { Backlog, BacklogItem } from "../formats.ts";
import type { Feature } from "../locate.ts";
import { stateFileOf } from "../state.ts";
import { progressFileOf } from "./handover.ts";
import type { ItemInProgress } from "./journal.ts";

export function recordPaths(feature: Feature): string[] {
  const files = [backlogFileOf, stateFileOf, evidenceFileOf, progressFileOf];
  return files.map((fileOf) => repoPath(feature.project, fileOf(feature)));
}

export function readRecords(feature: Feature): Record<string, string | null> {
  const read = (file: string): string | null =>
    readBytesIfFile(path.join(feature.project.root, file))?.toString("base64") ?? null;
  return Object.fromEntries(recordPaths(feature).map((file) => [file, read(file)]));
}

/** Returns a warning for each file that had to be put back. */
export function restoreRecords({ project }: Feature, { records = {} }: ItemInProgress): string[] {
  const aside = path.dirname(newLogPath(project.repository, "builds"));
  const saved = Object.entries(records).map(([file, content]) => ({
    file: path.join(project.root, file),
    bytes: content === null ? undefined : Buffer.from(content, "base64"),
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
