// A mutant that cannot be switched is applied plainly, in an overlay, and linked only into the tests that need it.
import fs from "node:fs/promises";
import path from "node:path";
import { applyMutant, type Mutant, type MutantResult } from "../../../../../core/mutation/mutant.ts";
import type { MutantBatch } from "../../../strategy.ts";
import type { BuildResult, GoTool, TestBinary } from "./go-tool.ts";

export class SeparateBuilds {
  readonly #batch: MutantBatch;
  readonly #go: GoTool;
  readonly #folder: string;
  /** For each mutant under trial, what builds a package's tests with it. */
  readonly #builders = new Map<number, (dir: string) => Promise<BuildResult>>();

  constructor(batch: MutantBatch, go: GoTool, folder: string) {
    this.#batch = batch;
    this.#go = go;
    this.#folder = folder;
  }

  /** Calls `decide` if the mutant compiles, and removes its binaries afterwards. */
  async with(
    mutant: Mutant,
    decide: () => Promise<MutantResult | undefined>,
  ): Promise<MutantResult | undefined> {
    const { workspace, texts } = this.#batch;
    const file = path.join(workspace.root, mutant.file);
    const folder = await fs.mkdtemp(path.join(this.#folder, "mutant-"));
    const [mutated, overlay] = [path.join(folder, "mutated.go"), path.join(folder, "overlay.json")];
    await fs.writeFile(mutated, applyMutant(texts.get(mutant.file) ?? "", mutant));
    await fs.writeFile(overlay, JSON.stringify({ Replace: { [file]: mutated } }));

    const builds = new Map<string, Promise<BuildResult>>();
    const build = (dir: string): Promise<BuildResult> => {
      const result = builds.get(dir) ?? this.#go.build(folder, [`-overlay=${overlay}`], [dir]);
      builds.set(dir, result);
      return result;
    };
    this.#builders.set(mutant.id, build);
    try {
      const { ending } = await build(path.dirname(file));
      if (ending.code === 0) return await decide();
      return ending.stdout.includes("[build failed]") ? { kind: "invalid" } : undefined;
    } finally {
      this.#builders.delete(mutant.id);
      await fs.rm(folder, { recursive: true, force: true });
    }
  }

  binaryWith(mutant: number, dir: string): Promise<TestBinary | undefined> | undefined {
    const build = this.#builders.get(mutant);
    return build?.(dir).then(({ binaries }) => binaries[0]);
  }
}
