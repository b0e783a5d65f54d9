// StrykerJS, given the changed lines, per-test coverage and every core. The project must have it installed.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

/** Every peer gives its time, how many mutants it tried, and the lines on which one lived. */
export async function runPeer({ clone, changed, options, run }) {
  const [config, fileName] = ["stryker.json", "report.json"].map((name) =>
    path.join(clone.project.folder, name),
  );
  const settings = {
    coverageAnalysis: "perTest",
    concurrency: os.availableParallelism(),
    mutate: [...changed].flatMap(([file, lines]) => rangesOf(lines).map((range) => `${file}:${range}`)),
    // What a failed run leaves behind would count as a part of the next change.
    cleanTempDir: "always",
    reporters: ["json"],
    jsonReporter: { fileName },
  };
  fs.writeFileSync(config, JSON.stringify({ ...settings, ...options }));
  fs.rmSync(fileName, { force: true });
  const { ms, stdout, stderr } = await run(["node_modules/.bin/stryker", "run", config]);
  if (!fs.existsSync(fileName))
    return { ms, mutants: 0, weakLines: [], error: `${stdout}${stderr}`.slice(-2000) };
  const mutants = Object.entries(JSON.parse(fs.readFileSync(fileName, "utf8")).files).flatMap(
    ([file, result]) =>
      result.mutants.map(({ status, location }) => ({ status, place: `${file}:${location.start.line}` })),
  );
  const weak = mutants.filter(({ status }) => status === "Survived" || status === "NoCoverage");
  return { ms, mutants: mutants.length, weakLines: [...new Set(weak.map(({ place }) => place))] };
}

/** Stryker makes a mutant only if one range holds all of it. */
function rangesOf(lines) {
  const firsts = lines.filter((line) => !lines.includes(line - 1));
  const lasts = lines.filter((line) => !lines.includes(line + 1));
  return firsts.map((first, at) => `${first}-${lasts[at]}`);
}
