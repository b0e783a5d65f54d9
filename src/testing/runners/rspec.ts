import { withoutFlags, withoutTargets, words } from "../../projects/shell-words.ts";
import { isRuby, rubyProjects } from "./ruby.ts";
import type { ReportedTest, Runner, RunnerReport } from "./runner.ts";

interface Example {
  id: string;
  full_description: string;
  status: "passed" | "failed" | "pending";
  file_path: string;
  line_number: number;
  exception?: { class: string; message: string; backtrace: string[] | null };
}

interface Results {
  examples: Example[];
  summary: { errors_outside_of_examples_count?: number };
}

function toResult({
  id,
  full_description,
  status,
  file_path,
  line_number,
  exception,
}: Example): ReportedTest {
  // A shared example's own file is not the one that runs it.
  const file = id.replace(/\[[\d:]+\]$/, "");
  const frames =
    exception?.backtrace?.filter((frame) => !/\/gems\/|\/rspec\/|\/bin\/|^<internal/.test(frame)) ?? [];
  return {
    file,
    line: file === file_path ? line_number : undefined,
    name: full_description,
    status: status === "pending" ? "skipped" : status,
    message: exception && [`${exception.class}: ${exception.message.trim()}`, ...frames].join("\n"),
  };
}

function readResults(report: string): RunnerReport {
  const { examples, summary } = JSON.parse(report) as Results;
  return { tests: examples.map(toResult), crashed: Boolean(summary.errors_outside_of_examples_count) };
}

export const rspec: Runner = {
  name: "rspec",
  tests: isRuby,
  install: "bundle install",
  matches: (program) => program === "rspec",
  detect: (tree) => rubyProjects(tree, /(^|\/)spec\/.*_spec\.rb$/, ["RSpec", "rspec", "expect"], "rspec"),

  arguments: (args, { report, files, names, bail, provide, ownArguments }) => [
    // RSpec has read its arguments by the time it loads this, and the tests must not see ours.
    ...words(
      "--require",
      provide("argv.rb", `ARGV.replace(File.read(${JSON.stringify(ownArguments())}).split("\\0"))\n`),
    ),
    ...withoutTargets(withoutFlags(args, ["--fail-fast", "--only-failures"]), files),
    ...words(
      "--format",
      "progress",
      "--format",
      "json",
      "--out",
      report,
      bail ? "--fail-fast" : "--no-fail-fast",
    ),
    // An example with no description of its own gets one only as it runs, so it cannot be chosen by name.
    ...words(...(names && !names.some(isGenerated) ? names.flatMap((name) => ["--example", name]) : [])),
    ...words(...(files ?? [])),
  ],

  read: readResults,
};

function isGenerated(name: string): boolean {
  return /\b(is expected|should|example at) /.test(name);
}
