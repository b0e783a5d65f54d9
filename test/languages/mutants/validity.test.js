import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { applyMutant } from "../../../src/core/mutation/mutant.ts";
import { LANGUAGES } from "../../../src/languages/index.ts";
import { findKinds } from "../../../src/languages/nodes.ts";
import { testWith } from "../../support/tools.js";
import { SAMPLES } from "./samples.js";
import { mutantsIn, parsed } from "./support.js";

test("there is a sample of every language", () => {
  const sampled = Object.entries(SAMPLES).map(([path, text]) => parsed(path, text).language.id);
  expect(new Set(sampled)).toEqual(new Set(LANGUAGES.map(({ id }) => id)));
});

test.each(Object.entries(SAMPLES))("every mutant of %s parses, and sites nest", (path, text) => {
  const mutants = mutantsIn(path, text);
  expect(mutants.length).toBeGreaterThan(4);
  for (const mutant of mutants) {
    const { start, end, original, replacement } = mutant;
    expect(text.slice(start, end)).toBe(original);
    expect(replacement).not.toBe(original);
    expect(findKinds(parsed(path, applyMutant(text, mutant)).root, ["ERROR"]), replacement).toEqual([]);
    expect(mutants.filter((other) => start < other.start && other.start < end && end < other.end)).toEqual(
      [],
    );
  }
});

/** Each mutant is a file of its own, so that one run of the compiler checks them all. */
const COMPILERS = [
  {
    sample: "shop.go",
    file: (name, text) => [`${name}/shop.go`, text],
    extra: () => ({ "go.mod": "module shop\n\ngo 1.19\n" }),
    command: ["go", "build", "./..."],
  },
  {
    sample: "shop.rs",
    file: (name, text) => [`${name}.rs`, text],
    extra: (names) => ({ "lib.rs": names.map((name) => `pub mod ${name};`).join("\n") }),
    command: ["rustc", "--crate-type=lib", "--emit=metadata", "-Awarnings", "lib.rs"],
  },
  {
    sample: "Shop.java",
    file: (name, text) => [`${name}/Shop.java`, `package ${name};${text}`],
    command: ["javac"],
  },
  { sample: "shop.c", file: (name, text) => [`${name}.c`, text], command: ["gcc", "-fsyntax-only"] },
  { sample: "shop.py", file: (name, text) => [`${name}.py`, text], command: ["python3", "-m", "py_compile"] },
];

for (const { sample, file, extra, command } of COMPILERS) {
  const [program, ...args] = command;
  testWith(program)(`${program} accepts every mutant of ${sample}`, () => {
    const cwd = mkdtempSync(join(tmpdir(), "mutants-"));
    onTestFinished(() => rmSync(cwd, { recursive: true }));
    const texts = mutantsIn(sample, SAMPLES[sample]).map((mutant) => applyMutant(SAMPLES[sample], mutant));
    const names = texts.map((_, index) => `m${index}`);
    const files = Object.fromEntries(texts.map((text, index) => file(names[index], text)));
    for (const [path, text] of Object.entries({ ...files, ...extra?.(names) })) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), text);
    }
    const run = spawnSync(program, [...args, ...(extra ? [] : Object.keys(files))], {
      cwd,
      encoding: "utf8",
    });
    expect(run.status, run.stderr).toBe(0);
  });
}
