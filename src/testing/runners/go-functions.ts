import path from "node:path";
import { SourceFiles } from "./source-files.ts";

const TEST_FUNCTION = /^[ \t]*func\s+(?!TestMain\b)((?:Test|Example|Fuzz)[\p{L}\p{N}_]*)\s*\(/gmu;
/** The names become one argument, whose length the system limits. */
const MOST_NAMES = 500;

/**
 * The tests that some of a package's test files declare, since `go test` takes only whole packages. Undefined where
 * those should run: all their test files are given, or one declares no test, as with Ginkgo's specs.
 */
export function testsDeclaredIn(files: readonly string[]): string[] | undefined {
  const sources = new SourceFiles();
  const neighbours = files.flatMap((file) => sources.list(path.dirname(file)));
  if (neighbours.every((file) => !file.endsWith("_test.go") || files.includes(file))) return undefined;
  const declared = files.map((file) =>
    [...(sources.read(file) ?? "").matchAll(TEST_FUNCTION)].flatMap(([, name]) => name ?? []),
  );
  const names = declared.flat();
  return declared.every(({ length }) => length > 0) && names.length <= MOST_NAMES ? names : undefined;
}
