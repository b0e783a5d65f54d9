import { digest } from "../../core/hash.ts";
import { bytesAt, realPath } from "../../platform/disk.ts";
import { openCache } from "../../platform/store.ts";
import type { Scene } from "./host.ts";
import type { Worktree } from "./worktree.ts";

/** What one conversation of an agent has seen. Losing it costs a second read or a second reminder. */
interface Memory {
  noteFile(file: string): Promise<void>;
  knowledgeOf(file: string): Promise<"none" | "stale" | "current">;
  /** Notes that the agent is told of these findings. False if it had been told of them all. */
  tell(ids: string[]): Promise<boolean>;
}

export function memoryOf({ stateDir, root }: Worktree, { host, session }: Scene): Memory {
  const store = openCache({ stateDir });
  const keyOf = (subject: string): string[] => ["agent", host.name, session, root, subject];
  const contentOf = (file: string): string => digest(bytesAt(file)?.toString("latin1") ?? "");
  return {
    noteFile: (file) => store.set(keyOf(realPath(file)), contentOf(file)),
    async knowledgeOf(file) {
      const seen = await store.get<string>(keyOf(realPath(file)));
      if (seen === undefined) return "none";
      return seen === contentOf(file) ? "current" : "stale";
    },
    async tell(ids) {
      const told = (await store.get<string[]>(keyOf("findings"))) ?? [];
      await store.set(keyOf("findings"), ids);
      return ids.some((id) => !told.includes(id));
    },
  };
}
