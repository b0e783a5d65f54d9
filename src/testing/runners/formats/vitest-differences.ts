import type { ReportedTest } from "../runner.ts";

const RULE = /^⎯+.*$/m;
const HEADING = /^ FAIL +(?:\|.*?\| +)?(?<file>.+?) > (?<name>.+)$/gm;
const DIFFERENCE = /^(- Expected|Expected:)[\s\S]*?(?=^ ❯ )/m;
const FIRST_FRAME = /\n(?=\s+at )|$/;

/** Vitest's JSON says only that two values differ. How they differ is in what it prints. */
export function withDifferences(tests: readonly ReportedTest[], output: string): ReportedTest[] {
  const printed = output.split(RULE).flatMap((block) => {
    const difference = DIFFERENCE.exec(block)?.[0].trim();
    // Tests that fail alike share one block.
    const headings = difference ? [...block.matchAll(HEADING)] : [];
    return headings.map(({ groups }) => ({ file: groups?.file, name: groups?.name, difference }));
  });
  return tests.map((test) => {
    if (!test.message) return test;
    const [own, namesake] = printed.filter(
      ({ file, name }) => name === test.name && test.file?.endsWith(`/${file}`),
    );
    if (!own || namesake) return test;
    return { ...test, message: test.message.replace(FIRST_FRAME, (end) => `\n${own.difference}${end}`) };
  });
}
