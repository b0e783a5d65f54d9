// What a loop needs to go on after it is killed. It lives in the git directory, out of the builder's way.
import path from "node:path";
import type { TreeId } from "../../core/change.ts";
import type { Repository } from "../../platform/git/repository.ts";
import { StateFile } from "../../platform/state-file.ts";
import type { ReviewHistory } from "../../state/review-history.ts";

/** The item in hand, which is built on `commit`. */
export interface ItemInProgress {
  /** As `itemKey` gives it. */
  key: string;
  id: string;
  branch?: string;
  commit: string;
  base: TreeId;
  /** The working tree before the builder touched it. */
  start: TreeId;
  step: { kind: "build" } | { kind: "judge" } | { kind: "block"; reason: string; ref?: string };
  /** Why the builder was sent back to it. */
  setback?: string;
  /** A digest of each state in which the agent handed it in, and was sent back. */
  handIns?: string[];
  /** The files that its builders were seen to write. Where this is absent, every changed file is the item's. */
  files?: string[];
  /** The loop's records as they must stay, in base64, or null for no file. Absent while a person may edit them. */
  records?: Record<string, string | null>;
  /** What the reviewer knew of the branch before this item. */
  review: ReviewHistory;
}

export interface LoopJournal {
  /** What the last loop left unfinished. */
  unfinished: ItemInProgress | undefined;
  save(work: ItemInProgress | undefined): Promise<void>;
}

export function openJournal(repository: Repository): LoopJournal {
  const file = new StateFile<{ version: 1; work?: ItemInProgress }>(
    path.join(repository.gitDir, "proofmark", "loop.json"),
    { version: 1 },
  );
  const save = async (work: ItemInProgress | undefined): Promise<void> => {
    await file.update((state) => ({ ...state, work }));
  };
  return { unfinished: file.read().work, save };
}
