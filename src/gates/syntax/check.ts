import type { ChangedFile, FileVersion } from "../../core/change.ts";
import { clip, count, linesOf } from "../../core/text.ts";
import { endLineOf, kindOf, lineOf } from "../../languages/nodes.ts";
import { MAX_PARSED_LENGTH, parse } from "../../languages/parse.ts";
import { isTestData, THIRD_PARTY_ROLES } from "../../languages/roles.ts";
import { roleOfChanged } from "../scan.ts";
import { newConflicts } from "./conflicts.ts";
import { introducedError } from "./introduced.ts";
import { type ParseError, ParserUnavailableError, type SourceText, type SyntaxParser } from "./parser.ts";
import { parserFor } from "./parsers/index.ts";

export type FileSyntaxResult =
  | { kind: "sound" }
  | { kind: "conflicted"; lines: number[] }
  | { kind: "broken"; line: number; message: string }
  | { kind: "left-out"; reason: string }
  | { kind: "unchecked"; reason: string }
  | { kind: "failed"; reason: string };

const LEFT_OUT_ROLES = new Set(["fixture", ...THIRD_PARTY_ROLES]);

/** What the change did to the syntax of one file. */
export async function checkFile(
  file: ChangedFile,
  after: FileVersion,
  signal: AbortSignal,
): Promise<FileSyntaxResult> {
  if (after.kind !== "text") return { kind: "left-out", reason: after.kind };
  const role = roleOfChanged(file);
  if (LEFT_OUT_ROLES.has(role)) return { kind: "left-out", reason: role };
  const conflicts = newConflicts(file, after);
  if (conflicts.length > 0) return { kind: "conflicted", lines: conflicts };
  if (role === "lock") return { kind: "left-out", reason: "lock file, checked for conflict markers only" };

  const parser = parserFor(after);
  if (!parser) return { kind: "sound" };
  if (after.text.length > MAX_PARSED_LENGTH) {
    const reason = `over ${count(MAX_PARSED_LENGTH, "character")}`;
    if (role === "data" || role === "config") return { kind: "left-out", reason };
    return { kind: "unchecked", reason: `${after.path} is ${reason}, too long to parse. Split it.` };
  }
  const suspect = parser.external && newGrammarError(file, after, parser);
  if (parser.external && suspect === undefined) return { kind: "sound" };
  try {
    return await runParser(parser, file, after, signal);
  } catch (error) {
    return resultOfFailure(error, parser, suspect ? `${after.path}:${suspect}` : after.path);
  }
}

async function runParser(
  parser: SyntaxParser,
  file: ChangedFile,
  head: FileVersion,
  signal: AbortSignal,
): Promise<FileSyntaxResult> {
  const check = async (source: SourceText): Promise<ParseError[]> => {
    // An error at the end of the text is reported on the line after the last.
    const last = Math.max(linesOf(source.text).length, 1);
    const errors = await parser.errorsIn(source, signal);
    return errors.map((error) => ({ ...error, line: Math.min(error.line, last) }));
  };
  const errors = await check(head);
  if (!errors[0]) return { kind: "sound" };
  if (isTemplate(head, errors[0].line)) return { kind: "left-out", reason: "template" };
  // A new input for the tests may be broken on purpose. If it is not, the tests that read it fail.
  if (!file.before && isTestData(head.path)) return { kind: "left-out", reason: "fixture" };

  const base = file.before?.kind === "text" && parserFor(file.before) === parser ? file.before : undefined;
  const error = base ? await introducedError(file, { base, head }, errors, check) : errors[0];
  if (!error) return { kind: "sound" };
  const message = clip(error.message.replace(/\.$/, ""), 200);
  if (!error.doubt) return { kind: "broken", line: error.line, message };
  const rejection = `${parser.name} rejects ${head.path}:${error.line} (${message})`;
  return {
    kind: "unchecked",
    reason: `${rejection}, but ${error.doubt}. Check it with the project's own tools.`,
  };
}

function resultOfFailure(error: unknown, parser: SyntaxParser, place: string): FileSyntaxResult {
  if (error instanceof RangeError) {
    return { kind: "unchecked", reason: `${place} is nested too deeply for ${parser.name}. Flatten it.` };
  }
  if (!(error instanceof ParserUnavailableError)) throw error;
  const reason = `${place} may have a syntax error, but ${parser.name} ${error.message}`;
  if (error.why === "failed") return { kind: "failed", reason: `${reason}. Check that it runs.` };
  return { kind: "unchecked", reason: `${reason}. Install it: ${parser.external?.install}` };
}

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
function isTemplate({ path, text }: SourceText, line: number): boolean {
  if (TEMPLATE_PATH.test(path) && (hasPlaceholder(text) || /\$\{\w+\}/.test(text))) return true;
  const lines = text.split("\n");
  // The parser may name the line before a directive, or one after it.
  if (DIRECTIVE.test(lines.slice(Math.max(0, line - 2), line + 1).join("\n"))) return true;
  return hasPlaceholder((lines[line - 1] ?? "").replace(/"[^"]*"|'[^']*'|`[^`]*`/g, '""'));
}

interface GrammarError {
  line: number;
  endLine: number;
}

/** The grammar marks what it skipped as ERROR, and inserts an empty leaf for each token that it missed. */
const BROKEN = {
  rule: {
    any: [
      { kind: "ERROR" },
      // Asking for a leaf first spares reading the text of every other node.
      { all: [{ not: { has: { not: { kind: "ERROR" } } } }, { regex: "^$" }] },
    ],
  },
};
const MAY_BE_EMPTY = /content|body|program|module|source_file|translation_unit/;

/** The places that the grammar could not parse. */
function grammarErrorsIn(version: FileVersion, parser: SyntaxParser): GrammarError[] {
  const parsed = parse(version);
  if (!parsed) return [];
  const broken = parsed.root.findAll(BROKEN).filter((node) => !MAY_BE_EMPTY.test(kindOf(node)));
  const tolerated = parser.external?.tolerated?.(parsed) ?? [];
  return [
    ...broken.map((node) => ({ line: lineOf(node), endLine: endLineOf(node) })),
    ...tolerated.map((line) => ({ line, endLine: line })),
  ];
}

/** The first line that the grammar could not parse and that the change may have broken. */
function newGrammarError(file: ChangedFile, after: FileVersion, parser: SyntaxParser): number | undefined {
  const suspects = grammarErrorsIn(after, parser);
  if (suspects.length === 0) return undefined;
  const isEdited = ({ line, endLine }: GrammarError): boolean =>
    file.hunks.some(({ added }) => added.start <= endLine && line < added.start + Math.max(added.count, 1));
  const edited = suspects.find(isEdited);
  if (edited) return edited.line;

  const old = file.before ? grammarErrorsIn(file.before, parser) : [];
  const baseLines = file.before?.text.split("\n") ?? [];
  const oldTexts = new Set(old.map(({ line }) => baseLines[line - 1]));
  const headLines = after.text.split("\n");
  const unseen = suspects.find(({ line }) => !oldTexts.has(headLines[line - 1]));
  return (unseen ?? (suspects.length > old.length ? suspects[0] : undefined))?.line;
}
