import fs from "node:fs/promises";
import path from "node:path";
import type { Mutant } from "../../../../../core/mutation/mutant.ts";
import type { MutantBatch } from "../../../strategy.ts";
import { instrument } from "./instrument.ts";
import { IS_ON } from "./prelude.ts";

/** Writes the instrumented files, and returns the mutants that are in them. `trail` is as for `instrument`. */
export async function writeInstrumented(
  { lines, texts, workspace }: MutantBatch,
  trail: string,
): Promise<Mutant[]> {
  const all: Mutant[] = [];
  for (const [file, original] of texts) {
    const mutants = lines.flat().filter((mutant) => mutant.file === file);
    const { text, switched } = instrument(file, original, mutants, trail);
    if (switched.length === 0) continue;
    await fs.writeFile(
      path.join(workspace.root, file),
      `${text}${IS_ON}(${loadMarkerOf(file, switched)});\n`,
    );
    all.push(...switched);
  }
  return all;
}

/** The id of a switch that no mutant has. A file passes it as it loads, which proves that the tests use this copy. */
export function loadMarkerOf(file: string, switched: readonly Mutant[]): number {
  return -(switched.find((mutant) => mutant.file === file)?.id ?? 0);
}
