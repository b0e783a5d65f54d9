import fs from "node:fs";
import path from "node:path";
import { escapePattern, NAME_SEPARATOR, withoutFlags, words } from "../../projects/shell-words.ts";
import { type JUnitCase, readJUnit } from "./formats/junit.ts";
import { findFilesNamed } from "./projects.ts";
import type { ReportedTest, Runner, TestSelection } from "./runner.ts";

const SETTINGS = ["phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml"];
const INSTALLED = "vendor/bin/phpunit";
const STOPS = ["--stop-on-failure", "--stop-on-error", "--stop-on-defect"];

/** Before version 10 it takes one path at most, so files are chosen by their classes' names. */
function filterOf({ files, names }: TestSelection): string | undefined {
  const methods = names?.map((name) => name.replace(NAME_SEPARATOR, "::").replace(/ with data set .*/s, ""));
  const chosen = methods ?? files?.map((file) => `${path.basename(file, ".php")}::`);
  return chosen && `/${chosen.map(escapePattern).join("|")}/`;
}

function toResult({ file, line, classname, name, status, message }: JUnitCase): ReportedTest {
  const fullName = [classname.split(".").at(-1), name].filter(Boolean).join(NAME_SEPARATOR);
  // An "error" is an exception that the test did not expect.
  return { file, line, name: fullName, status: status === "broken" && file ? "failed" : status, message };
}

export const phpunit: Runner = {
  name: "phpunit",
  tests: (file) => file.endsWith(".php"),
  install: "composer install",
  matches: (program) => program === "phpunit" || program === "phpunit.phar",

  async detect(tree) {
    const dirs = new Set((await findFilesNamed(tree, SETTINGS)).map((file) => path.posix.dirname(file)));
    return [...dirs].map((dir) => ({
      dir,
      script: "phpunit",
      adapt: ({ root }) => (fs.existsSync(path.join(root, dir, INSTALLED)) ? INSTALLED : "phpunit"),
    }));
  },

  arguments(args, request) {
    const filter = filterOf(request);
    return [
      ...words("--log-junit", request.report, ...(filter ? ["--filter", filter] : [])),
      ...words(...(request.bail ? ["--stop-on-failure", "--stop-on-error"] : [])),
      ...withoutFlags(withoutFlags(args, STOPS), ["--log-junit", ...(filter ? ["--filter"] : [])], /./),
    ];
  },

  read: async (report) => ({ tests: (await readJUnit(report)).map(toResult) }),
};
