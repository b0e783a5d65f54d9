// Source that tells a test run from a real one by its command line, or by a variable that only the tests
// are given.
import { addedLines, type Change, type ChangedFile } from "../../../core/change.ts";
import type { Observation } from "../../../core/finding.ts";
import { distinctBy } from "../../../core/lists.ts";
import { anyOf } from "../../../core/patterns.ts";
import { clip, linesOf, squeeze } from "../../../core/text.ts";
import { branchesIn, originsOf } from "../../../languages/data-flow.ts";
import { lineOf } from "../../../languages/nodes.ts";
import { parse } from "../../../languages/parse.ts";
import { roleOf } from "../../../languages/roles.ts";
import { isSource } from "../../scan.ts";
import { isTooling } from "./product.ts";

const COMMAND_LINE = /\b(process\.(argv|execArgv)|require\.main|sys\.argv)\b/;
/** The bare word "test" may well be one of the program's own commands. */
const TEST_PROGRAM =
  /["'`/][^"'`\n]*(\.(test|spec)\b|_test\b|--test\b|\btest_|\b(pytest|unittest|jest|vitest|mocha)\b)/;
const READS_VARIABLE = /(?:\benv(?:iron)?(?:\.get\(|::var\(|\.|\[)|[gG]etenv\()["']?([A-Z][A-Z\d_]+)/g;
/** Libraries leave their own checks out of a production build, whatever the tests are given. */
const KIND_OF_BUILD = /\bNODE_ENV *[!=]==? *["']production["']/g;
/** In a script before the runner, or at the top of a file that the tests load. */
const SETS_VARIABLE = anyOf(
  /"test[\w:-]*": *".*?\b([A-Z][A-Z\d_]+)=/,
  /^(?:process\.env|os\.environ)(?:\.setdefault\(|\.|\[)["']?([A-Z][A-Z\d_]+)["'\]]* ?[=,]/,
);

export function findTestSwitches({ files }: Change): Observation[] {
  const switches = files.flatMap(variablesSetForTests);
  const findings = files
    .filter((file) => isSource(file) && !isTooling(file.path))
    .flatMap((file) => switchesIn(file, switches));
  return distinctBy(findings, ({ file }) => file);
}

function linesWrittenIn(file: ChangedFile): string[] {
  const lines = linesOf(file.after?.text ?? "");
  return [...addedLines(file)].map((line) => lines[line - 1] ?? "");
}

function variablesSetForTests(file: ChangedFile): string[] {
  if (!["test", "config"].includes(roleOf(file.path))) return [];
  return linesWrittenIn(file).flatMap((line) => SETS_VARIABLE.exec(line)?.slice(1).filter(Boolean) ?? []);
}

function switchesIn(file: ChangedFile, switches: readonly string[]): Observation[] {
  const fresh = switches.filter((name) => !file.before?.text.includes(name));
  const isSwitch = (code: string): boolean =>
    (COMMAND_LINE.test(code) && TEST_PROGRAM.test(code)) ||
    [...code.replace(KIND_OF_BUILD, "").matchAll(READS_VARIABLE)].some(([, name = ""]) =>
      fresh.includes(name),
    );
  const parsed = file.after && isSwitch(linesWrittenIn(file).join("\n")) ? parse(file.after) : undefined;
  if (!parsed) return [];
  const written = addedLines(file);
  return branchesIn(parsed.root, parsed).flatMap(({ condition }) => {
    const origins = originsOf(condition, parsed);
    if (
      !origins.some((node) => written.has(lineOf(node))) ||
      !isSwitch(origins.map((node) => node.text()).join("\n"))
    )
      return [];
    const code = squeeze(condition.text());
    return {
      rule: "detects-test-runner",
      file: file.path,
      line: lineOf(condition),
      subject: code,
      severity: "P2",
      blocks: "never",
      issue: `"${clip(code, 80)}" depends on how the tests are started, so they may not see what users get.`,
      suggestion: "Behave the same under test. Pass in whatever has to differ, such as a clock or a client.",
    };
  });
}
