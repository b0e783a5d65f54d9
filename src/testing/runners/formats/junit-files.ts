import fs from "node:fs";
import path from "node:path";
import { type JUnitCase, readJUnit } from "./junit.ts";

/** Several JUnit files as one report: their texts, by path from `dir`. Empty if there are none. */
export function joinJUnitFiles(dir: string, files: readonly string[]): string {
  const texts = files.map((file) => [path.relative(dir, file), fs.readFileSync(file, "utf8")]);
  return files.length > 0 ? JSON.stringify(Object.fromEntries(texts)) : "";
}

export async function readJUnitFiles(report: string): Promise<(JUnitCase & { reportedIn: string })[]> {
  const files = Object.entries(JSON.parse(report) as Record<string, string>);
  const cases = await Promise.all(
    files.map(async ([reportedIn, xml]) => (await readJUnit(xml)).map((test) => ({ ...test, reportedIn }))),
  );
  return cases.flat();
}
