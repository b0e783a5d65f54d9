// Rust compiles a file of tests only while a `mod` line names it, so they can be switched off from another file.
import { posix } from "node:path";
import { type FileVersion, headLineOf } from "../../../core/change.ts";
import type { Observation } from "../../../core/finding.ts";
import { findKinds, lineOf, nameOf } from "../../../languages/nodes.ts";
import { parse } from "../../../languages/parse.ts";
import { scopeMarkers } from "../../../languages/rust/tests.ts";
import type { IntegrityCheck } from "../check.ts";

const HOLDS_TESTS = /^\s*#\[[\w:]*test\w*[\](]/m;
/** Other ways to bring a file in. */
const INCLUSION = /automod::|include!|#\[path\b/g;

export const checkDetachedModules: IntegrityCheck = async (change, { head }) => {
  const files = change.files.filter(({ path }) => path.endsWith(".rs"));
  const findings: Observation[] = [];
  for (const file of files) {
    const { before, after, path } = file;
    if (!before || !after || inclusionsIn(after) > inclusionsIn(before)) continue;
    const kept = modulesOf(after);
    for (const [name, line] of modulesOf(before)) {
      if (kept.has(name)) continue;
      const isMoved = files.some(
        (other) => modulesOf(other.after).has(name) && !modulesOf(other.before).has(name),
      );
      const texts = isMoved ? [] : await head.readAll(placesOf(name, path));
      const orphan = [...texts].find(([, text]) => HOLDS_TESTS.test(text))?.[0];
      if (!orphan) continue;
      findings.push({
        rule: "test-undiscovered",
        file: path,
        line: headLineOf(file, line),
        severity: "P1",
        blocks: "always",
        issue: `The tests in ${orphan} no longer run, as \`mod ${name};\` is gone or switched off.`,
        suggestion: "Restore the declaration, or delete the file with the code that it tests.",
        subject: orphan,
      });
    }
  }
  return { findings };
};

const inclusionsIn = ({ text }: FileVersion): number => text.match(INCLUSION)?.length ?? 0;

/** The modules in other files that some build includes, each with the line that declares it. */
function modulesOf(version: FileVersion | undefined): Map<string, number> {
  const parsed = version && /\bmod \w+;/.test(version.text) ? parse(version) : undefined;
  return new Map(
    (parsed ? findKinds(parsed.root, ["mod_item"]) : [])
      .filter((node) => !node.field("body") && scopeMarkers(node).every(({ condition }) => condition))
      .map((node) => [nameOf(node), lineOf(node)]),
  );
}

function placesOf(name: string, parent: string): string[] {
  const { dir, name: stem } = posix.parse(parent);
  // Cargo builds each file that lies straight in `tests` as a crate, whether or not another names it.
  if (posix.basename(dir) === "tests" && stem !== "mod") return [posix.join(dir, name, "mod.rs")];
  const folder = /^(lib|main|mod)$/.test(stem) ? dir : posix.join(dir, stem);
  return [posix.join(folder, `${name}.rs`), posix.join(folder, name, "mod.rs")];
}
