import type { MutantResult } from "../../../../core/mutation/mutant.ts";
import { linesOf } from "../../../../core/text.ts";
import { type FunctionDefinition, functionsOf } from "../../../../languages/functions.ts";
import { parse } from "../../../../languages/parse.ts";
import {
  type EngineJob,
  type EngineTarget,
  HUNG,
  KILLED,
  type MutationEngine,
  type ReportedMutant,
} from "./engine.ts";

const RESULTS: Record<string, MutantResult> = {
  killed: KILLED,
  segfault: KILLED,
  timeout: HUNG,
  survived: { kind: "survived" },
  "no tests": { kind: "uncovered" },
  skipped: { kind: "invalid" },
  "caught by type check": { kind: "invalid" },
};

/** A changed function, and the pattern for the names that mutmut gives its mutants. */
interface ChangedFunction {
  target: EngineTarget;
  definition: FunctionDefinition;
  glob: string;
}

/** mutmut 3 mutates whole functions, and tells where a mutant is only when asked about it alone. */
export const mutmut: MutationEngine = {
  name: "mutmut",
  needs: { program: "mutmut", install: "pip install mutmut" },
  mutates: (path) => path.endsWith(".py"),
  async run({ targets, run }) {
    const functions = targets.flatMap(changedFunctionsIn);
    if (functions.length === 0) return [];
    await run(["mutmut", "run", ...functions.map(({ glob }) => glob)]);
    const { stdout } = await run(["mutmut", "results", "--all", "true"]);
    const reported: ReportedMutant[] = [];
    for (const [, name = "", status = ""] of stdout.matchAll(/^\s+(\S+): (.+)$/gm)) {
      const changed = functions.find(({ glob }) => `.${name}`.includes(`.${glob.replaceAll("*", "")}`));
      if (changed) reported.push({ ...(await locate(name, changed, run)), result: RESULTS[status] });
    }
    return reported;
  },
};

function changedFunctionsIn(target: EngineTarget): ChangedFunction[] {
  const parsed = parse(target.version);
  const module = /([^/]+?)(\/__init__)?\.py$/.exec(target.version.path)?.[1];
  return (parsed ? functionsOf(parsed) : []).flatMap((definition) => {
    const { node, name, line, endLine } = definition;
    const outer = node
      .ancestors()
      .find((above) => /^(function|class)_definition$/.test(String(above.kind())));
    const isChanged = [...target.lines].some((changed) => line <= changed && changed <= endLine);
    if (!isChanged || outer?.kind() === "function_definition") return [];
    const mangled = outer ? `x\u01c1${outer.field("name")?.text()}\u01c1${name}` : `x_${name}`;
    return { target, definition, glob: `*${module}.${mangled}__mutmut_*` };
  });
}

/** The diff that mutmut shows counts lines from the function's start, so go by its text. */
async function locate(
  name: string,
  { target, definition }: ChangedFunction,
  run: EngineJob["run"],
): Promise<ReportedMutant> {
  const diff = linesOf((await run(["mutmut", "show", name])).stdout);
  const hunk = diff.slice(diff.findIndex((line) => line.startsWith("@@")) + 1);
  const marked = (mark: string): string[] =>
    hunk.filter((line) => line.startsWith(mark)).map((line) => line.slice(1).trim());
  const before = hunk.filter((line) => !line.startsWith("+")).map((line) => line.slice(1).trim());
  const offset = hunk.findIndex((line) => line.startsWith("-"));

  const lines = linesOf(target.version.text);
  const index = lines.findIndex(
    (_, at) =>
      at >= definition.line - 1 && before.every((text, step) => lines[at - offset + step]?.trim() === text),
  );
  if (index === -1) throw new Error(`showed a diff for ${name} that does not fit ${target.version.path}`);
  return {
    file: target.version.path,
    line: index + 1,
    column: (lines[index]?.search(/\S/) ?? 0) + 1,
    original: marked("-").join("\n"),
    replacement: marked("+").join("\n"),
  };
}
