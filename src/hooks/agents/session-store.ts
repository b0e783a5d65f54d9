import { digest } from "../../core/hash.ts";
import { readBytesIfFile, realPath } from "../../platform/disk.ts";
import { openCache } from "../../platform/store.ts";
import type { GuardContext } from "./host.ts";
import type { WorktreeLocation } from "./worktree.ts";

/** What one conversation of an agent has seen. Losing it costs a second read or a second reminder. */
interface AgentSessionStore {
  recordFile(file: string): Promise<void>;
  checkFile(file: string): Promise<"none" | "stale" | "current">;
  /** Notes that the agent is told of these findings. False if it had been told of them all. */
  recordFindings(ids: string[]): Promise<boolean>;
}

export function openSessionStore(
  { stateDir, root }: WorktreeLocation,
  { host, session }: GuardContext,
): AgentSessionStore {
  const store = openCache({ stateDir });
  const keyOf = (subject: string): string[] => ["agent", host.name, session, root, subject];
  const contentOf = (file: string): string => digest(readBytesIfFile(file)?.toString("latin1") ?? "");
  return {
    recordFile: (file) => store.set(keyOf(realPath(file)), contentOf(file)),
    async checkFile(file) {
      const seen = await store.get<string>(keyOf(realPath(file)));
      if (seen === undefined) return "none";
      return seen === contentOf(file) ? "current" : "stale";
    },
    async recordFindings(ids) {
      const told = (await store.get<string[]>(keyOf("findings"))) ?? [];
      await store.set(keyOf("findings"), ids);
      return ids.some((id) => !told.includes(id));
    },
  };
}
