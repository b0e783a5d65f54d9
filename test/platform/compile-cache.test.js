import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { buildSync } from "esbuild";
import { expect, test } from "vitest";
import { checkoutRoot, tempDir } from "../support/project.js";

const loader = path.join(tempDir(), "compiled.cjs");
buildSync({
  entryPoints: [path.join(checkoutRoot, "src/platform/compile-cache.ts")],
  outfile: loader,
  bundle: true,
  platform: "node",
});

/** A script whose chunk answers "one", and a cache of its own. The code is kept when a process ends, so each run is one. */
function script(env = { XDG_CACHE_HOME: tempDir() }) {
  const file = path.join(tempDir(), "script.cjs");
  const answer = (word) => {
    fs.writeFileSync(path.join(file, "../chunk.cjs"), `module.exports = "${word}";`);
    fs.writeFileSync(file, 'module.exports = () => require("./chunk.cjs");');
  };
  const call = "process.stdout.write(require(process.argv[1]).requireCompiled(process.argv[2], '')())";
  const folder = path.join(env.XDG_CACHE_HOME, "proofmark/compiled");
  answer("one");
  return {
    answer,
    run: () => execFileSync(process.execPath, ["-e", call, loader, file], { env, encoding: "utf8" }),
    entries: () => fs.readdirSync(folder).map((name) => path.join(folder, name)),
  };
}

test("a second run takes the first one's code, and writes nothing", () => {
  const { run, entries } = script();
  run();
  const { ino } = fs.statSync(entries()[0]);
  expect([run(), entries().map((entry) => fs.statSync(entry).ino)]).toEqual(["one", [ino]]);
});

test("an edit of the same length, which V8 would not notice, takes effect", () => {
  const { run, answer } = script();
  run();
  answer("two");
  expect(run()).toBe("two");
});

test("damaged code is not run, and entries that nothing uses are cleared", () => {
  const { run, entries } = script();
  run();
  const [entry] = entries();
  fs.writeFileSync(entry, fs.readFileSync(entry, "latin1").replace("one", "bad"), "latin1");
  fs.writeFileSync(`${entry}-old`, "");
  fs.utimesSync(`${entry}-old`, 0, 0);
  expect([run(), entries()]).toEqual(["one", [entry]]);
});

test("with nowhere to keep code, the script still runs", () => {
  expect(script({ XDG_CACHE_HOME: "/dev/null", TMPDIR: "/dev/null" }).run()).toBe("one");
});
