// Errors that are caught, or returned, and then dropped.
import type { SgNode } from "@ast-grep/napi";
import type { Observation } from "../../core/finding.ts";
import { anyOf } from "../../core/patterns.ts";
import { clip, linesOf } from "../../core/text.ts";
import { codeOf } from "../../languages/blocks.ts";
import type { LanguageId } from "../../languages/language.ts";
import { lineOf } from "../../languages/nodes.ts";
import type { ParsedFile } from "../../languages/parse.ts";
import { type CatchClause, catchClausesIn } from "./catch-clauses.ts";
import { givesFallback, isCleanUp, isExplained } from "./excuses.ts";

/** A way to drop an error without a handler: nodes of one kind whose text matches. */
interface Discard {
  /** Found in the text of every file that has one. */
  hint: RegExp;
  kind: string;
  /** In the syntax of Rust's regular expressions, as the search is native. */
  regex: string;
  /** P3 where only the types could tell whether it is an error that is dropped. */
  severity: "P2" | "P3";
}

const EMPTY = String.raw`\{\s*((//[^\n]*|/\*[^*]*\*/)\s*)*\}`;
const IDLE_ARROW = String.raw`(async )?(\([^()]*\)|\w+)\s*=>\s*(${EMPTY}|undefined|void 0)`;
const IDLE_FUNCTION = String.raw`function\s*\([^()]*\)\s*${EMPTY}`;
const PROMISES: Discard[] = [
  {
    hint: /\.catch\(/,
    kind: "call_expression",
    regex: String.raw`\.catch\(\s*(${IDLE_ARROW}|${IDLE_FUNCTION}|(_\.)?noop)\s*\)$`,
    severity: "P2",
  },
];
const GO_FALLIBLE = anyOf(
  /Atoi|Parse\w*|(Unm|M)arshal\w*|Decode\w*/,
  /Open\w*|Create\w*|Read(File|All|Dir)|Query|Exec|NewRequest\w*|http\.(Get|Post)/,
);

const DISCARDS: Partial<Record<LanguageId, Discard[]>> = {
  javascript: PROMISES,
  typescript: PROMISES,
  python: [
    {
      hint: /suppress\(/,
      kind: "with_item",
      regex: String.raw`suppress\((Base)?Exception\)`,
      severity: "P2",
    },
  ],
  ruby: [{ hint: / rescue nil/, kind: "rescue_modifier", regex: "rescue nil$", severity: "P2" }],
  go: [
    {
      hint: /!= nil/,
      kind: "if_statement",
      regex: String.raw`^[^{]*[eE]rr\w* != nil\s*${EMPTY}$`,
      severity: "P2",
    },
    { hint: /_ = /, kind: "assignment_statement", regex: String.raw`^_ = err\w*$`, severity: "P2" },
    {
      hint: /_ = /,
      kind: "assignment_statement",
      regex: String.raw`^(\w+, )?_ = [\w.]*\w\(`,
      severity: "P3",
    },
    {
      hint: /, _ := /,
      kind: "short_var_declaration",
      regex: String.raw`^\w+, _ := [\w.]*(${GO_FALLIBLE.source})\(`,
      severity: "P2",
    },
  ],
  rust: [
    {
      hint: /Err\(_/,
      kind: "match_arm",
      regex: String.raw`^Err\(_\w*\)\s*=>\s*(${EMPTY}|\(\)),?$`,
      severity: "P2",
    },
    {
      hint: /let Err/,
      kind: "if_expression",
      regex: String.raw`^if let Err\(\w+\)[^{]*${EMPTY}$`,
      severity: "P2",
    },
    {
      hint: /let _ =/,
      kind: "let_declaration",
      regex: String.raw`(?s)^let _ = .*\)(\.await)?;$`,
      severity: "P3",
    },
    { hint: /\.ok\(\);/, kind: "expression_statement", regex: String.raw`^[^=]*\.ok\(\);$`, severity: "P3" },
  ],
};

const NOTHING = /^(pass|\.\.\.|nil|Unit|)$/;
/** Errors that are an answer ("not there", "no more"), and no failure. */
const EXPECTED_ERROR = anyOf(
  /^(Import|ModuleNotFound|Key|Index|Lookup|Attribute|FileNotFound|FileExists|ProcessLookup|Cancelled|Load)Error$/,
  /^(Stop(Async)?Iteration|KeyboardInterrupt|Empty|ENOENT|EEXIST|(NoSuch\w+|ClassNotFound)Exception|\w*DoesNotExist)$/,
);

export function swallowedIn(parsed: ParsedFile, file: string): Observation[] {
  const { root, language, text } = parsed;
  const lines = linesOf(text);
  const handlers = catchClausesIn(parsed)
    .filter(swallows)
    .filter(({ node }) => !isExplained(node, language, lines))
    .map(({ node, heading }) =>
      swallowed(file, node, heading, "This handler drops the error without a trace."),
    );
  const discards = (DISCARDS[language.id] ?? [])
    .filter(({ hint }) => hint.test(text))
    .flatMap(({ kind, regex, severity }) =>
      root
        .findAll({ rule: { kind, regex } })
        .filter((node) => !isCleanUp(node, [codeOf(node)]) && !isExplained(node, language, lines))
        .filter((node) => !givesFallback(node))
        .map((node) => {
          const code = codeOf(node);
          return { ...swallowed(file, node, code, `\`${clip(code, 80)}\` drops any error.`), severity };
        }),
    );
  return [...handlers, ...discards];
}

function swallows({ node, heading, types, statements, guarded }: CatchClause): boolean {
  if (!statements.every((code) => NOTHING.test(code))) return false;
  if (/\b(ignored?|expected|unused)\b/.test(heading)) return false;
  if (types.length > 0 && types.every((type) => EXPECTED_ERROR.test(type))) return false;
  return !fallsBack(guarded.at(-1) ?? "", node.parent()?.next()) && !isCleanUp(node, guarded);
}

/** Going on to another way, or asking at once whether the attempt gave anything, is the handling. */
function fallsBack(attempt: string, next: SgNode | null | undefined): boolean {
  if (!next?.isNamed()) return false;
  const result = /^(\w+) = /.exec(attempt)?.[1];
  const asked = /^if[ (!]+(?:not )?(\w+)/.exec(next.text())?.[1];
  return /^return\b/.test(attempt) || (result !== undefined && result === asked);
}

function swallowed(file: string, node: SgNode, subject: string, issue: string): Observation {
  return {
    rule: "swallowed-error",
    file,
    line: lineOf(node),
    severity: "P2",
    blocks: "never",
    subject,
    issue,
    suggestion: "Handle it, log it or pass it on. If it cannot matter, say why in a comment.",
  };
}
