import { digest } from "../../core/hash.ts";
import { readBytesIfFile, realPath } from "../../platform/disk.ts";
import { openCache } from "../../platform/store.ts";
import type { GuardContext } from "./host.ts";
import type { WorktreeLocation } from "./worktree.ts";

interface Turn {
  /** The tree of HEAD when the turn began. */
  base: string;
  /** The working tree when the turn began, or when the agent last tried to end it. */
  tree: string;
  /** How often the agent has been sent back to work in this turn. */
  holds: number;
}

/** What one conversation of an agent has seen. Losing it costs a second read or a second run. */
interface AgentSessionStore {
  recordFile(file: string): Promise<void>;
  checkFile(file: string): Promise<"none" | "stale" | "current">;
  readTurn(): Promise<Turn | undefined>;
  recordTurn(turn: Turn): Promise<void>;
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
    readTurn: () => store.get<Turn>(keyOf("turn")),
    recordTurn: (turn) => store.set(keyOf("turn"), turn),
  };
}
