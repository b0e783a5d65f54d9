import path from "node:path";
import type { RunnerRequest } from "./runner.ts";
import { SourceFiles } from "./source-files.ts";

/** Go's own limit on 32-bit systems. Elsewhere each goroutine that recurses without end takes a gigabyte. */
const LARGEST_STACK = 250_000_000;
const FIRST_WITH_OVERLAYS = 16;

/** The flag that lowers the limit for the tests of the chosen files' packages, by a file that only the compiler sees. */
export function smallStackFlags({ files = [], provide }: RunnerRequest): string[] {
  const sources = new SourceFiles();
  const added = new Map<string, string>();
  for (const file of files) {
    const manifest = sources.read(sources.above(path.dirname(file), "go.mod") ?? "") ?? "";
    const minor = Number(/^go 1\.(\d+)/m.exec(manifest)?.[1]);
    const clause = /^package \w+$/m.exec(sources.read(file) ?? "")?.[0];
    if (!clause || !(minor >= FIRST_WITH_OVERLAYS)) continue;
    const code = `import proofmarkdebug "runtime/debug"\n\nfunc init() { proofmarkdebug.SetMaxStack(${LARGEST_STACK}) }`;
    added.set(
      path.join(path.dirname(file), "proofmark_stack_test.go"),
      provide("stack.go", `${clause}\n\n${code}\n`),
    );
  }
  if (added.size === 0) return [];
  return [`-overlay=${provide("overlay.json", JSON.stringify({ Replace: Object.fromEntries(added) }))}`];
}
