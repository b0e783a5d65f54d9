// What to make of a schema's complaints about settings that a person wrote.
import type * as z from "zod";

type Issue = z.core.$ZodIssue;
type Mapping = Record<PropertyKey, unknown>;

const BOOLEANS = new Map([
  ...["true", "yes", "on"].map((word) => [word, true] as const),
  ...["false", "no", "off"].map((word) => [word, false] as const),
]);

/** Where a value may take several forms and plainly means one of them, the complaints about that one. */
export function narrowed(issue: Issue): Issue[] {
  const isDeep = ({ path, code }: Issue): boolean =>
    path.length > issue.path.length || code === "unrecognized_keys";
  const meant = formsOf(issue).find((issues) => issues.some(isDeep));
  return meant?.flatMap(narrowed) ?? [issue];
}

/** For a value that fits none of several forms, the complaints about each. */
function formsOf(issue: Issue): Issue[][] {
  if (issue.code !== "invalid_union") return [];
  return issue.errors.map((issues) =>
    issues.map((inner) => ({ ...inner, path: [...issue.path, ...inner.path] })),
  );
}

/**
 * Rewrites the values in `content` that were refused but can mean only one thing, such as QUICK, "300" or yes.
 * Returns whether there was any.
 */
export function respell(content: unknown, issues: readonly Issue[]): boolean {
  let isChanged = false;
  for (const issue of issues) {
    const parent = issue.path
      .slice(0, -1)
      .reduce((outer: Mapping, key) => Object(outer[key]), Object(content));
    const key = issue.path.at(-1) ?? "";
    const written = parent[key];
    const meant = typeof written === "string" ? meaningOf(written.toLowerCase(), issue) : undefined;
    if (meant !== undefined) parent[key] = meant;
    if (parent[key] !== written || respell(content, formsOf(issue).flat())) isChanged = true;
  }
  return isChanged;
}

function meaningOf(word: string, issue: Issue): unknown {
  const among = (choices: readonly unknown[]): unknown =>
    choices.find((choice) => String(choice).toLowerCase() === word || choice === BOOLEANS.get(word));
  if (issue.code === "invalid_value") return among(issue.values);
  if (issue.code === "invalid_union" && "options" in issue) return among(issue.options ?? []);
  if (issue.code !== "invalid_type") return undefined;
  if (issue.expected === "boolean") return BOOLEANS.get(word);
  return issue.expected === "number" && /^\d+(\.\d+)?$/.test(word) ? Number(word) : undefined;
}
