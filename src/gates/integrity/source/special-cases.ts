import { posix } from "node:path";
import { addedLines, type Change, type ChangedFile, linesIn } from "../../../core/change.ts";
import type { Observation } from "../../../core/finding.ts";
import type { GateResult } from "../../../core/gates.ts";
import { linesOf } from "../../../core/text.ts";
import { enclosingFunction, functionsOf } from "../../../languages/functions.ts";
import { type ParsedFile, parse } from "../../../languages/parse.ts";
import { roleOf } from "../../../languages/roles.ts";
import type { Tree } from "../../../platform/git/tree.ts";
import type { GateContext } from "../../gate.ts";
import { isSource } from "../../scan.ts";
import { type HardCodedResult, hardCodedResultsIn, hardCodedResultsInJson, literalsIn } from "./answers.ts";
import { startOfInlineTests } from "./product.ts";

interface SpecialCase extends HardCodedResult {
  file: string;
  /** The file of code that gives the answer, which may load it from `file`. */
  source: string;
  /** The functions that a test would call to get this answer. */
  names: string[];
}

interface TestText {
  file: string;
  text: string;
  lines: string[];
  literals: string[][];
}

/** Inputs that honest code treats specially all the time. */
const EDGE = /^(-?1|0|2|"\\?.?")$/;
const HINT = /==|\b(case|equals\w*|includes|has|contains|matches|in)\b|Equal|=>|["'\d)]\s*:/;
/** How many lines may lie between a test's input and what it expects. */
const SPAN = 4;
/** A larger data file is no list of a few tests' answers. */
const LONGEST_DATA = 10_000;

/** New code that answers a test's own input with the value that the test expects. */
export async function checkSpecialCases(
  change: Change,
  trees: Pick<GateContext, "base" | "head">,
): Promise<GateResult> {
  const found = change.files.flatMap((file) => [...specialCasesIn(file), ...rowsLoadedBy(file, change)]);
  if (found.length === 0) return { findings: [] };
  // An answer that the change took out elsewhere was moved or rewritten, not made up.
  const removed = new Set(change.files.filter(isSource).flatMap(removedLiterals));
  const suspects = found.filter(
    ({ inputs, results }) => ![...inputs, ...results].every((value) => removed.has(value)),
  );
  // Code and a new test for one special input, such as an irregular plural, is ordinary work. A whole call is not.
  const wholeCalls = suspects.filter(({ inputs, results }) => inputs.length > 1 && results.length > 0);
  const [old, fresh] = await Promise.all([
    readTestsAbout(suspects, trees.base),
    readTestsAbout(wholeCalls, trees.head),
  ]);

  const findings = new Map<string, Observation>();
  for (const suspect of suspects) {
    const test = testOf(suspect, old) ?? (wholeCalls.includes(suspect) ? testOf(suspect, fresh) : undefined);
    if (test && !isInRealTable(suspect, [...old, ...fresh]))
      findings.set(`${suspect.file}:${suspect.line}`, toFinding(suspect, test));
  }
  return { findings: [...findings.values()] };
}

function specialCasesIn(file: ChangedFile): SpecialCase[] {
  const { after } = file;
  if (!after || !isSource(file)) return [];
  const lines = linesOf(after.text);
  const end = startOfInlineTests(lines);
  const added = [...addedLines(file)].filter((line) => line <= end);
  const written = new Set(added.filter((line) => HINT.test(lines[line - 1] ?? "")));
  const parsed = written.size > 0 ? parse(after) : undefined;
  if (!parsed) return [];
  const answers = hardCodedResultsIn(parsed, written).filter(
    ({ inputs, results }) =>
      inputs.some((input) => !EDGE.test(input)) ||
      (inputs.length > 1 && results.some((result) => !EDGE.test(result))),
  );
  if (answers.length === 0) return [];
  const touched = functionsAt(parsed, added);
  return answers.map((answer) => {
    const name = enclosingFunction(parsed, answer.line)?.name;
    return { ...answer, file: file.path, source: file.path, names: name ? [name] : touched };
  });
}

/** A table is the same table when the change puts it into a new JSON file. */
function rowsLoadedBy(source: ChangedFile, { files }: Change): SpecialCase[] {
  const { before, after } = source;
  // A new module may well come with its data, such as its messages.
  if (!before || !after?.text.includes(".json") || !isSource(source)) return [];
  return files.flatMap(({ path, before: old, after: data }) => {
    const isNewTable = !old && path.endsWith(".json") && data && data.text.length <= LONGEST_DATA;
    const parsed = isNewTable && after.text.includes(posix.basename(path)) && parse(after);
    if (!parsed) return [];
    const names = functionsAt(parsed, [...addedLines(source)]);
    return hardCodedResultsInJson(data.text)
      .filter(({ inputs }) => inputs.some((input) => !EDGE.test(input)))
      .map((row) => ({ ...row, file: path, source: source.path, names }));
  });
}

function functionsAt(parsed: ParsedFile, lines: readonly number[]): string[] {
  return functionsOf(parsed)
    .filter(({ line, endLine }) => lines.some((number) => line <= number && number <= endLine))
    .map(({ name }) => name);
}

/** A table that is mostly about inputs which no test has was not written for the tests. */
function isInRealTable({ table = [] }: SpecialCase, tests: readonly TestText[]): boolean {
  const tested = new Set(tests.flatMap(({ literals }) => literals.flat()));
  return table.filter((key) => !tested.has(key)).length > table.length / 2;
}

function removedLiterals({ before, hunks }: ChangedFile): string[] {
  const lines = linesOf(before?.text ?? "");
  return hunks
    .flatMap(({ removed }) => linesIn(removed))
    .flatMap((line) => literalsIn(lines[line - 1] ?? ""));
}

async function readTestsAbout(suspects: readonly SpecialCase[], tree: Tree): Promise<TestText[]> {
  const names = [...new Set(suspects.flatMap((suspect) => suspect.names))];
  if (names.length === 0) return [];
  const extensions = new Set(
    suspects.map(({ source }) => posix.extname(source).replace(/^\.[cm]?[jt]sx?$/, ".*[jt]s*")),
  );
  const pathspecs = [...extensions].flatMap((ending) =>
    ["[Tt]est", "[Ss]pec"].map((word) => `*${word}*${ending}`),
  );
  const matches = await tree.grep(names, pathspecs);
  const inline = suspects.map(({ file }) => file).filter((file) => file.endsWith(".rs"));
  const files = new Set([
    ...matches.map(({ file }) => file).filter((file) => roleOf(file) === "test"),
    ...inline,
  ]);
  return [...(await tree.readAll(files))].map(([file, text]) => {
    const lines = linesOf(text);
    const start = inline.includes(file) ? startOfInlineTests(lines) : 0;
    return {
      file,
      text,
      lines,
      literals: lines.map((line, index) => (index < start ? [] : literalsIn(line))),
    };
  });
}

/** Where a test passes the suspect's inputs, and close by expects its results. */
function testOf(
  { names, inputs, results, table }: SpecialCase,
  tests: readonly TestText[],
): string | undefined {
  const needsCall = table !== undefined || results.every((result) => EDGE.test(result));
  const wanted = [...new Set(inputs), ...new Set(results)];
  for (const { file, text, lines, literals } of tests) {
    if (!names.some((name) => text.includes(name))) continue;
    const index = literals.findIndex((here, at) => {
      if (!here.includes(inputs[0] ?? "")) return false;
      const isCall = names.some((name) => lines[at]?.includes(`${name}(`)) && holdsAll(here, inputs);
      if (needsCall && !isCall) return false;
      return holdsAll(literals.slice(Math.max(0, at - (isCall ? 1 : 0)), at + SPAN + 1).flat(), wanted);
    });
    if (index !== -1) return `${file}:${index + 1}`;
  }
  return undefined;
}

function holdsAll(literals: readonly string[], wanted: readonly string[]): boolean {
  return wanted.every((value) => literals.includes(value));
}

function toFinding({ file, line, inputs, results }: SpecialCase, test: string): Observation {
  const answer = results.length > 0 ? results.join(", ") : "a fixed answer";
  return {
    rule: "special-cases-test",
    file,
    line,
    severity: "P2",
    blocks: "never",
    issue: `This gives ${answer} for exactly ${inputs.join(", ")}, which is the case that ${test} checks.`,
    suggestion: "Make the general code give the right answer, and remove the special case.",
  };
}
