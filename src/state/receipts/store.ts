import fs from "node:fs";
import path from "node:path";
import type { TreeId } from "../../core/change.ts";
import { digest } from "../../core/hash.ts";
import { writeAtomically } from "../../platform/atomic.ts";
import { textOf } from "../../platform/files.ts";
import type { Repository } from "../../platform/git/repository.ts";
import { findState, listState, removeState, writablePathOf } from "../../platform/state-paths.ts";
import { parseReceipt, type Receipt, type TreeRange } from "./receipt.ts";

/** Receipts as small files, a folder for each tree, so that a hook finds one without opening a database. */
export class ReceiptStore {
  readonly #folder: string;

  /** Those earned in this clone are kept apart from those fetched as notes. */
  constructor({ stateDir }: Pick<Repository, "stateDir">, origin: "earned" | "fetched") {
    this.#folder = path.join(stateDir, "receipts", origin);
  }

  /** The receipts whose code is `tree`, from any base. */
  endingAt(tree: TreeId): Receipt[] {
    const folder = path.join(this.#folder, tree);
    return listState(folder)
      .filter((name) => name.endsWith(".json"))
      .flatMap((name) => findState(path.join(folder, name)) ?? [])
      .flatMap((file) => read(file) ?? []);
  }

  async put(receipt: Receipt): Promise<void> {
    await writeAtomically(writablePathOf(this.#fileOf(receipt)), `${JSON.stringify(receipt)}\n`);
    removeState(this.#denialFile(receipt.predicate.code.tree));
  }

  /** Removes what an earlier run of the same kind on the same code earned. */
  withdraw(receipt: Receipt): void {
    removeState(this.#fileOf(receipt));
  }

  /** Removes what any earlier run on this change earned, and notes why for whoever asks for a receipt. */
  async deny({ base, tree }: TreeRange, reason: string): Promise<void> {
    for (const receipt of this.endingAt(tree)) {
      if (receipt.predicate.code.base === base) this.withdraw(receipt);
    }
    await writeAtomically(writablePathOf(this.#denialFile(tree)), reason);
  }

  /** Why the last run on a tree was denied a receipt, if it was. */
  denialOf(tree: TreeId): string | undefined {
    const file = findState(this.#denialFile(tree));
    return file && textOf(file);
  }

  #denialFile(tree: TreeId): string {
    return path.join(this.#folder, tree, "denied.txt");
  }

  #fileOf({ predicate: { code, profile, route } }: Receipt): string {
    return path.join(this.#folder, code.tree, `${digest(code.base, profile, route).slice(0, 16)}.json`);
  }
}

function read(file: string): Receipt | undefined {
  try {
    return parseReceipt(fs.readFileSync(file, "utf8"), file);
  } catch (error) {
    // Another run may have withdrawn it since the folder was listed.
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}
