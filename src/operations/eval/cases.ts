import fs from "node:fs";
import path from "node:path";
import * as z from "zod";
import { parseYamlFile } from "../../config/yaml-file.ts";
import { messageOf, UsageError } from "../../core/errors.ts";
import { linesOf } from "../../core/text.ts";
import { decodeText } from "../../platform/encoding.ts";

/** A remark on a range of the head's lines. Without `lines` it is about the whole file. */
export interface EvalLabel {
  file: string;
  lines?: [from: number, to: number];
  note: string;
}

export type EvalFiles = Record<string, string>;

export type EvalSource =
  | { kind: "files"; before: EvalFiles; after: EvalFiles }
  | { kind: "commits"; repo: string; base: string; head: string };

/** A change, and what a review should find in it. A reviewer sees only the source and the intent. */
export interface EvalCase {
  name: string;
  intent: string;
  source: EvalSource;
  /** A change with no labels is clean. */
  labels: EvalLabel[];
}

const OUTSIDE_THE_TREE = /^([/\\]|\w:)|(^|[/\\])(\.\.|\.git)([/\\]|$)/i;
const files = z
  .record(z.string(), z.string())
  .refine((all) => !Object.keys(all).some((name) => OUTSIDE_THE_TREE.test(name)), "must stay in the project");
const commit = z.string().regex(/^[0-9a-f]{40,64}$/, "must be a full commit id");

const pairSchema = z.strictObject({
  version: z.literal(1),
  intent: z.string(),
  before: files.default({}),
  after: files,
  bug: z.strictObject({ file: z.string(), replace: z.string().min(1), with: z.string(), note: z.string() }),
});

const comment = z.object({
  path: z.string(),
  note: z.string(),
  side: z.string().nullish(),
  from_line: z.number().nullish(),
  to_line: z.number().nullish(),
});

const pullRequestsSchema = z.array(
  z.object({
    id: z.string(),
    repo: z.string().regex(/^\w[\w.-]*\/\w[\w.-]*$/, "must be owner/name"),
    base: commit,
    head: commit,
    valid: z.array(comment),
  }),
);

/** Reads a folder of pairs, or a file of labelled pull requests. With `names`, only those cases. */
export function readSet(location: string, names: readonly string[] = []): EvalCase[] {
  const isFolder = fs.statSync(location, { throwIfNoEntry: false })?.isDirectory();
  const cases = isFolder ? readPairs(location) : readPullRequests(location);
  if (cases.length === 0)
    throw new UsageError(`${location} holds no case.`, "See docs/eval.md for the formats.");

  const isCalled = ({ name }: EvalCase, wanted: string): boolean => `${name}/`.startsWith(`${wanted}/`);
  const unknown = names.find((name) => !cases.some((each) => isCalled(each, name)));
  if (unknown !== undefined) {
    const known = cases.map(({ name }) => name).join(", ");
    throw new UsageError(`The set has no case "${unknown}".`, `Choose from ${known}.`);
  }
  return cases.filter((each) => names.length === 0 || names.some((name) => isCalled(each, name)));
}

export function readYaml<T>(file: string, schema: z.ZodType<T>): T {
  let bytes: Buffer;
  try {
    bytes = fs.readFileSync(file);
  } catch (error) {
    throw new UsageError(`Cannot read ${file}: ${messageOf(error)}.`, "Check the path.");
  }
  return parseYamlFile(file, decodeText(bytes) ?? bytes.toString(), schema);
}

function readPairs(folder: string): EvalCase[] {
  const names = fs.readdirSync(folder).filter((name) => /\.ya?ml$/.test(name));
  return names.sort().flatMap((name) => readPair(path.join(folder, name)));
}

function readPair(file: string): EvalCase[] {
  const { intent, before, after, bug } = readYaml(file, pairSchema);
  const [above, below, ...others] = (after[bug.file] ?? "").split(bug.replace);
  if (above === undefined || below === undefined || others.length > 0) {
    throw new UsageError(
      `${file}: bug.replace must occur exactly once in ${bug.file}, under "after".`,
      "Quote enough of the clean code to name one place.",
    );
  }
  const from = above.split("\n").length;
  const to = from + Math.max(linesOf(bug.with).length - 1, 0);
  const label: EvalLabel = { file: bug.file, lines: [from, to], note: bug.note };
  const variant = (suffix: string, edits: typeof after, labels: EvalLabel[]): EvalCase => ({
    name: `${path.parse(file).name}/${suffix}`,
    intent,
    source: { kind: "files", before, after: { ...after, ...edits } },
    labels,
  });
  return [variant("bug", { [bug.file]: above + bug.with + below }, [label]), variant("clean", {}, [])];
}

function readPullRequests(file: string): EvalCase[] {
  return readYaml(file, pullRequestsSchema).map(({ id, repo, base, head, valid }) => ({
    name: id,
    intent: "",
    source: { kind: "commits", repo, base, head },
    labels: valid.map(labelOf),
  }));
}

function labelOf({ path: file, note, side, from_line, to_line }: z.infer<typeof comment>): EvalLabel {
  // The left side counts the base's lines, and findings count the head's.
  if (side === "left" || !from_line) return { file, note };
  const to = to_line || from_line;
  return { file, note, lines: [Math.min(from_line, to), Math.max(from_line, to)] };
}
