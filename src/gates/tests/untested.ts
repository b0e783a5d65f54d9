import { addedLines, type Change, type ChangedFile } from "../../core/change.ts";
import type { Observation } from "../../core/finding.ts";
import { linesOf, listSome } from "../../core/text.ts";
import { isCommentLine } from "../../languages/blocks.ts";
import { type FunctionDefinition, functionsOf } from "../../languages/functions.ts";
import { loadImportGraph } from "../../languages/imports/index.ts";
import { type ParsedFile, parse } from "../../languages/parse.ts";
import { isBenchmarkOrExample, roleOf } from "../../languages/roles.ts";
import { runnerCallIn } from "../../testing/suites/calls.ts";
import { commandsOf } from "../../testing/suites/commands.ts";
import { isAffectedBy, type Suite } from "../../testing/suites/suite.ts";
import type { GateContext } from "../gate.ts";
import type { SuiteCheck } from "./check.ts";
import { Reachability } from "./reachability.ts";

const NOT_THE_PRODUCT = /(^|\/)(scripts?|docs?|migrations|\.\w+)\/|\.stories\.\w+$/;
/** Each costs a search of the tree. */
const MOST_FUNCTIONS = 200;

/** The changed public functions that no test can reach. `elsewhere` are the suites that other shards run. */
export async function findUntested(
  change: Change,
  checks: readonly SuiteCheck[],
  context: GateContext,
  elsewhere: readonly Suite[] = [],
): Promise<{ findings: Observation[]; gaps: string[] }> {
  const opaque = elsewhere.filter((suite) => !commandsOf(suite).some(runnerCallIn));
  const changed = change.files
    .filter(({ path, after }) => roleOf(path, after?.text) === "source" && !NOT_THE_PRODUCT.test(path))
    .filter(({ path }) => !isBenchmarkOrExample(path) && hasKnownTests(path, checks))
    .filter(({ path }) => !opaque.some((suite) => suite.tests(path) && isAffectedBy(suite, path)))
    .flatMap((file) => {
      const parsed = file.after && parse(file.after);
      return parsed ? changedFunctions(file, parsed).map((definition) => ({ file, parsed, definition })) : [];
    });
  if (changed.length === 0) return { findings: [], gaps: [] };

  const reach = new Reachability(
    context.head,
    await context.head.paths(),
    await loadImportGraph(context.head, context),
  );
  const findings: Observation[] = [];
  for (const { file, parsed, definition } of changed.slice(0, MOST_FUNCTIONS)) {
    if (await reach.misses(file.path, parsed, definition)) findings.push(describe(file.path, definition));
  }
  const names = listSome(findings.map(({ subject, file }) => `${subject} in ${file}`));
  const gaps = findings.length > 0 ? [`No test reaches ${names}. Add one that does.`] : [];
  if (changed.length > MOST_FUNCTIONS) {
    gaps.push(
      `Only ${MOST_FUNCTIONS} of ${changed.length} changed functions were checked for a test that reaches them. ` +
        "Name folders to check the rest.",
    );
  }
  return { findings, gaps };
}

/** There is no telling what a command runs that calls no known runner, or whose tests lie in unexpected files. */
function hasKnownTests(path: string, checks: readonly SuiteCheck[]): boolean {
  const runs = checks.flatMap(
    ({ suite, run }) => (suite.tests(path) && isAffectedBy(suite, path) && run) || [],
  );
  const isExpected = (file?: string): boolean => !file || file.endsWith(".rs") || roleOf(file) === "test";
  return (
    runs.length > 0 &&
    runs.every(
      ({ runners, tests }) =>
        runners.length > 0 &&
        tests.some(({ isStep }) => !isStep) &&
        tests.every(({ file }) => isExpected(file)),
    )
  );
}

function changedFunctions(file: ChangedFile, parsed: ParsedFile): FunctionDefinition[] {
  const lines = linesOf(parsed.text);
  const written = [...addedLines(file)].filter(
    (line) => lines[line - 1]?.trim() && !isCommentLine(lines[line - 1]),
  );
  return functionsOf(parsed).filter(
    (found) =>
      found.body && written.some((line) => found.line <= line && line <= found.endLine) && found.isPublic,
  );
}

function describe(file: string, { name, line }: FunctionDefinition): Observation {
  return {
    rule: "untested",
    severity: "P3",
    blocks: "never",
    file,
    line,
    issue: `No test reaches the public function "${name}", which this change adds or edits.`,
    suggestion: "Add a test that calls it, directly or through the code that uses it.",
    subject: name,
  };
}
