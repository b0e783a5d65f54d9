import fs from "node:fs";
import path from "node:path";
import type { TreeId } from "../../core/change.ts";
import { digest } from "../../core/hash.ts";
import { writeAtomically } from "../../platform/atomic.ts";
import type { Repository } from "../../platform/git/repository.ts";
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
    const names = fs.existsSync(folder) ? fs.readdirSync(folder) : [];
    return names
      .filter((name) => name.endsWith(".json"))
      .flatMap((name) => read(path.join(folder, name)) ?? []);
  }

  put(receipt: Receipt): Promise<void> {
    return writeAtomically(this.#fileOf(receipt), `${JSON.stringify(receipt)}\n`);
  }

  /** Removes what an earlier run of the same kind on the same code earned. */
  withdraw(receipt: Receipt): void {
    fs.rmSync(this.#fileOf(receipt), { force: true });
  }

  /** Removes what any earlier run on this change earned, whatever its profile and route. */
  withdrawAll({ base, tree }: TreeRange): void {
    for (const receipt of this.endingAt(tree)) {
      if (receipt.predicate.code.base === base) this.withdraw(receipt);
    }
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
