// docs/languages.md is made from the registries. `npx vitest run test/docs -u` writes it anew.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { parserFor } from "../../src/gates/syntax/parsers/index.ts";
import { LANGUAGES } from "../../src/languages/index.ts";
import { coversFile } from "../../src/linters/plan.ts";
import { LINTERS } from "../../src/linters/registry.ts";
import { scriptsRunning } from "../../src/linters/scripts.ts";
import { RUNNERS } from "../../src/testing/runners/index.ts";
import { checkoutRoot } from "../support/project.js";

const code = (text) => `\`${text.replaceAll("|", "\\|")}\``;
const table = (heads, rows) =>
  [heads, heads.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");

/** A tool counts as run once its real output is recorded as a fixture. */
function marked(kind, { name }) {
  return fs.existsSync(path.join(checkoutRoot, "test/fixtures", kind, name.replace(":", "-")))
    ? name
    : `${name} †`;
}

function languageRow({ name, extensions }) {
  const file = `file${extensions[0]}`;
  const linters = LINTERS.filter((linter) => coversFile(linter, file)).map((linter) =>
    marked("linters", linter),
  );
  const runners = RUNNERS.filter((runner) => runner.tests(file)).map((runner) => marked("runners", runner));
  return [name, parserFor({ path: file, text: "" }).name, linters.join(", "), runners.join(", ")];
}

const SCRIPTS = scriptsRunning(/any/).map(({ file }) => file);

function linterRow(linter) {
  const own = linter.usedWhen === "always" ? [] : linter.usedWhen;
  const isScripted = SCRIPTS.every((script) => own.some(({ file }) => file === script));
  const markers = own
    .filter(({ file }) => !isScripted || !SCRIPTS.includes(file))
    .map(({ file, section }) => code(file) + (section ? "\\*" : ""));
  const shown = [...new Set(markers), ...(isScripted ? ["a script"] : [])];
  return [marked("linters", linter), linter.covers.map(code).join(" "), shown.join(", ") || "always"];
}

test("the manual lists every language and tool", async () => {
  const languages = [
    ...new Map(LANGUAGES.toReversed().map((language) => [language.id, language])).values(),
  ].reverse();
  await expect(`# Languages and tools

This page is generated from the code. † marks a tool that was never run: its reader follows the tool's
documentation alone. Every other tool's reader is tested on its recorded output.

## Languages

The scans work on all of these with nothing installed.

${table(["Language", "Confirms a syntax error", "Linters", "Test runners"], languages.map(languageRow))}

## Linters

A [linter](gates/lint.md) checks a file only if one of its markers lies in that file's folder or above. A marker
with \\* counts only where it mentions the tool. "A script" is a call of the tool in a build file, \`package.json\`,
pre-commit or CI.

${table(["Tool", "Checks", "Markers"], LINTERS.map(linterRow))}
`).toMatchFileSnapshot("../../docs/languages.md");
});
