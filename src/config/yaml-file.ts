import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument } from "yaml";
import type * as z from "zod";
import { messageOf, UsageError } from "../core/errors.ts";
import { narrowed, respell } from "./issues.ts";

/** Editors and web pages put these in. They look like a space, but to YAML they are part of a word. */
const NON_BREAKING_SPACES = /[\u00a0\u2007\u202f]/g;

const TYPE_NAMES: Record<string, string> = {
  object: "a mapping of keys to values",
  record: "a mapping of keys to values",
  array: "a list",
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
};

/** Reads a YAML file that a person wrote. Any fault is a UsageError that names the file, the line and the key. */
export function parseYamlFile<T>(file: string, text: string, schema: z.ZodType<T>): T {
  const lines = withoutLoneReturns(text).split("\n");
  try {
    return parse(file, lines, schema);
  } catch (error) {
    const line = findNonBreakingCause(lines, messageOf(error), (tried) => parse(file, tried, schema));
    if (!line) throw error;
    throw new UsageError(
      `${file}:${line}: this line has a non-breaking space, which YAML does not read as a space.`,
      "Replace each one in the file with an ordinary space. They often come with text that was pasted from a web page.",
    );
  }
}

/** The first line with a non-breaking space that has a part in the fault: with ordinary spaces, the outcome differs. */
function findNonBreakingCause(
  lines: readonly string[],
  fault: string,
  attempt: (lines: readonly string[]) => unknown,
): number | undefined {
  const tried = [...lines];
  for (const [index, line] of lines.entries()) {
    tried[index] = line.replace(NON_BREAKING_SPACES, " ");
    if (tried[index] === line) continue;
    try {
      attempt(tried);
    } catch (error) {
      if (messageOf(error) === fault) continue;
    }
    return index + 1;
  }
  return undefined;
}

function parse<T>(file: string, lines: readonly string[], schema: z.ZodType<T>): T {
  const lineCounter = new LineCounter();
  const document = parseDocument(lines.join("\n"), { lineCounter, prettyErrors: false, merge: true });
  const at = (offset: number): string => `${file}:${lineCounter.linePos(offset).line}`;

  const [malformed] = document.errors;
  if (malformed) {
    const remedy =
      'Indent with spaces, and quote any value that holds ": " or starts with a symbol such as *.';
    throw new UsageError(`${at(malformed.pos[0])}: not valid YAML. ${malformed.message}.`, remedy);
  }
  const content = contentOf(file, document) ?? {};
  const check = (): z.ZodSafeParseResult<T> => schema.safeParse(content, { error: describeIssue });
  let checked = check();
  while (checked.error && respell(content, checked.error.issues)) checked = check();
  if (checked.success) return checked.data;

  // A misspelt key often causes the other complaints, so it goes first.
  const issues = checked.error.issues.flatMap(narrowed);
  const unknown = issues.find((issue) => issue.code === "unrecognized_keys");
  if (unknown) {
    const path = [...unknown.path, unknown.keys[0] ?? ""];
    throw new UsageError(
      `${at(offsetOf(document, path))}: unknown key "${path.join(".")}".`,
      unknown.message,
    );
  }
  const { path = [], message = "is not valid" } = issues[0] ?? {};
  const subject = path.length > 0 ? `"${path.join(".")}"` : "the file";
  throw new UsageError(
    `${at(offsetOf(document, path))}: ${subject} ${message}.`,
    "Correct it and run again.",
  );
}

function contentOf(file: string, document: Document): unknown {
  try {
    // A key with nothing under it, as when its lines are commented out, counts as absent.
    return document.toJS({ reviver: (_key, value) => value ?? undefined });
  } catch (error) {
    // `ignore: [*.min.js]` parses, as an alias that leads nowhere.
    throw new UsageError(
      `${file}: not valid YAML. ${messageOf(error)}.`,
      "Quote any value that starts with *.",
    );
  }
}

function describeIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === "invalid_type") {
    return issue.input === undefined
      ? "is missing"
      : `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}`;
  }
  if (issue.code === "invalid_value")
    return `must be ${oneOf(issue.values)}, not ${JSON.stringify(issue.input)}`;
  if (issue.code === "invalid_union" && Array.isArray(issue.options))
    return `must be ${oneOf(issue.options)}`;
  if (issue.code === "too_small") return `must be above ${issue.minimum}`;
  return undefined;
}

function oneOf(values: readonly unknown[]): string {
  return values.length === 1 ? String(values[0]) : `one of ${values.join(", ")}`;
}

/** Where the key at `path` is written or, if it is missing, the nearest key above it. */
function offsetOf(document: Document, path: readonly PropertyKey[]): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
    : document.getIn(path, true);
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, path.slice(0, -1));
}

/** A lone CR ends a line in YAML, but not for this parser, to which a first comment would hide the whole file. */
export function withoutLoneReturns(text: string): string {
  return text.replace(/\r(?!\n)/g, "\n");
}
