// Each run that may start the project's programs keeps a file here while it lasts, so that other processes can see it.
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { tryParseJson } from "../core/json.ts";
import { statOf, textOf, tryRead } from "../platform/files.ts";
import type { Repository } from "../platform/git/repository.ts";
import { HOST, isRunning } from "../platform/lock.ts";
import { copiesOf, listState, writablePathOf } from "../platform/state-paths.ts";

const HEARTBEAT_MS = 2000;
/** A process id may be reused, and a suspended process still has its own. Neither keeps its file fresh. */
const STALE_MS = 30_000;

export interface RunState {
  /** Equal for two runs when the later can use the results of the earlier. */
  subject: string;
  /** Nobody waits for it. */
  isBackground: boolean;
  /** False while it waits for another run. */
  isActive: boolean;
}

export interface RunInProgress extends RunState {
  /** Sorts by when the run was asked for. */
  id: string;
}

export interface RunEntry extends Disposable {
  readonly id: string;
  update(state: RunState): void;
}

function folderOf({ stateDir }: Repository): string {
  return path.join(stateDir, "running");
}

/** An entry that cannot be written only lets another run repeat the work, so this never throws. */
export function enterRun(repository: Repository): RunEntry {
  const id = [Date.now(), HOST, process.pid, randomUUID()].join(".");
  const file = tryRead(() => writablePathOf(path.join(folderOf(repository), id)));
  let written = "";
  const write = (): void => {
    if (!file) return;
    tryRead(() => fs.writeFileSync(`${file}.draft`, written));
    tryRead(() => fs.renameSync(`${file}.draft`, file));
  };
  const heartbeat = setInterval(write, HEARTBEAT_MS).unref();
  return {
    id,
    update(state) {
      const text = JSON.stringify(state);
      if (text === written) return;
      written = text;
      write();
    },
    [Symbol.dispose]() {
      clearInterval(heartbeat);
      if (file) tryRead(() => fs.rmSync(file));
    },
  };
}

/** The runs of every worktree. The files of dead ones are removed on the way. */
export function listRunsInProgress(repository: Repository): RunInProgress[] {
  const folder = folderOf(repository);
  const ids = listState(folder).filter((name) => !name.endsWith(".draft"));
  return ids.flatMap((id) =>
    copiesOf(path.join(folder, id)).flatMap((file) => {
      const [, host, pid] = id.split(".");
      const age = Date.now() - (statOf(file)?.mtimeMs ?? Date.now());
      if (age > STALE_MS) tryRead(() => fs.rmSync(file));
      const state = tryParseJson(textOf(file) ?? "") as RunState | undefined;
      const isAlive = age <= STALE_MS && (host !== HOST || isRunning(Number(pid)));
      return state && isAlive ? { ...state, id } : [];
    }),
  );
}
