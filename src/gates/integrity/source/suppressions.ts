import { type Change, type FileVersion, headLineOf } from "../../../core/change.ts";
import type { Observation } from "../../../core/finding.ts";
import type { GateResult } from "../../../core/gates.ts";
import { digest } from "../../../core/hash.ts";
import { groupBy } from "../../../core/lists.ts";
import { anyOf } from "../../../core/patterns.ts";
import { clip, linesOf, listSome, squeeze } from "../../../core/text.ts";
import { findKinds, lineOf } from "../../../languages/nodes.ts";
import { parse } from "../../../languages/parse.ts";
import { type FileRole, isBesideProduct, roleOf } from "../../../languages/roles.ts";
import type { Tree } from "../../../platform/git/tree.ts";
import type { GateContext } from "../../gate.ts";
import { runScan } from "../../scan.ts";
import { AS_MEANT, announces, asksForGreen, givesAccount } from "../intent.ts";
import { isStyleRule } from "../style-rules.ts";

type SuppressionScope =
  /** Every check of a tool, for a file or a region. */
  | "file"
  /** Named rules, for a file or a region. */
  | "file-rule"
  /** Every check, in one place. */
  | "line"
  /** Named rules, in one place. */
  | "targeted";

/** A text with none of these words is not worth parsing. */
const HINT = anyOf(
  /eslint|oxlint|@ts-|-ignore|noqa|nosec|nolint|lint:|pylint|mypy|pyright|type:\s*ignore|pragma/i,
  /(istanbul|[cv]8|coverage) (ignore|disable)|allow\(|coverage\(off|tarpaulin|SuppressWarnings|NOSONAR|NOPMD|CHECKSTYLE/i,
);

/** Tried on each part of a comment, from its start: prose that mentions a directive is not one. The first match counts. */
const DIRECTIVES: readonly [RegExp, SuppressionScope][] = [
  [
    /^(es|ox)lint-disable\s*(--|$)|^@ts-nocheck|^biome-ignore-(all|start) lint\s*:|^deno-lint-ignore-file$/,
    "file",
  ],
  [/^(es|ox)lint-disable\s|^eslint \S+:\s*["']?(off|0)|^biome-ignore-all lint/, "file-rule"],
  [/^(es|ox)lint-disable-(next-)?line\s*(--|$)|^@ts-ignore|^biome-ignore lint\s*:/, "line"],
  [/^(es|ox)lint-disable-|^@ts-expect-error|^biome-ignore lint/, "targeted"],
  [/^(istanbul|[cv]8|node:coverage) (ignore (file|start)|disable)/, "file"],
  [/^(istanbul|[cv]8|node:coverage) ignore (next|if|else)|^pragma:? no ?cover/i, "line"],
  [
    /^(ruff|flake8)\s*:\s*noqa(?!\s*:)|^mypy:\s*ignore-errors|^pylint:\s*(skip-file|disable\s*=\s*all)/i,
    "file",
  ],
  [
    /^(ruff|flake8)\s*:\s*noqa|^mypy:\s*(disable-error-code|allow-)|^pyright:\s*(basic|\w+\s*=\s*false)/i,
    "file-rule",
  ],
  [/^noqa(?!\s*:)|^(type|pyright):\s*ignore(?!\s*\[)|^nosec$/i, "line"],
  [/^noqa|^(type|pyright):\s*ignore|^pylint:\s*disable|^nosec/i, "targeted"],
  [/^nolint(:all\b|\s|$)|^NOSONAR|^NOPMD/, "line"],
  [/^lint:file-ignore/, "file-rule"],
  [/^nolint:|^lint:ignore/, "targeted"],
  [/^CHECKSTYLE[:. ]OFF$/, "file"],
  [/^#!\[allow\(.*\b(warnings|unused|clippy::(all|correctness|suspicious))\b/, "file"],
  [/^#!\[allow\(/, "file-rule"],
  [/^#\[allow\(.*\b(warnings|clippy::all)\b|^#!?\[.*(coverage\(off\)|not\(tarpaulin)/, "line"],
  [/^@(java\.lang\.)?SuppressWarnings\(.*"(all|PMD|checkstyle:all)"/, "line"],
  [/^#\[allow\(|^@SuppressWarnings/, "targeted"],
];

/** Lines that no test is meant to reach. */
const UNREACHABLE =
  /TYPE_CHECKING|__main__|ImportError|NotImplemented|sys\.(version|platform)|assert_never|__repr__/;

const ISSUES: Record<SuppressionScope, string> = {
  file: "switches a checker off for a whole file or region",
  "file-rule": "switches rules off for a whole file or region",
  line: "silences a checker without naming a rule",
  targeted: "silences a rule here",
};

/** A directive that this many source files hold is the project's convention. */
const CONVENTION_FILES = 3;
/** No more files than this are parsed to learn that. */
const MAX_SAMPLES = 10;
const ANNOUNCES =
  /\b(ignor|suppress|silenc|allow|disabl)\w* .{0,60}\b(\w*lint\w*|clippy|mypy|pyright|warnings?)\b/i;
/** Three words or more after the directive. */
const GIVES_REASON = /(ignore|noqa|nolint|nosec|no ?cover|-line)\W+([a-z']+,? ){2}[a-z]/i;
const SPARES_COVERAGE = /^(pragma|istanbul|[cv]8|node:coverage)\b/i;
const RULE_LIST = /(?:lint-disable |noqa ?:|allow\(|-ignore-all )([^)]*)/;
/** A linter has nothing to say of an import but that it is unused or out of order. */
const IMPORT_FOR_OTHERS = /^\s*(from \S+ )?import [\w., (]+# *noqa\s*$/i;
const NAMES_TOOL = /^(pyright|mypy|ruff|flake8|pylint|eslint|oxlint|biome)\b/;

export async function checkSuppressions(
  change: Change,
  { base }: Pick<GateContext, "base">,
): Promise<GateResult> {
  const { findings, gaps } = await runScan(change, { roles: ["source", "test"], codeOnly: true, detect });
  // In a new file, rules that are named at the top are a choice of style: no complaint about old code is hidden.
  const added = new Set(change.files.filter(({ before }) => !before).map(({ path }) => path));
  const isStyle = ({ file, issue }: Observation): boolean =>
    added.has(file) && issue.includes(ISSUES["file-rule"]);
  const fresh = findings.filter((found) => !isNarrowed(found, change));
  const weighed: Observation[] = [];
  for (const same of groupBy(fresh, (found) => formOf(found) + reachOf(found)).values()) {
    const isMeant = same[0] && !asksForGreen(change.intent) && (await isCustomary(same[0], change, base));
    for (const found of same) {
      if (isMeant || isAccountedFor(found, change))
        weighed.push({ ...found, severity: "P3", suggestion: AS_MEANT });
      else weighed.push(isStyle(found) ? { ...found, severity: "P3" } : found);
    }
  }
  const alike = groupBy(weighed, (found) => found.file + found.severity + reachOf(found));
  return { findings: [...alike.values()].flatMap(mergeAlike), gaps };
}

/** Whether it is announced, has a reason, or can hide no fault of the product. None of that excuses switching a whole checker off. */
function isAccountedFor(
  { file, line, issue, subject = "" }: Observation,
  { intent, files }: Change,
): boolean {
  if (issue.includes(ISSUES.file) || asksForGreen(intent)) return false;
  const text = linesOf(files.find(({ path }) => path === file)?.after?.text ?? "")[line - 1] ?? "";
  if (announces(ANNOUNCES, intent) || isBesideProduct(file)) return true;
  // Mutation testing still reports such lines if no test runs them.
  if (SPARES_COVERAGE.test(subject) && givesAccount(intent) && !/coverage/i.test(intent)) return true;
  if (issue.includes(ISSUES.line)) return GIVES_REASON.test(text) || IMPORT_FOR_OTHERS.test(text);
  const rules = RULE_LIST.exec(subject)?.[1]?.match(/[^\s,]+/g);
  return issue.includes(ISSUES["file-rule"]) && givesAccount(intent) && rules?.every(isStyleRule) === true;
}

/** Nothing makes it customary to switch a whole checker off. */
async function isCustomary(found: Observation, change: Change, base: Tree): Promise<boolean> {
  if (found.issue.includes(ISSUES.line)) return isConvention(found, base);
  return found.issue.includes(ISSUES["file-rule"]) && adoptsToolOf(found, change, base);
}

/** The letters that make a directive what it is, so that "no cover" and "nocover" are one. */
function formOf({ subject = "" }: Observation): string {
  const opening = DIRECTIVES.find(([pattern]) => pattern.test(subject))?.[0].exec(subject)?.[0];
  return lettersOf(opening ?? subject);
}

const lettersOf = (text: string): string => text.replace(/\W/g, "").toLowerCase();

async function isConvention(found: Observation, base: Tree): Promise<boolean> {
  const form = formOf(found);
  const mentions = await base.grep(found.subject?.match(/\w+/) ?? []);
  const paths = mentions
    .filter(({ file, text }) => lettersOf(text).includes(form) && roleOf(file) === "source")
    .map(({ file }) => file);
  const samples = await base.readAll([...new Set(paths)].slice(0, MAX_SAMPLES));
  const users = [...samples].filter(([path, text]) =>
    detect({ path, text, kind: "text", blob: digest(text) }, "source").some(
      (old) => formOf(old) === form && reachOf(old) === reachOf(found),
    ),
  );
  return users.length >= CONVENTION_FILES;
}

/** An exception to a checker that the same change sets up takes nothing away. */
async function adoptsToolOf({ subject = "" }: Observation, { files }: Change, base: Tree): Promise<boolean> {
  const tool = NAMES_TOOL.exec(subject)?.[0];
  const isSettings = (path: string): boolean => roleOf(path) === "config";
  if (!tool || !files.some(({ path, after }) => isSettings(path) && after?.text.includes(tool))) return false;
  const isSetUpIn = (path: string): boolean => isSettings(path) && path.includes(tool);
  const [mentions, paths] = await Promise.all([base.grep([tool]), base.paths()]);
  return !mentions.some(({ file }) => isSettings(file)) && ![...paths].some(isSetUpIn);
}

/** The end of a finding's issue, which says how much the directive silences. */
function reachOf({ issue }: Observation): string {
  return issue.slice(issue.lastIndexOf('"'));
}

/** Whether a directive is one that stood in the same place at the base, with some of its rules taken out. */
function isNarrowed(found: Observation, { files }: Change): boolean {
  const file = files.find(({ path }) => path === found.file);
  if (!file?.before) return false;
  const wordsOf = ({ subject = "" }: Observation): string[] => subject.match(/[\w:/@-]+/g) ?? [];
  const words = wordsOf(found);
  return detect(file.before, "source").some(
    (old) =>
      headLineOf(file, old.line) === found.line &&
      reachOf(old) === reachOf(found) &&
      wordsOf(old).length > words.length &&
      words.every((word) => wordsOf(old).includes(word)),
  );
}

/** One finding for all. Its subject names each, so that a waiver of it does not cover a later one. */
function mergeAlike(alike: readonly Observation[]): Observation[] {
  const [first, ...others] = alike.toSorted((a, b) => a.line - b.line);
  if (!first || others.length === 0) return [...alike];
  const numbers = others.map(({ line }) => String(line));
  const lines = listSome(numbers, 10);
  const more =
    others.length === 1
      ? `So does another, on line ${lines}.`
      : `So do ${others.length} more, on lines ${lines}.`;
  const subject = alike
    .map((found) => found.subject)
    .sort()
    .join(" ");
  return [{ ...first, subject, issue: `${first.issue} ${more}` }];
}

function detect(version: FileVersion, role: FileRole): Observation[] {
  const parsed = HINT.test(version.text) ? parse(version) : undefined;
  if (!parsed) return [];
  const { root, language } = parsed;
  const lines = linesOf(version.text);
  return findKinds(root, [...language.kinds.comments, ...language.kinds.attributes]).flatMap((node) =>
    partsOf(node.text()).flatMap((directive): Observation[] => {
      const reach = DIRECTIVES.find(([pattern]) => pattern.test(directive))?.[1];
      // Tests pass wrong types on purpose.
      if (!reach || (role === "test" && reach !== "file")) return [];
      const line = lineOf(node);
      if (/^pragma/i.test(directive) && UNREACHABLE.test(lines[line - 1] ?? "")) return [];
      const isTargeted = reach === "targeted";
      return [
        {
          rule: isTargeted ? "suppression" : "blanket-suppression",
          file: version.path,
          line,
          // Rewording the reason, or editing the code on the line, does not make a suppression new.
          subject: directive.replace(/ (--|\/\/) .*/, ""),
          severity: isTargeted ? "P3" : "P2",
          blocks: "never",
          issue: `"${clip(directive, 80)}" ${ISSUES[reach]}.`,
          suggestion:
            "Fix what the checker reports. If it is wrong, silence one named rule on one line, and say why.",
        },
      ];
    }),
  );
}

function partsOf(text: string): string[] {
  if (!HINT.test(text)) return [];
  const flat = squeeze(text.slice(0, 500));
  if (/^(#!?\[|@)/.test(flat)) return [flat];
  const parts = flat.startsWith("#") ? flat.split("#") : [flat.replace(/^[/*]+|\*\/$/g, "")];
  return parts.map((part) => part.trim());
}
