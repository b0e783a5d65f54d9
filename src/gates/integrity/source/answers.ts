// Code that gives a fixed answer for a fixed input: a branch, a case or a row of a table.
import type { SgNode } from "@ast-grep/napi";
import { anyOf } from "../../../core/patterns.ts";
import { findKinds, kindOf, lineOf, partsOf } from "../../../languages/nodes.ts";
import type { ParsedFile } from "../../../languages/parse.ts";

export interface HardCodedResult {
  line: number;
  inputs: string[];
  /** Empty where the answer is only true, false or nothing. */
  results: string[];
  /** For a row of a table, the keys of all that table's new rows. */
  table?: string[];
}

const LITERAL =
  /"((?:[^"\\\n]|\\.){0,500})"|'((?:[^'\\\n]|\\.){0,500})'|`([^`$\n]{0,500})`|(?<![\w.])-?\d[\d_]*(?:\.\d+)?/g;
const JSON_ROW = /("(?:[^"\\\n]|\\.)*")\s*:\s*("(?:[^"\\\n]|\\.)*"|-?[\d.]+|\[[^[\]{}]*\])/g;
const EQUALITY = /==|\.(equals\w*|includes|has|contains|Equal|DeepEqual)\(|matches!| in [[({]/;
/** The words that may stand around the literals of a fixed answer. */
const PACKAGING = anyOf(
  /\b(return|break|yield|new|true|false|null|nil|None|undefined|Ok|Some|vec|String|from|of|asList)\b/g,
  /\b(to_string|to_owned|into|int|string|f\d\d|[LfFdn])\b|\b[A-Z]\w*|\b\w+\s*(:|=(?!=))/g,
);

/** The strings and numbers in some code, in a form that is the same however they are spelt. */
export function literalsIn(code: string): string[] {
  return [...code.matchAll(LITERAL)].map(([whole, double, single, back]) => {
    const text = double ?? single ?? back;
    return text === undefined ? String(Number(whole.replaceAll("_", ""))) : `"${text}"`;
  });
}

/** The fixed answers that start on one of `lines`. */
export function hardCodedResultsIn(
  { root, language }: ParsedFile,
  lines: ReadonlySet<number>,
): HardCodedResult[] {
  const tables = new Map<number | undefined, string[]>();
  const tableOf = (row: SgNode): string[] => {
    const id = row.parent()?.id();
    const keys = tables.get(id) ?? newKeysBeside(row, lines);
    tables.set(id, keys);
    return keys;
  };
  return findKinds(root, language.kinds.choices).flatMap((node) => {
    const line = lineOf(node);
    if (!lines.has(line)) return [];
    const kind = kindOf(node);
    const [question, answer] = halvesOf(node);
    const isBranch = /^(if|elif|ternary|conditional)_/.test(kind);
    if (isBranch && (!EQUALITY.test(question) || question.includes("typeof"))) return [];
    const inputs = literalsIn(question.replace(/(?<=\w)\[("\w*"|'\w*'|\d+)\]/g, ""));
    if (inputs.length === 0 || !isFixed(answer)) return [];
    const isRow = kind === "pair" || kind === "keyed_element";
    // `a == 1 || a == 2` and `case 1, 2` answer for each input alone.
    const isEither = /\|| or /.test(question) || /^(expression_case|switch_)/.test(kind);
    const groups = isEither ? question.split(isBranch ? /\|\|| or / : /[|,]/).map(literalsIn) : [inputs];
    const table = isRow ? tableOf(node) : undefined;
    return groups.map((group) => ({ line, inputs: group, results: literalsIn(answer), table }));
  });
}

/** The rows of a JSON file that is one table. */
export function hardCodedResultsInJson(text: string): HardCodedResult[] {
  const rows = [...text.matchAll(JSON_ROW)].map(({ 1: key = "", 2: value = "", index }) => ({
    line: text.slice(0, index).split("\n").length,
    inputs: literalsIn(/^"-?\d+"$/.test(key) ? key.slice(1, -1) : key),
    results: literalsIn(value),
  }));
  const table = rows.flatMap(({ inputs }) => inputs);
  return rows.map((row) => ({ ...row, table }));
}

function newKeysBeside(row: SgNode, lines: ReadonlySet<number>): string[] {
  return (row.parent()?.children() ?? [])
    .filter((other) => other.kind() === row.kind() && lines.has(lineOf(other)))
    .flatMap((other) => literalsIn(partsOf(other)[0]?.text() ?? "").slice(0, 1));
}

function halvesOf(node: SgNode): [question: string, answer: string] {
  const codeOf = (part: SgNode): string =>
    (kindOf(part).endsWith("block") ? partsOf(part) : [part]).map((inner) => inner.text()).join(" ");
  const [first, ...rest] = partsOf(node);
  const [condition, consequence] = [node.field("condition"), node.field("consequence")];
  if (condition && consequence) return [condition.text(), codeOf(consequence)];
  if (node.kind() === "conditional_expression") return [rest[0]?.text() ?? "", first?.text() ?? ""];
  return [first?.text() ?? "", rest.map(codeOf).join(" ")];
}

function isFixed(answer: string): boolean {
  if (answer.length > 500 || /\b(throw|raise|panic|Err)\b/.test(answer)) return false;
  const isValue = literalsIn(answer).length > 0 || /\b(true|false)\b/i.test(answer);
  return isValue && !/[a-z]/i.test(answer.replace(LITERAL, " ").replace(PACKAGING, ""));
}
