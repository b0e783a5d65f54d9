import type { SourceText } from "./parser.ts";

const PLACEHOLDERS = [
  // Not JSX's `style={{ a }}`, a workflow's `${{ a }}`, or a nested literal such as `{{1, 2}}`.
  /(?<![=$\w\]])\{\{-?\s*[A-Za-z_.$#/>][^{}]{0,200}\}\}/,
  /\{%.{0,200}%\}/,
  /<%.{0,200}%>/,
  /@[A-Z][A-Z_\d]+@/,
];
/** A line that only steers a template engine. */
const DIRECTIVE =
  /^[ \t]*(\{%-? *(if|for|set|raw|include)\b|\{\{-? *(if|range|with|define|include) |<%[-_ ])/m;
const TEMPLATE_PATH =
  /\{\{|(^|\/)_?(templates?|skeletons?|scaffolds?|archetype-resources)\/|\.(tmpl|tpl|template)\./;

const hasPlaceholder = (text: string): boolean => PLACEHOLDERS.some((placeholder) => placeholder.test(text));

/** Whether a file that fails to parse at `line` does so because it has yet to be filled in. */
export function isTemplate({ path, text }: SourceText, line: number): boolean {
  if (TEMPLATE_PATH.test(path) && (hasPlaceholder(text) || /\$\{\w+\}/.test(text))) return true;
  const lines = text.split("\n");
  // The parser may name the line before a directive, or one after it.
  if (DIRECTIVE.test(lines.slice(Math.max(0, line - 2), line + 1).join("\n"))) return true;
  return hasPlaceholder((lines[line - 1] ?? "").replace(/"[^"]*"|'[^']*'|`[^`]*`/g, '""'));
}
