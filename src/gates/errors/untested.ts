// New ways to fail, in a change that touches no test.
import type { Change, ChangedFile } from "../../core/change.ts";
import type { Observation } from "../../core/finding.ts";
import { groupBy } from "../../core/lists.ts";
import { count } from "../../core/text.ts";
import { codeOf } from "../../languages/blocks.ts";
import { languageOf } from "../../languages/index.ts";
import type { Language } from "../../languages/language.ts";
import { lineOf } from "../../languages/nodes.ts";
import type { ParsedFile } from "../../languages/parse.ts";
import { roleOfChanged } from "../scan.ts";

const RULE = "untested-error-path";

export function errorPathsIn({ root, language }: ParsedFile, file: string): Observation[] {
  const rule = language.errorHandling?.raises;
  return (rule ? root.findAll({ rule }) : [])
    .filter((node) => !/not.?(yet.)?implemented|todo|%w/i.test(node.text()))
    .map((node) => ({
      rule: RULE,
      file,
      line: lineOf(node),
      severity: "P3",
      blocks: "never",
      // Without its message, so that rewording an error does not make it new.
      subject: codeOf(node).split(/["'`]/)[0],
      issue: "This can now fail with a new error, and the change adds or edits no test.",
      suggestion: "Add a test that causes the error.",
    }));
}

/** Tells whether the change touches any test that could run a language's code. */
export function testedBy(change: Change): (language: Language) => boolean {
  const families = new Set(
    change.files.filter(holdsTests).map(({ path, after }) => languageOf(path, after?.text)?.family),
  );
  // A test in shell, or a file of cases, may drive code in any language.
  return (language) => families.has(language.family) || families.has("shell") || families.has(undefined);
}

function holdsTests(file: ChangedFile): boolean {
  if (!file.after) return false;
  const inline = file.path.endsWith(".rs") ? file.after.text.split("\n").indexOf("#[cfg(test)]") : -1;
  if (inline !== -1 && file.hunks.some(({ added }) => added.start + added.count > inline + 1)) return true;
  return ["test", "fixture"].includes(roleOfChanged(file));
}

/** Keeps a file's first untested path, and counts the others in it. */
export function oncePerFile(findings: readonly Observation[]): Observation[] {
  const paths = findings.filter(({ rule }) => rule === RULE);
  const folded = [...groupBy(paths, ({ file }) => file).values()].flatMap(([first, ...others]) => {
    if (!first || others.length === 0) return first ?? [];
    return { ...first, issue: `${first.issue} The file has ${count(others.length, "more", "more")}.` };
  });
  return [...findings.filter(({ rule }) => rule !== RULE), ...folded];
}
