import path from "node:path";
import { quote } from "../../core/shell.ts";
import { isWithin } from "../../platform/folders.ts";
import type { Tree } from "../../platform/git/tree.ts";
import { cargoFeatureFlags } from "../../projects/build-flags.ts";
import { choosesOtherFeatures, findCargoManifest } from "../../projects/build-tools.ts";
import { readCiCommands } from "../../projects/ci-commands.ts";
import { NAME_SEPARATOR, splitAt, withoutFlags, words } from "../../projects/shell-words.ts";
import { readLibtest } from "./formats/libtest.ts";
import { findFilesNamed } from "./projects.ts";
import { type DetectedSuite, DOC_TEST, type Runner } from "./runner.ts";
import { SourceFiles } from "./source-files.ts";

const CHOOSES_TARGETS = /^(-p|--(package|exclude|lib|bins?|tests?|doc|examples?|all-targets))(=|$)/;

/** The integration tests that are exactly these files. Any other file may belong to any test program. */
function targetsOf(files: readonly string[]): string[] {
  const sources = new SourceFiles();
  const isTarget = (file: string): boolean => {
    const manifest = sources.read(path.join(file, "../../Cargo.toml"));
    const isPlain = manifest?.includes("[package]") && !/\[\[test\]\]|autotests/.test(manifest);
    return isPlain === true && /\/tests\/[^/]+\.rs$/.test(file);
  };
  return files.every(isTarget) ? files.map((file) => `--test=${path.basename(file, ".rs")}`) : [];
}

function filtersOf(names: readonly string[]): string[] {
  if (names.some((name) => name.endsWith(DOC_TEST))) return [];
  return names.map((name) => name.replaceAll(NAME_SEPARATOR, "::"));
}

/** Benchmarks, demos and checks of a no_std build are often crates of their own, below the one that they use. */
async function isHelperWithoutTests(
  dir: string,
  suites: ReadonlyMap<string, unknown>,
  tree: Tree,
): Promise<boolean> {
  if (![...suites.keys()].some((outer) => outer !== dir && isWithin(outer, dir))) return false;
  const isOwnTest = (file: string): boolean =>
    isWithin(dir, file) && /\/tests\/.*\.rs$/.test(file.slice(dir.length));
  if ([...(await tree.paths())].some(isOwnTest)) return false;
  const mentions = await tree.grep(["test", "rstest", "test_case", "```"], [`${dir}/*.rs`]);
  return !mentions.some(({ text }) => /#\[.*test|```/.test(text));
}

/** It bails between test programs, not within one. */
export const cargoTest: Runner = {
  name: "cargo-test",
  compiles: true,
  choosesByName: true,
  tests: (file) => file.endsWith(".rs"),
  install: "rustup default stable",
  matches: (program, args) => program === "cargo" && args.find((arg) => !arg.startsWith("+")) === "test",

  async detect(tree) {
    const manifests = await tree.readAll(await findFilesNamed(tree, ["Cargo.toml"]));
    const suites = new Map<string, DetectedSuite>();
    for (const [file, text] of manifests) {
      if (/^cargo-fuzz\s*=\s*true/m.test(text)) continue;
      const dir = path.posix.dirname((await findCargoManifest(file, tree)) ?? file);
      const standsAlone = !text.includes('"..') && suites.get(dir)?.standsAlone !== false;
      suites.set(dir, { dir, script: "cargo test --workspace", standsAlone });
    }
    for (const dir of suites.keys()) if (await isHelperWithoutTests(dir, suites, tree)) suites.delete(dir);
    const commands = suites.size > 0 ? await readCiCommands(tree) : [];
    return [...suites.values()].map((suite) => ({
      ...suite,
      variants: cargoFeatureFlags(commands, suite.dir)
        .filter(({ args }) =>
          choosesOtherFeatures(args, manifests.get(path.posix.join(suite.dir, "Cargo.toml"))),
        )
        .map(({ args, needsServices }) => ({
          script: ["cargo", "test", ...args].map(quote).join(" "),
          needsServices,
        })),
    }));
  },

  arguments(args, { files, names, bail }) {
    const [forCargo, forTests] = splitAt(
      withoutFlags(args, ["-q", "--quiet", "--nocapture", "--no-capture"]),
      "--",
    );
    const own = withoutFlags(forCargo, ["--no-fail-fast", "-v", "-vv", "--verbose"]);
    const isChosen = own.some(({ value }) => CHOOSES_TARGETS.test(value));
    return [
      ...withoutFlags(own, ["--message-format", "--color"], /./),
      ...words(
        "--message-format=json-render-diagnostics",
        "--color=never",
        ...(bail ? [] : ["--no-fail-fast"]),
      ),
      ...words(...(files && !isChosen ? targetsOf(files) : []), "--", ...filtersOf(names ?? [])),
      ...withoutFlags(forTests.slice(1), ["--format", "--color"], /./),
    ];
  },

  env: ({ cache }) => ({ CARGO_TARGET_DIR: path.join(cache, "cargo"), CARGO_TERM_QUIET: "false" }),
  // Tests may start the project's programs as target/debug/name.
  prelude: () => '[ -e target ] || [ -L target ] || ln -s "$CARGO_TARGET_DIR" target',
  printsReport: "both",
  read: readLibtest,

  /** Follows the test's modules from the crate's root, for as long as they have files of their own. */
  locate({ owner, name }, _, sources) {
    if (!owner) return undefined;
    const modules = name.split(NAME_SEPARATOR);
    const own = modules.pop() ?? name;
    let file = owner;
    let dir = path.dirname(owner);
    for (const module of modules) {
      dir = path.join(dir, module);
      if (sources.read(file)?.includes(`mod ${module} {`)) continue;
      file = [`${dir}.rs`, `${dir}/mod.rs`].find((candidate) => sources.read(candidate)) ?? file;
    }
    return sources.declaration([file], "fn", own) ?? { file };
  },
};
