import type { Config } from "../../config/config.ts";
import type { Change, ChangedFile } from "../../core/change.ts";
import type { LeftOut } from "../../core/gates.ts";
import { matcher } from "../../core/globs.ts";
import type { Mutant } from "../../core/mutation/mutant.ts";
import { rewrittenLines } from "../../languages/code-lines.ts";
import { mutantsOf } from "../../languages/mutants/index.ts";
import { parse } from "../../languages/parse.ts";
import { isBenchmarkOrExample } from "../../languages/roles.ts";
import { filesFor } from "../scan.ts";
import { isForAnotherSystem } from "./other-systems.ts";

export const NOTHING_TO_BREAK = "No changed line has anything to break.";

export interface MutationTargets {
  mutants: Mutant[];
  /** The head's text of each file that has mutants. */
  texts: Map<string, string>;
  leftOut: LeftOut[];
  gaps: string[];
}

/** The changed source files that are part of the product, or that the configuration asks for. */
export function mutableFiles(
  change: Change,
  { include, exclude }: Config["mutation"],
): ReturnType<typeof filesFor> {
  const [isIncluded, isExcluded] = [matcher(include), matcher(exclude)];
  const whyLeftOut = ({ path }: ChangedFile): string | undefined => {
    if (isExcluded(path) || (include.length > 0 && !isIncluded(path))) return "excluded in the configuration";
    return include.length === 0 && isBenchmarkOrExample(path) ? "a benchmark or an example" : undefined;
  };
  const { files, leftOut, gaps } = filesFor(change, { roles: ["source"], codeOnly: true });
  const unwanted = files.flatMap((file) => {
    const reason = whyLeftOut(file);
    return reason ? { file: file.path, reason } : [];
  });
  return { files: files.filter((file) => !whyLeftOut(file)), leftOut: [...leftOut, ...unwanted], gaps };
}

/** The mutants of the source lines that a change wrote. */
export function targetsOf(change: Change, settings: Config["mutation"]): MutationTargets {
  const { files, leftOut, gaps } = mutableFiles(change, settings);
  const found: Omit<Mutant, "id">[][] = [];
  const texts = new Map<string, string>();
  for (const file of files) {
    const parsed = file.after && parse(file.after);
    if (!parsed) continue;
    const all = mutantsOf(parsed, file.path, rewrittenLines(file));
    const mutants = all.filter(({ start, end }) => !isForAnotherSystem(parsed.root, start, end));
    if (mutants.length < all.length)
      leftOut.push({ file: file.path, reason: "its branches for another operating system" });
    if (mutants.length > 0) texts.set(file.path, parsed.text);
    found.push(mutants);
  }
  const mutants = found.flat().map((mutant, index) => ({ ...mutant, id: index + 1 }));
  return { mutants, texts, leftOut, gaps };
}
