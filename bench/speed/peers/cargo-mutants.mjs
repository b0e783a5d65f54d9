// cargo-mutants, given the change as a diff and every core. It must be on PATH.
// `options.args` are further flags: `--copy-target=true` lets a version that has it start with warm builds.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

export async function runPeer({ clone, changed, options, run }) {
  const { folder } = clone.project;
  const [diff, output] = ["change.diff", "mutants.out"].map((name) => path.join(folder, name));
  const sides = ["--src-prefix=a/", "--dst-prefix=b/"];
  fs.writeFileSync(diff, clone.git(["diff", "HEAD", ...sides, "--", ...changed.keys()]));
  fs.rmSync(output, { recursive: true, force: true });
  const flags = [
    "--workspace",
    "--in-diff",
    diff,
    "--output",
    folder,
    "--jobs",
    String(os.availableParallelism()),
  ];
  const { ms, code, stdout, stderr } = await run(["cargo", "mutants", ...flags, ...(options?.args ?? [])]);
  // It exits with 2 if it missed a mutant, and with 3 if one timed out.
  if (![0, 2, 3].includes(code))
    return { ms, mutants: 0, weakLines: [], error: `${stdout}${stderr}`.slice(-2000) };
  // It writes no report for a diff without mutants.
  const report = path.join(output, "outcomes.json");
  const outcomes = fs.existsSync(report) ? JSON.parse(fs.readFileSync(report, "utf8")).outcomes : [];
  const tried = outcomes.filter(({ scenario, summary }) => scenario.Mutant && summary !== "Unviable");
  const weak = tried
    .filter(({ summary }) => summary === "MissedMutant")
    .map(({ scenario: { Mutant } }) => `${Mutant.file}:${Mutant.span.start.line}`);
  return { ms, mutants: tried.length, weakLines: [...new Set(weak)] };
}
