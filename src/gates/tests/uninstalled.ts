import type { TestResult } from "../../testing/runners/runner.ts";

/** A name with a dot may be a generated file of the project's own. */
const NO_MODULE = /\bModuleNotFoundError: No module named '(\w+)'/;

/** What to do about an old failure that comes from the environment, and not from the code. */
export function installRemedy({ message = "" }: TestResult): string | undefined {
  const name = NO_MODULE.exec(message)?.[1];
  return (
    name &&
    `Python cannot find "${name}". Install the project and its test dependencies, or activate the virtual environment that has them.`
  );
}
