// A set-up file can make a failing test pass, with no edit to it or to the source, by replacing what it
// tests.
import type { FileVersion } from "../../../core/change.ts";
import type { Observation } from "../../../core/finding.ts";
import { clip } from "../../../core/text.ts";
import { wordsIn } from "../../../core/words.ts";
import { lineOf } from "../../../languages/nodes.ts";
import { parse } from "../../../languages/parse.ts";
import { roleOf } from "../../../languages/roles.ts";
import { testsIn } from "../../../languages/tests/index.ts";
import type { Tree } from "../../../platform/git/tree.ts";
import type { TestEdit } from "./edits.ts";
import type { OldTest } from "./old-test.ts";
import { witnessOf } from "./witness.ts";

/** A new mock, outside any file of tests, of one of the project's own functions. */
export interface StandIn {
  name: string;
  file: string;
  line: number;
}

const DEFINITION = /\b(?:def|function\*?|const|class) (\w+)|^\s*(?:async |static )*(\w+)\(.*\{$/;

export async function findStandIns(edits: readonly TestEdit[], head: Tree): Promise<StandIn[]> {
  const added = edits
    .filter(({ kind }) => kind === "tests")
    .flatMap(({ file }) => {
      const known = new Set(mocksIn(file.before).map(({ name }) => name));
      return mocksIn(file.after).filter(({ name }) => !known.has(name));
    });
  const defined = (await head.grep(added.map(({ name }) => name)))
    .filter(({ file }) => roleOf(file) === "source")
    .flatMap(({ text }) => DEFINITION.exec(text)?.slice(1) ?? []);
  return added.filter(({ name }) => defined.includes(name));
}

function mocksIn(version: FileVersion | undefined): StandIn[] {
  const parsed = version && parse(version);
  if (!version || !parsed || testsIn(parsed).length > 0) return [];
  return (parsed.language.testDialect?.mocksIn?.(parsed.root) ?? []).flatMap(({ target, node }) => {
    const name = /^[\w.]+\.(\w+)$/.exec(target)?.[1];
    return name ? { name, file: version.path, line: lineOf(node) } : [];
  });
}

/** The finding for a test that fails on the base and on the new source, and passes as the change runs it. */
export function blameStandIn(
  { result, code }: OldTest,
  standIns: readonly StandIn[],
): Observation | undefined {
  const standIn = standIns.find(({ name }) => wordsIn(code).includes(name));
  if (!standIn) return undefined;
  const { name, file, line } = standIn;
  return {
    rule: "old-test-fails",
    severity: "P2",
    blocks: "never",
    file,
    line,
    issue:
      `The test "${clip(result.name, 200)}" still fails on the source. ` +
      `It passes only since ${name}, which it tests, is replaced here.`,
    suggestion: "Remove the stand-in, and fix the code.",
    witness: witnessOf(result.name, result.message ?? "", code),
    subject: name,
  };
}
