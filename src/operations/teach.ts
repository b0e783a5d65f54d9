// What a person can teach later reviews. Each step edits a file in the working tree, and counts once that is committed.
import { isUtf8 } from "node:buffer";
import fs from "node:fs/promises";
import path from "node:path";
import { messageOf, UsageError } from "../core/errors.ts";
import { mayBePromoted, PROMOTION } from "../core/review/advisory.ts";
import { LEARNED_FILE } from "../core/review/learned.ts";
import { count, linesOf, squeeze } from "../core/text.ts";
import { listShadowLenses } from "../gates/review/index.ts";
import { findLastRun } from "../pipeline/verdicts/last-run.ts";
import { readLastRun } from "../pipeline/verdicts/recall.ts";
import { writeAtomically } from "../platform/atomic.ts";
import { snapshotWorkingCode } from "../platform/git/code-tree.ts";
import { Repository } from "../platform/git/repository.ts";
import { Tree } from "../platform/git/tree.ts";
import { shippedPath } from "../platform/package.ts";
import { withDatabase } from "../state/ledger/database.ts";
import { readStats } from "../state/ledger/stats.ts";

/** Every review and every verifier reads the whole file. */
const LONGEST_LEARNED = 4000;
const HEADING = "# What reviews have learned about this codebase\n";
const IN_SHADOW = /((?:^|[{,])\s*["']?shadow["']?\s*:\s*)true/im;

/** Adds `fact` to the file of what reviews have learned, or else the facts that the last review offered. */
export async function learn(fact?: string): Promise<{ file: string; added: string[] }> {
  const repository = await Repository.open(".");
  const facts = (fact === undefined ? await readOfferedFacts(repository) : [fact]).map(squeeze);
  if (facts.includes("")) throw new UsageError("The fact is empty.", "Give it as a sentence, in quotes.");

  const file = path.join(repository.root, LEARNED_FILE);
  const before = (await readText(file)) || `${HEADING}\n`;
  const known = linesOf(before).map(squeeze);
  const added = facts.filter((one) => !known.includes(`- ${one}`));
  const ending = before.includes("\r\n") ? "\r\n" : "\n";
  const after =
    before + (before.endsWith("\n") ? "" : ending) + added.map((one) => `- ${one}${ending}`).join("");
  if (added.length === 0) return { file: LEARNED_FILE, added };
  if (after.length > LONGEST_LEARNED) {
    throw new UsageError(
      `${LEARNED_FILE} would be longer than ${count(LONGEST_LEARNED, "character")}, and every review reads it.`,
      "Delete the facts that matter least, then run this again.",
    );
  }
  await writeText(file, after);
  return { file: LEARNED_FILE, added };
}

async function readOfferedFacts(repository: Repository): Promise<string[]> {
  const review = findLastRun(repository) && (await readLastRun(repository)).review;
  if (review) return review.learned ?? [];
  throw new UsageError(
    "The last run had no review.",
    'Run "proofmark review" first, or give the fact yourself.',
  );
}

/** Ends a lens's trial. A built-in lens is copied into the project, where the copy replaces it. */
export async function promoteLens(name: string, { force = false } = {}): Promise<{ file: string }> {
  const repository = await Repository.open(".");
  const tree = new Tree(repository, await snapshotWorkingCode(repository));
  const lenses = await listShadowLenses(tree).catch((error: unknown) => {
    throw new UsageError(messageOf(error), "Fix that, then run this again.");
  });
  const lens = lenses.find((one) => one.name === name);
  if (!lens) {
    const names = lenses.map((one) => one.name).join(", ") || "none";
    throw new UsageError(`No shadow lens is named "${name}".`, `Those in shadow are: ${names}.`);
  }
  if (!force) await demandRecord(name, repository);

  const file = lens.path ?? `.proofmark/lenses/${name}.md`;
  const target = path.join(repository.root, file);
  if (!lens.path && (await readText(target)))
    throw new UsageError(`${file} holds another lens.`, "Rename that file, then run this again.");
  const text = await readText(lens.path ? target : shippedPath("lenses", `${name}.md`));
  if (!IN_SHADOW.test(text)) throw new UsageError(`${file} has no plain "shadow: true".`, "Edit it by hand.");
  await writeText(target, text.replace(IN_SHADOW, "$1false"));
  return { file };
}

async function demandRecord(name: string, repository: Repository): Promise<void> {
  const { shadow } = await withDatabase(repository, readStats);
  const { real = 0, mistaken = 0 } = shadow.lenses.find((lens) => lens.name === name) ?? {};
  if (mayBePromoted({ real, mistaken })) return;
  throw new UsageError(
    `The lens "${name}" has ${count(real + mistaken, "judged finding")}, ${mistaken} of them false. ` +
      `It needs ${PROMOTION.judged}, with under ${PROMOTION.falseRate * 100}% false.`,
    'Judge more of "proofmark findings list --kind shadow", or add --force.',
  );
}

/** With its own line ends. Empty if there is no such file. */
async function readText(file: string): Promise<string> {
  const bytes = await fs
    .readFile(file)
    .catch((error: NodeJS.ErrnoException) =>
      error.code === "ENOENT" ? Buffer.alloc(0) : unusable(file, error),
    );
  return isUtf8(bytes) ? bytes.toString() : unusable(file, "it is not UTF-8");
}

function writeText(file: string, text: string): Promise<void> {
  return writeAtomically(file, text).catch((error: unknown) => unusable(file, error));
}

function unusable(file: string, cause: unknown): never {
  throw new UsageError(
    `Cannot update ${file}: ${messageOf(cause)}.`,
    "Make it a text file that you can write.",
  );
}
