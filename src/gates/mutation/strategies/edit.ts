import { applyMutant, type Mutant } from "../../../core/mutation/mutant.ts";
import type { FileEdits } from "../../../testing/session.ts";
import type { MutationStrategy } from "../strategy.ts";

/** Writes each mutant into its file and starts the test command, so it works with any suite. */
export const editStrategy: MutationStrategy = {
  supports: () => true,

  async prepare({ texts, testFiles }, session) {
    const editsFor = (mutant: Mutant): FileEdits =>
      new Map([[mutant.file, applyMutant(texts.get(mutant.file) ?? "", mutant)]]);
    let wasCutShort = false;
    return {
      async run({ mutant, edits = new Map(), files = testFiles, afresh }, timeoutMs) {
        if (afresh || wasCutShort) await session.reset();
        await session.edit(mutant ? editsFor(mutant) : edits);
        const run = await session.run({ select: { files, bail: true }, timeoutMs });
        wasCutShort = run.end !== "exited";
        return run;
      },
    };
  },
};
