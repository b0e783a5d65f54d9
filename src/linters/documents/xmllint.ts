import { systemInstallCommand } from "../../platform/system-packages.ts";
import type { Linter } from "../linter.ts";
import { readLines } from "../output.ts";
import { scriptsRunning } from "../scripts.ts";

const LINE =
  /^(?<file>\.\/.+?):(?<line>\d+): (?<rule>parser|namespace) (?<level>error|warning) : (?<message>.+)/;

/** Checks form and namespaces. Which schema goes with which file is known only to the project's scripts. */
export const xmllint: Linter = {
  name: "xmllint",
  covers: ["*.{xml,xsd,xsl,xslt}"],
  usedWhen: scriptsRunning(/xmllint/),
  scope: "files",
  program: "xmllint",
  install: systemInstallCommand("xmllint"),
  versionArgs: ["--version"],
  command: ({ program, files }) => [program, "--noout", "--nonet", ...files],
  ranWith: [0, 1, 4],
  read: ({ stderr }) =>
    readLines(stderr, LINE).map((said) => ({
      ...said,
      // The entity may be declared in a DTD or a parent document, which is not loaded.
      level: /^Entity .* not defined/.test(said.message) ? "warning" : said.level,
    })),
};
