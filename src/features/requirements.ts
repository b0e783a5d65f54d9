import { linesOf, squeeze } from "../core/text.ts";

export interface PrdRequirement {
  /** As the PRD spells it. */
  id: string;
  text: string;
  line: number;
  /** Struck through, or listed as out of scope: it may be cited, but need not be built. */
  isDropped: boolean;
  /** The lines that give the same id to something else. */
  repeats: number[];
}

/** REQ-AUTH-01, REQ-7, FR-1.2, NFR3, R4a. */
const ID = String.raw`(?:(?:REQ|N?FR)(?:[-_][A-Z][A-Z\d]*)*[-_]|(?:REQ|N?FR|R)-?)\d+(?:\.\d+)*[a-z]?(?![A-Za-z\d])`;
/** What may stand before an id on its line: bullets, emphasis, a check box, a number, a table's bar. */
const MARKUP = String.raw`(?:[\s#>|*_~\x60[(+•-]|\[[ xX]\]|\d+[.)]\s|\d+(?:\.\d+)+\s|\d+\s*\|)*`;
const DEFINITION = new RegExp(`^(${MARKUP})(${ID})(.*)`);
const CITATION = new RegExp(String.raw`(?<![A-Za-z\d])(?<![A-Z]-)${ID}`, "g");
/** REQ-A-01..03, R1-R4, FR-1 through FR-3. */
const RANGE = new RegExp(
  String.raw`(${ID})(?:(?:\.{2,3}|…|-)(?:${ID}|\d+\b)| (?:to|through|\.\.) ${ID})`,
  "g",
);
const NOT_TO_BUILD = /^[\W\d]*(out[ -]of[ -]scope|non-?goals?|not in scope|future (work|ideas)|won.t have)/i;

/** The numbered requirements of a PRD: ids that open a list item, a heading, a table row or a paragraph. */
export function requirementsIn(prd: string): PrdRequirement[] {
  const lines = linesOf(withoutComments(plain(prd)).replace(/^ *(```|~~~)[\s\S]*?^ *\1/gm, blanked));
  const found = new Map<string, { requirement: PrdRequirement; place: string }>();
  let headings: string[] = [];
  for (const [index, source] of lines.entries()) {
    const depth = /^#+(?=\s)/.exec(source)?.[0].length;
    if (depth) headings = [...Array.from({ length: depth - 1 }, (_, level) => headings[level] ?? ""), source];
    const [, lead = "", id, rest = ""] = DEFINITION.exec(source) ?? [];
    if (id === undefined) continue;
    const continuesParagraph = lead.trim() === "" && /^[^#]*[a-z,]$/.test(lines[index - 1]?.trim() ?? "");
    if (continuesParagraph && !rest.startsWith(":")) continue;

    const isDropped = lead.includes("~~") || headings.some((heading) => NOT_TO_BUILD.test(heading));
    // An id repeats only in the same section and the same kind of list: a later section, or a table of
    // priorities, may go through the ids again.
    const place = `${depth === 2 ? "" : headings[1]}\n${lead.replace(/\d/g, "")}`;
    const first = found.get(keyOf(id));
    if (first?.place === place) first.requirement.repeats.push(index + 1);
    if (first && (isDropped || !first.requirement.isDropped)) continue;
    const text = squeeze(rest.replace(/^[\s*_~`\]):.|—-]+|[\s|]+$/g, ""));
    found.set(keyOf(id), { requirement: { id, text, line: index + 1, isDropped, repeats: [] }, place });
  }
  return Array.from(found.values(), ({ requirement }) => requirement);
}

/** Each id that a text names outside its comments, with its line. A range names all that it spans. */
export function citationsIn(text: string): { id: string; line: number }[] {
  return linesOf(withoutComments(plain(text))).flatMap((source, index) =>
    [...(source.match(CITATION) ?? []), ...Array.from(source.matchAll(RANGE), spanned).flat()].map((id) => ({
      id,
      line: index + 1,
    })),
  );
}

/** The same for REQ-A-01 and REQ_A_1. */
export function keyOf(id: string): string {
  return id.replace(/[-_]?0*(\d[\d.]*[a-z]?)$/, "-$1").replaceAll("_", "-");
}

/** Keeps every line where it was. */
export function withoutComments(markdown: string): string {
  return markdown.replace(/(?<!`)<!--[\s\S]*?-->/g, blanked);
}

/** The ids of a range after its first. None unless both ends are of one series, and under 100 apart. */
function spanned([range, first = ""]: RegExpExecArray): string[] {
  const [, stem = "", from = ""] = /^(.*?)(\d+)$/.exec(first) ?? [];
  const [, endStem = "", to = ""] = /([A-Z].*?)?(\d+)$/.exec(range.slice(first.length)) ?? [];
  const length = Number(to) - Number(from);
  const isRange = from !== "" && length < 100 && (endStem === stem || to.length === from.length);
  if (!isRange || (endStem !== "" && endStem !== stem)) return [];
  return Array.from({ length }, (_, step) => stem + `${Number(from) + step + 1}`.padStart(from.length, "0"));
}

/** Undoes what word processors and exporters do to hyphens, spaces and line ends. */
function plain(text: string): string {
  return text
    .replace(/\r\n?/g, "\n")
    .replace(/[\u2010-\u2013\u2212]|\\-/g, "-")
    .replace(/\p{Zs}/gu, " ")
    .replace(/[\u00ad\u200b\ufeff]/g, "");
}

function blanked(text: string): string {
  return text.replace(/[^\n]/g, "");
}
