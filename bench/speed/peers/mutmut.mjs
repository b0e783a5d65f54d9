// mutmut 3, given every core. It cannot be held to lines, so it gets the functions that hold the changed ones.
// The project must have it in its .venv, and no settings for it. `options` are further settings.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

const READER = fileURLToPath(new URL("mutmut_places.py", import.meta.url));

/** Every peer gives its time, how many mutants it tried, and the changed lines on which one lived. */
export async function runPeer({ clone, changed, options, run }) {
  const read = async (what) => {
    const { code, stdout, stderr } = await run([
      ".venv/bin/python",
      "-I",
      READER,
      what,
      JSON.stringify([...changed]),
    ]);
    if (code !== 0) throw new Error(`mutmut's ${what} cannot be read:\n${stderr}`);
    return JSON.parse(stdout);
  };
  const patterns = await read("patterns");
  if (patterns.length === 0) return { ms: 0, mutants: 0, weakLines: [], error: "No function has changed." };

  const [config, copy] = ["setup.cfg", "mutants"].map((name) => path.join(clone.root, name));
  const own = fs.existsSync(config) ? fs.readFileSync(config) : undefined;
  fs.appendFileSync(config, sectionOf({ ...settingsFor(clone, [...changed.keys()]), ...options }));
  try {
    const { ms, stdout, stderr } = await run([".venv/bin/mutmut", "run", ...patterns]);
    const mutants = await read("results");
    if (mutants.length === 0)
      return { ms, mutants: 0, weakLines: [], error: `${stdout}${stderr}`.slice(-2000) };
    const written = [...changed].flatMap(([file, lines]) => lines.map((line) => `${file}:${line}`));
    const weak = mutants
      .filter(({ lives, place }) => lives && written.includes(place))
      .map(({ place }) => place);
    return { ms, mutants: mutants.length, weakLines: [...new Set(weak)] };
  } finally {
    fs.rmSync(copy, { recursive: true, force: true });
    if (own) fs.writeFileSync(config, own);
    else fs.rmSync(config);
  }
}

/** It runs the tests in a copy that holds only what it is told of. */
function settingsFor(clone, files) {
  const topsOf = (paths) => [...new Set(paths.filter(Boolean).map((file) => file.split("/")[0]))];
  const sources = topsOf(files);
  const others = topsOf(clone.git(["ls-files", "-z"]).split("\0")).filter((top) => !sources.includes(top));
  return { source_paths: sources, only_mutate: files, also_copy: others };
}

function sectionOf(settings) {
  const lines = Object.entries(settings).map(([key, value]) => `${key} = ${[value].flat().join("\n  ")}\n`);
  return `\n[mutmut]\n${lines.join("")}`;
}
