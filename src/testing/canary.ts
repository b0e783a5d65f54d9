// A canary is an edit that any test which loads the file must notice. It shows that the tests load the copy.
import { languageOf } from "../languages/index.ts";
import type { LanguageId } from "../languages/language.ts";
import { hasFailed, withoutSteps } from "./runners/runner.ts";
import type { FileEdits } from "./session.ts";
import { isComplete, type SuiteRun } from "./suites/suite.ts";

const THROW = 'if (Date.now()) throw new Error("canary");';

const CANARIES: Partial<Record<LanguageId, string>> = {
  javascript: THROW,
  typescript: THROW,
  python: 'raise RuntimeError("canary")',
  ruby: 'raise "canary"',
  shell: "exit 97",
  php: '<?php throw new Error("canary"); ?>',
};

/**
 * Whether a suite does worse once these files cannot load. `run` runs it under the given edits. `unbroken` is how it
 * does without them, and may be left out for a suite that passes.
 */
export async function noticesCanary(
  texts: ReadonlyMap<string, string>,
  run: (edits: FileEdits) => Promise<SuiteRun>,
  unbroken?: SuiteRun,
): Promise<boolean> {
  const edits = new Map([...texts].map(([file, text]) => [file, withCanary(file, text)]));
  // A linter that objects to the canary does not show that the tests load it.
  const broken = withoutSteps(await run(edits));
  if (!isComplete(broken)) return true;
  if (unbroken) return damageIn(broken) > damageIn(withoutSteps(unbroken));
  return broken.crashed || broken.tests.some(hasFailed);
}

/** A script fails as it loads, so that a type check cannot pass for the tests. Anything else fails to compile. */
function withCanary(file: string, text: string): string {
  const language = languageOf(file, text)?.id;
  const canary = language && CANARIES[language];
  return canary ? text.replace(/^(#!.*\n)?/, `$&${canary}\n`) : `${text}\n) canary (\n`;
}

/** Grows with each failure, and with each test that did not run. */
function damageIn({ tests, crashed }: SuiteRun): number {
  return (
    tests.filter(hasFailed).length +
    Number(crashed) -
    tests.filter(({ status }) => status === "passed").length
  );
}
