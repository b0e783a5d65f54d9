import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument } from "yaml";
import type * as z from "zod";
import { messageOf, UsageError } from "../core/errors.ts";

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
  const lineCounter = new LineCounter();
  const document = parseDocument(withoutLoneReturns(text), { lineCounter, prettyErrors: false, merge: true });
  const at = (offset: number): string => `${file}:${lineCounter.linePos(offset).line}`;

  const [malformed] = document.errors;
  if (malformed) {
    const remedy =
      'Indent with spaces, and quote any value that holds ": " or starts with a symbol such as *.';
    throw new UsageError(`${at(malformed.pos[0])}: not valid YAML. ${malformed.message}.`, remedy);
  }
  const checked = schema.safeParse(contentOf(file, document) ?? {}, { error: describeIssue });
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

/** Where a value may take several forms and plainly means one of them, the complaints about that one. */
function narrowed(issue: z.core.$ZodIssue): z.core.$ZodIssue[] {
  if (issue.code !== "invalid_union") return [issue];
  const isDeep = ({ path, code }: z.core.$ZodIssue): boolean =>
    path.length > 0 || code === "unrecognized_keys";
  const meant = issue.errors.find((issues) => issues.some(isDeep));
  return meant?.flatMap((inner) => narrowed({ ...inner, path: [...issue.path, ...inner.path] })) ?? [issue];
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
