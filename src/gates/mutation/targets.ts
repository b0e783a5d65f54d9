import type { Config } from "../../config/config.ts";
import { saysFix } from "../../core/behaviour/claim.ts";
import type { Change, ChangedFile } from "../../core/change.ts";
import type { LeftOut } from "../../core/gates.ts";
import { matcher } from "../../core/globs.ts";
import { applyMutant, type Mutant } from "../../core/mutation/mutant.ts";
import { rewrittenLines } from "../../languages/code-lines.ts";
import { languageOf } from "../../languages/index.ts";
import { mutantsOf, oldCodeMutantsOf } from "../../languages/mutants/index.ts";
import { plainCodeOf } from "../../languages/mutants/old-code.ts";
import { parse, parseText } from "../../languages/parse.ts";
import { isBenchmarkOrExample, roleOf } from "../../languages/roles.ts";
import { CALL_BACKENDS } from "../../testing/calls/index.ts";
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
  const found: Draft[][] = [];
  const texts = new Map<string, string>();
  for (const file of files) {
    const parsed = file.after && parse(file.after);
    if (!parsed) continue;
    const lines = rewrittenLines(file);
    const all = withOldCode(mutantsOf(parsed, file.path, lines), oldCodeMutantsOf(file, lines), file, change);
    const mutants = all.filter(({ start, end }) => !isForAnotherSystem(parsed.root, start, end));
    if (mutants.length < all.length)
      leftOut.push({ file: file.path, reason: "its branches for another operating system" });
    if (mutants.length > 0) texts.set(file.path, parsed.text);
    found.push(mutants);
  }
  const mutants = found.flat().map((mutant, index) => ({ ...mutant, id: index + 1 }));
  return { mutants, texts, leftOut, gaps };
}

type Draft = Omit<Mutant, "id">;

/** The old code goes last on its line, where it hides no other survivor if it proves equivalent. */
function withOldCode(mutants: Draft[], old: Draft[], file: ChangedFile, change: Change): Draft[] {
  const text = file.after?.text ?? "";
  const isNew = (mutant: Draft): boolean =>
    !mutants.some(
      (other) =>
        other.start < mutant.end &&
        mutant.start < other.end &&
        applyMutant(text, other) === applyMutant(text, mutant),
    );
  const added = old
    .filter(isNew)
    .map((mutant): Draft => (undoesFix(mutant, file, change) ? mutant : { ...mutant, needsWitness: true }));
  const family = languageOf(file.path, text)?.family;
  const canFindWitness = family !== undefined && family in CALL_BACKENDS;
  return [...mutants, ...added.filter(({ needsWitness }) => canFindWitness || !needsWitness)].sort(
    (one, other) => one.line - other.line,
  );
}

/** A fix may refactor other lines on its way, so only its one edit of the source is sure to change behaviour. */
function undoesFix(mutant: Draft, file: ChangedFile, { files, intent }: Change): boolean {
  const isOtherSource = (other: ChangedFile): boolean => other !== file && roleOf(other.path) === "source";
  if (!saysFix(intent) || files.some(isOtherSource)) return false;
  const old = file.before && parse(file.before);
  const restored = parseText(file.path, applyMutant(file.after?.text ?? "", mutant));
  return Boolean(old && restored && plainCodeOf(old.root) === plainCodeOf(restored.root));
}
