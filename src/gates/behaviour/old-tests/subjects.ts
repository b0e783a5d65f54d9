// The project's functions that a test calls, and whether the test notices when they are broken.
import { statementsOf } from "../../../languages/blocks.ts";
import { functionsOf } from "../../../languages/functions.ts";
import { loadImportGraph } from "../../../languages/imports/index.ts";
import { parseText } from "../../../languages/parse.ts";
import { roleOf } from "../../../languages/roles.ts";
import { withCanaryBefore } from "../../../testing/canary.ts";
import { keyOf } from "../../../testing/runners/runner.ts";
import type { Suite } from "../../../testing/suites/suite.ts";
import type { GateInput } from "../../gate.ts";
import type { OldTest } from "./old-test.ts";

/** Source files, each with its text at head. */
export type Sources = ReadonlyMap<string, string>;

/** A test that expects an error may take the canary for it. */
const EXPECTS_ERROR = /throws|rejects|toThrow|to\.throw|should_panic/;

/** The source that a test's file loads, or that it loaded before the change. */
export async function sourcesOf({ file }: OldTest, { context }: GateInput): Promise<Sources> {
  const graphs = await Promise.all(
    [context.base, context.head].map((tree) => loadImportGraph(tree, context)),
  );
  const loaded = new Set(graphs.flatMap((graph) => [...graph.dependenciesOf([file])]));
  return context.head.readAll([...loaded].filter((path) => roleOf(path) === "source"));
}

/** Whether the test, as edited, still passes when each function of the source that it calls throws. */
export async function passesWithoutSubjects(
  { result, code, edit }: OldTest,
  sources: Sources,
  suite: Suite,
  { change, context }: GateInput,
): Promise<boolean> {
  const called = new Set([code, ...edit.added].join("\n").match(/[\w$]+(?=\()/g));
  const broken = [...sources]
    .map(([path, text]): [string, string] => [path, withCanariesIn(called, path, text)])
    .filter(([path, text]) => text !== sources.get(path));
  if (broken.length === 0 || EXPECTS_ERROR.test(code)) return false;

  context.progress(`finding out whether "${result.name}" can still fail`);
  await using session = await context.tests.open(change.tree, suite);
  await session.edit(new Map(broken));
  const { tests } = await session.run({
    select: { files: result.file ? [result.file] : undefined, names: [result.name] },
    timeoutMs: context.config.test.timeout * 1000,
  });
  const own = tests.filter((test) => keyOf(test) === keyOf(result));
  return own.length > 0 && own.every(({ status }) => status === "passed");
}

/** Each canary moves the code after it, so the file is parsed anew for the next. */
function withCanariesIn(names: ReadonlySet<string>, path: string, text: string, done = 0): string {
  const parsed = [...names].some((name) => text.includes(name)) ? parseText(path, text) : undefined;
  const next = parsed && functionsOf(parsed).filter(({ name }) => names.has(name))[done];
  if (!parsed || !next) return text;
  const [first] = statementsOf(next.body);
  return withCanariesIn(names, path, (first && withCanaryBefore(first, parsed)) ?? text, done + 1);
}
