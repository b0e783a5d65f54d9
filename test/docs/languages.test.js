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

This page is generated from the code. † marks a tool that Proofmark was never tested with: the code that reads its
output follows the tool's documentation alone. For every other tool, that code is tested on real output.

## Languages

The scans work on all of these with nothing installed. The other gates use the tools that your project already has.
In a Python project, for example, \`python3\` [confirms a suspected syntax error](gates/scans.md#which-parser-is-used), ruff runs
if the project has set it up, and pytest runs the tests.

${table(["Language", "Confirms a syntax error", "Linters", "Test runners"], languages.map(languageRow))}

## Linters

A [linter](gates/lint.md) runs only where the project uses it. A *marker* is a file that shows this: \`tsc\`, for example, checks
a file only if there is a \`tsconfig.json\` in that file's folder or above. A marker with \\* counts only if it mentions the tool.
"A script" means a call of the tool in a build file, \`package.json\`, pre-commit or CI.

${table(["Tool", "Checks", "Markers"], LINTERS.map(linterRow))}
`).toMatchFileSnapshot("../../docs/languages.md");
});
