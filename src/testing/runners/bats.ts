import path from "node:path";
import { quote } from "../../core/shell.ts";
import { linesOf } from "../../core/text.ts";
import { withoutFlags, withoutTargets, words } from "../../projects/shell-words.ts";
import { NOT_OUR_PROJECT } from "./projects.ts";
import type { ReportedTest, Runner, RunnerReport } from "./runner.ts";

const LIBRARY = /(^|\/)(bats-\w+|test_helper|libs?)\//;
const POINT = /^(?<not>not )?ok \d+ (?<name>.*?)(?: in \d+ms)?(?<skip> # skip.*)?(?: # timeout.*)?$/;
const HOOK = /^(setup|teardown)_(file|suite)( failed)?$|^bats-gather-tests$/;

/** Reads the stream that Bats gives its formatters: TAP, with a `suite` line before each file. */
function readStream(report: string): RunnerReport {
  const tests: ReportedTest[] = [];
  let file: string | undefined;
  for (const line of linesOf(report)) {
    const last = tests.at(-1);
    const { not, name, skip } = POINT.exec(line)?.groups ?? {};
    if (line.startsWith("suite ")) file = line.slice("suite ".length);
    else if (name !== undefined && not) {
      tests.push({ file, name, status: HOOK.test(name) ? "broken" : "failed", message: "" });
    } else if (name !== undefined) tests.push({ file, name, status: skip ? "skipped" : "passed" });
    else if (line.startsWith("#") && last?.message !== undefined) {
      last.message += `${line.slice(2).replace(/, line (\d+)/, ":$1")}\n`;
    }
  }
  const planned = Number(/^1\.\.(\d+)/m.exec(report)?.[1]);
  const isCutShort = tests.length !== planned && !tests.some(({ status }) => status === "broken");
  return { tests, crashed: isCutShort, log: report };
}

/** It cannot stop at the first failure. A formatter of one's own needs Bats 1.8. */
export const bats: Runner = {
  name: "bats",
  tests: (file) => /\.(sh|bash|bats)$|(^|\/)(bin|libexec)\/[^./]+$/.test(file),
  install: "npm install --global bats",
  matches: (program) => program === "bats",

  async detect(tree) {
    const files = [...(await tree.paths())].filter(
      (file) => file.endsWith(".bats") && !NOT_OUR_PROJECT.test(file) && !LIBRARY.test(file),
    );
    const dirs = new Set(files.map((file) => quote(path.posix.dirname(file))));
    return dirs.size > 0 ? [{ dir: ".", script: `bats ${[...dirs].join(" ")}` }] : [];
  },

  arguments(args, { files, names, provide }) {
    let own = withoutFlags(args, ["-t", "--tap", "-p", "--pretty", "--abort"]);
    own = withoutFlags(own, ["-F", "--formatter", ...(names ? ["-f", "--filter"] : [])], /./);
    const pattern = names?.map((name) => name.replace(/[^\w ]/g, ".*")).join("|");
    return [
      ...words("--formatter", provide("formatter", "#!/bin/sh\nexec cat\n")),
      ...words(...(pattern ? ["--filter", `^(${pattern})$`] : [])),
      ...withoutTargets(own, files, ["-r", "--recursive"]),
      ...words(...(files ?? [])),
    ];
  },

  printsReport: "stdout",
  read: readStream,
};
