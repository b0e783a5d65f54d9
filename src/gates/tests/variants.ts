// The further ways in which CI runs a suite, and the changed code that no way compiles.
import { posix as path } from "node:path";
import { addedLines, type Change, type ChangedFile } from "../../core/change.ts";
import { linesOf, listSome } from "../../core/text.ts";
import { isCommentLine } from "../../languages/blocks.ts";
import { isGoFileCompiled, mayHold, rustConditionsAt } from "../../languages/build-conditions.ts";
import { roleOf } from "../../languages/roles.ts";
import { foldersAbove, isWithin } from "../../platform/folders.ts";
import type { Tree } from "../../platform/git/tree.ts";
import { optionValues } from "../../projects/ci-commands.ts";
import type { SuiteVariant } from "../../testing/runners/runner.ts";
import { commandsOf } from "../../testing/suites/commands.ts";
import type { Suite } from "../../testing/suites/suite.ts";
import type { GateInput } from "../gate.ts";
import { checkSuite, type SuiteCheck } from "./check.ts";

/** Each costs another build and another run. */
const MOST_VARIANTS = 3;

/** Runs a suite again with each set of tags, features or flags that CI uses. `first` is its plain check. */
export async function checkVariants(
  first: SuiteCheck,
  baseSuite: Suite | undefined,
  gate: GateInput,
): Promise<SuiteCheck[]> {
  const { suite } = first;
  const checks = [first];
  const needed = await neededAmong(suite.variants ?? [], first, gate);
  const others =
    suite.variants?.filter((variant) => !variant.needsServices && !needed.includes(variant)) ?? [];
  const chosen = [...needed, ...others];
  for (const { script, adapt } of chosen.slice(0, MOST_VARIANTS)) {
    if (
      checks.some(({ run, findings }) => run?.missing || findings.some(({ rule }) => rule === "introduced"))
    )
      return checks.slice(1);
    const check = await checkSuite(
      { ...suite, script, adapt },
      baseSuite && { ...baseSuite, script, adapt },
      gate,
    );
    const known = new Set(checks.flatMap(({ findings }) => findings.map(({ subject }) => subject)));
    // A variant may need what only CI has installed. That leaves a gap, and the plain run stands.
    checks.push({
      ...check,
      findings: check.findings.filter(({ rule, subject }) => rule === "introduced" || !known.has(subject)),
      gaps: [...check.gaps, ...check.faults],
      faults: [],
    });
  }
  const unrun = chosen.slice(MOST_VARIANTS).map(({ script }) => `"${script}"`);
  const gaps = unrun.length > 0 ? [`CI also runs ${listSome(unrun)}, which did not run here.`] : [];
  return [...checks.slice(1), { suite, findings: [], gaps, faults: [] }];
}

/** The variants that compile changed code which the plain run leaves out. */
async function neededAmong(
  variants: readonly SuiteVariant[],
  first: SuiteCheck,
  { change, context }: GateInput,
): Promise<SuiteVariant[]> {
  if (variants.length === 0) return [];
  const leftOut = await findUncompiled(change, [first], context.head);
  return variants.filter(({ script }) =>
    leftOut.some(({ file, conditions }) => {
      const suite = { ...first.suite, script };
      if (!conditions) return isGoFileCompiled(file.path, file.after?.text ?? "", namesIn(suite, "-tags"));
      return script.includes("--all-features")
        ? mayHold(conditions, conditions.join().match(/(?<=")[\w-]+(?=")/g) ?? [])
        : mayHold(conditions, namesIn(suite, "--features"));
    }),
  );
}

/** The gap for changed Go or Rust code that none of these runs compiled. */
export async function describeUncompiled(
  change: Change,
  checks: readonly SuiteCheck[],
  head: Tree,
): Promise<string[]> {
  const places = (await findUncompiled(change, checks, head)).map(({ file, line }) =>
    line ? `${file.path}:${line}` : file.path,
  );
  if (places.length === 0) return [];
  return [
    `No test run compiled ${listSome(places)}: that takes another build tag, feature or platform. ` +
      "Test with it in CI or a Makefile, or name a command that does in test.command.",
  ];
}

interface UncompiledCode {
  file: ChangedFile;
  /** For Rust: the first such line, and the conditions on it. */
  line?: number;
  conditions?: string[];
}

async function findUncompiled(
  change: Change,
  checks: readonly SuiteCheck[],
  head: Tree,
): Promise<UncompiledCode[]> {
  const found: UncompiledCode[] = [];
  for (const file of change.files) {
    const text = file.after?.text;
    if (text === undefined || !["source", "test"].includes(roleOf(file.path, text))) continue;
    const around = checks.filter(({ suite }) => isWithin(suite.dir, file.path));
    if (file.path.endsWith(".rs")) found.push(...(await uncompiledRust(file, around, head)));
    const ofGo = around.filter(({ run }) => file.path.endsWith(".go") && run?.runners.includes("go-test"));
    if (
      ofGo.length > 0 &&
      !ofGo.some(({ suite }) => isGoFileCompiled(file.path, text, namesIn(suite, "-tags")))
    )
      found.push({ file });
  }
  return found;
}

async function uncompiledRust(
  file: ChangedFile,
  checks: readonly SuiteCheck[],
  head: Tree,
): Promise<UncompiledCode[]> {
  const paths = await head.paths();
  const crate = foldersAbove(file.path).find((folder) => paths.has(path.join(folder, "Cargo.toml")));
  const builds = checks.flatMap(({ run }) => run?.crates ?? []).filter(({ dir }) => dir === crate);
  if (builds.length === 0) return [];
  const texts = linesOf(file.after?.text ?? "");
  const lines = [...addedLines(file)].filter(
    (line) => texts[line - 1]?.trim() && !isCommentLine(texts[line - 1]),
  );
  const conditions = await rustConditionsAt(file.path, lines, head);
  const at = conditions.findIndex((ofLine) => !builds.some(({ features }) => mayHold(ofLine, features)));
  return at < 0 ? [] : [{ file, line: lines[at], conditions: conditions[at] }];
}

/** The tags or features that a suite's command gives in an option. */
function namesIn(suite: Suite, option: string): string[] {
  const words = commandsOf(suite).flatMap((command) => command.map(({ value }) => value));
  const flags = (suite.env.GOFLAGS ?? process.env.GOFLAGS ?? "").split(" ");
  return optionValues([...words, ...flags], option, `-${option}`).flatMap((list) => list.split(/[ ,]/));
}
