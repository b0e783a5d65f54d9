// Gremlins 0.6.0 in its diff mode, with every core. It must be on PATH:
//   go install github.com/go-gremlins/gremlins/cmd/gremlins@v0.6.0
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

/** Gremlins takes a hunk's added lines to be adjacent, which holds only in a diff without context. */
const NO_CONTEXT = ["GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=diff.context", "GIT_CONFIG_VALUE_0=0"];

/** `options` are more flags, by name. */
export async function runPeer({ clone, changed, options, run }) {
  const output = path.join(clone.project.folder, "report.json");
  // Its time limit is a multiple of a run that may come from Go's cache. The default ends before a mutant is compiled.
  const settings = { diff: "HEAD", workers: os.availableParallelism(), "timeout-coefficient": 10, output };
  const flags = Object.entries({ ...settings, ...options }).map(([name, value]) => `--${name}=${value}`);
  fs.rmSync(output, { force: true });
  const { ms, code, stdout, stderr } = await run(["env", ...NO_CONTEXT, "gremlins", "unleash", ...flags]);
  if (code !== 0) return { ms, mutants: 0, weakLines: [], error: `${stdout}${stderr}`.slice(-2000) };
  // It writes no report if it finds no mutant, and lists those outside the diff as skipped.
  const files = fs.existsSync(output) ? JSON.parse(fs.readFileSync(output, "utf8")).files : [];
  const mutants = files
    .filter(({ file_name: file }) => changed.has(file))
    .flatMap(({ file_name: file, mutations }) =>
      mutations.map(({ status, line }) => ({ status, place: `${file}:${line}` })),
    )
    .filter(({ status }) => status !== "SKIPPED");
  const weak = mutants.filter(({ status }) => status === "LIVED" || status === "NOT COVERED");
  return { ms, mutants: mutants.length, weakLines: [...new Set(weak.map(({ place }) => place))] };
}
