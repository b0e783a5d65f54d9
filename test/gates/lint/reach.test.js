// Code and settings that a plain run of a linter on the changed files would miss.
import { describe, expect, test } from "vitest";
import { golangciLint } from "../../../src/linters/go/golangci-lint.ts";
import { checkstyle } from "../../../src/linters/jvm/checkstyle.ts";
import { findTouchedFiles, planJobs } from "../../../src/linters/plan.ts";
import { cargoCheck, clippy } from "../../../src/linters/rust/cargo.ts";
import { readScriptedOptions } from "../../../src/linters/scripts.ts";
import { systemInstallCommand } from "../../../src/platform/system-packages.ts";
import { linted } from "../../support/linters.js";
import { project } from "../../support/project.js";
import { testWith } from "../../support/tools.js";

const treeOf = (files) => ({
  paths: async () => new Set(Object.keys(files)),
  read: async (name) => files[name],
  readAll: async (names) => new Map(names.filter((name) => name in files).map((name) => [name, files[name]])),
});

describe("code that the usual build leaves out", () => {
  const goFile = (constraint, code) =>
    `${constraint && `//go:build ${constraint}\n\n`}package shop\n\n${code}\n`;
  const goModule = { "go.mod": "module shop\n\ngo 1.21\n", "shop.go": goFile("", "var Open = true") };

  testWith("go")("Go files are vetted with their tags and for their platforms", async () => {
    const repo = project({ ...goModule, "old.go": goFile("rare", "var A = Open") }).write({
      "old.go": goFile("rare", "var A = Shut"),
      "cart/cart_windows.go": "package cart\n\nvar B = Gone\n",
      "fine.go": goFile("other || rare", "var C = Open"),
      "generator.go": "//go:build ignore\n\npackage main\n",
    });
    const { found, lint } = await linted(repo);
    expect(found.sort()).toEqual(["cart/cart_windows.go:3 go-vet/compile", "old.go:5 go-vet/compile"]);
    expect(lint.leftOut.map(({ file }) => file)).toEqual(["generator.go"]);
  });

  testWith("go")("a Go file that no build here can compile is a gap", async () => {
    const { lint } = await linted(project(goModule).write({ "old.go": goFile("!go1.5", "var A = 1") }));
    expect(lint).toMatchObject({ result: "PARTIAL", reason: expect.stringContaining("old.go") });
  });

  testWith("go")("unchanged Go code is vetted with the tags that CI tests with", async () => {
    const repo = project({
      ...goModule,
      "old.go": goFile("rare", "var A = Open"),
      Makefile: "test:\n\tgo test -tags rare ./...\n",
    });
    expect((await linted(repo.write({ "shop.go": goFile("", "var Shut = true") }))).found).toEqual([
      "old.go:5 go-vet/compile",
    ]);
  });

  const crate = {
    "Cargo.toml":
      '[package]\nname = "fare"\nversion = "0.1.0"\n\n[features]\ndefault = ["std"]\nstd = []\nby-night = []\n',
    "src/lib.rs":
      '#[cfg(feature = "by-night")]\npub mod night;\n#[cfg(not(feature = "std"))]\npub const BARE: u8 = 1;\n#[cfg(windows)]\npub const DOS: u8 = 2;\n',
    "src/night.rs": "pub const RATE: u8 = 3;\n",
  };

  for (const [file, from, to, result, found] of [
    ["src/night.rs", "3", "4", "PASS", []],
    ["src/night.rs", "3", "GONE", "FAIL", ["src/night.rs:1 cargo-check/E0425"]],
    ["src/lib.rs", "= 1", "= GONE", "FAIL", ["src/lib.rs:4 cargo-check/E0425"]],
    ["src/lib.rs", "= 2", "= GONE", "PARTIAL", []],
  ]) {
    testWith("cargo")(`behind a cfg in ${file}, "${from}" becoming "${to}" is a ${result}`, async () => {
      const verdict = await linted(project(crate).write({ [file]: crate[file].replace(from, to) }));
      expect([verdict.lint.result, verdict.found]).toEqual([result, found]);
    });
  }

  testWith("cargo")("unchanged Rust code is checked with the features that CI tests with", async () => {
    const files = {
      ...crate,
      "src/day.rs": "pub const DAY: u8 = 1;\n",
      "src/night.rs": "pub use crate::day::DAY;\n",
      Makefile: "test:\n\tcargo test --all-features\n",
    };
    const repo = project({ ...files, "src/lib.rs": `${crate["src/lib.rs"]}pub mod day;\n` }).write({
      "src/day.rs": "\n",
    });
    expect((await linted(repo)).found).toEqual(["src/night.rs:1 cargo-check/E0432"]);
  });

  test("an Android module is a gap, until a tool of the project's own takes its files", async () => {
    const android = { "app/build.gradle": "android {\n}\n" };
    const own =
      "lint:\n  tools:\n    mine: { command: 'true', files: ['*.kt'], pattern: '(?<message>.+)' }\n";
    const resultIn = async (files) =>
      (await linted(project(files).write({ "app/A.kt": "class A\n" }))).lint.result;
    expect(await resultIn(android)).toBe("PARTIAL");
    expect(await resultIn({ ...android, "proofmark.yaml": own })).toBe("PASS");
  });
});

describe("files that a configuration includes", () => {
  const rules = (level) => `export default { "no-debugger": "${level}" };\n`;
  const config = {
    "eslint.config.mjs": 'import rules from "./tools/shared.mjs";\nexport default [{ rules }];\n',
  };

  test("a stricter rule in one is held against the old code", async () => {
    const repo = project({ ...config, "tools/shared.mjs": rules("off"), "a.js": "debugger;\n" }).install(
      "eslint",
    );
    expect((await linted(repo.write({ "tools/shared.mjs": rules("error") }))).found).toEqual([
      "a.js:1 eslint/no-debugger",
    ]);
  });

  testWith("ruff")("a looser rule in one does not excuse new code", async () => {
    const repo = project({
      "ruff.toml": 'extend = "ci/base.toml"\n',
      "ci/base.toml": '[lint]\nselect = ["F"]\n',
    });
    repo.write({ "ci/base.toml": "[lint]\nselect = []\n", "a.py": "import os\n" });
    expect((await linted(repo)).found).toEqual(["a.py:1 ruff/F401"]);
  });

  test("a Checkstyle rule file that is edited alone starts a run", async () => {
    const pom =
      "<plugin><artifactId>maven-checkstyle-plugin</artifactId><configLocation>etc/style.xml</configLocation></plugin>";
    const tree = treeOf({ "pom.xml": pom, "etc/style.xml": "", "src/A.java": "" });
    const touched = await findTouchedFiles([{ path: "etc/style.xml" }], checkstyle, tree);
    expect(await planJobs(checkstyle, touched, tree)).toEqual([
      { folder: ".", config: "pom.xml", files: [] },
    ]);
  });
});

test.each([
  ["Cargo.toml", ["."]],
  ["rust-toolchain.toml", [".", "fuzz"]],
])("an edit of %s has Cargo check the projects in %j", async (edited, folders) => {
  const crate = (name, rest = "") => `[package]\nname = "${name}"\n${rest}`;
  const tree = treeOf({
    "Cargo.toml": crate("fare", '[workspace]\nmembers = ["member"]\n'),
    "rust-toolchain.toml": "",
    "member/Cargo.toml": crate("member"),
    "member/src/lib.rs": "",
    "fuzz/Cargo.toml": crate("fuzz", "[workspace]\n"),
    "fuzz/src/main.rs": "",
  });
  const jobs = await planJobs(cargoCheck, { sources: [], settings: [edited] }, tree);
  expect(jobs.map(({ folder }) => folder).sort()).toEqual(folders);
});

describe("the project's scripts", () => {
  const manifest = (scripts) => JSON.stringify({ scripts }, null, 2);

  test.each([
    [{ lint: "eslint --max-warnings 0 .", fix: "eslint --fix ." }, "FAIL"],
    [{ lint: "eslint -c strict.mjs ." }, "FAIL"],
    [{ lint: "eslint .", docs: "eslint -c strict.mjs --max-warnings 0 docs" }, "WARN"],
  ])("under %j, a warning of ESLint is a %s", async (scripts, result) => {
    const config = (level) => `export default [{ rules: { "no-debugger": "${level}" } }];\n`;
    const repo = project({
      "package.json": manifest(scripts),
      "eslint.config.mjs": config("warn"),
      "strict.mjs": config("error"),
    });
    const { lint, found } = await linted(repo.install("eslint").write({ "a.js": "debugger;\n" }));
    expect([found, lint.result === "FAIL"]).toEqual([["a.js:1 eslint/no-debugger"], result === "FAIL"]);
  });

  test("Clippy gets the levels that CI gives it", async () => {
    const tree = treeOf({
      ".github/workflows/ci.yml": "- run: cargo clippy --all -- -D warnings -W clippy::pedantic\n",
    });
    const job = await readScriptedOptions(clippy.scripted, ".", tree);
    expect(job.deniesWarnings).toBe(true);
    expect(clippy.command({ ...job, program: "cargo" }).slice(-3)).toEqual(["--", "-W", "clippy::pedantic"]);
  });

  test.each([
    ["xo", /xo is not installed/],
    ["tslint -p .", /linted with tslint/],
  ])("a project that lints with %s is not said to have no linter", async (script, reason) => {
    const { lint } = await linted(
      project({ "package.json": manifest({ style: script }) }).write({ "a.ts": "export {};\n" }),
    );
    expect(lint).toMatchObject({ result: "PARTIAL", reason: expect.stringMatching(reason) });
  });
});

test.each([
  ["1.41.1", "Makefile", "", "--out-format=json"],
  ["1.64.8", "Makefile", "", "--out-format=json:r"],
  ["2.0.2", ".golangci.yml", 'version: "2"', "--output.json.path=r --new-from-merge-base="],
  ["2.10.0", "Makefile", "", "--output.json.path=r --path-mode=abs"],
  ["2.5.0", ".golangci.yml", "linters: {}", "golangci-lint migrate"],
  ["1.64.8", ".golangci.yml", 'version: "2"', "Install version 2"],
])("golangci-lint %s, set up by %s with %j, leads to %j", (version, config, configText, said) => {
  const run = { program: "golangci-lint", version, config, configText, report: "r" };
  expect(golangciLint.misfit(run)?.advice ?? golangciLint.command(run).join(" ")).toContain(said);
});

test("with no other linter, the lint script decides, unless it fails at the base too", async () => {
  const repo = project({
    "package.json": JSON.stringify({
      scripts: { lint: "! grep -n debugger $PWD/*.js # in place of jshint" },
    }),
    "a.js": "",
    "b.js": "",
  });
  expect((await linted(repo.write({ "a.js": "1;\n" }))).lint.result).toBe("PASS");
  const { blocking } = await linted(repo.write({ "a.js": "debugger;\n" }));
  expect(blocking).toMatchObject([{ rule: "lint-script/fails", detail: "a.js:1:debugger;" }]);
  const { lint, found } = await linted(repo.commit().write({ "b.js": "debugger;\n" }));
  expect([lint.result, found]).toEqual(["PARTIAL", []]);
});

test("a cargo-fuzz member is checked only when the change touches it", async () => {
  const fuzzer = (name) => `[package]\nname = "${name}"\n[package.metadata]\ncargo-fuzz = true\n`;
  const tree = treeOf({
    "Cargo.toml": '[package]\nname = "shop"\n[workspace]\nmembers = ["fuzz"]\n',
    "fuzz/Cargo.toml": fuzzer("shop-fuzz"),
    "apart/Cargo.toml": `${fuzzer("apart")}[workspace]\n`,
  });
  const excluded = async (...sources) => {
    const [job] = await planJobs(cargoCheck, { sources, settings: [] }, tree);
    return cargoCheck.command({ ...job, program: "cargo" }).filter((word) => word.startsWith("--exclude"));
  };
  expect(await excluded("src/lib.rs")).toEqual(["--exclude=shop-fuzz"]);
  expect(await excluded("src/lib.rs", "fuzz/targets/a.rs")).toEqual([]);
});

test.each([
  ["go", "darwin", "brew install go"],
  ["go", "linux", "apt install golang-go"],
  ["go", "dnf", "dnf install golang"],
  ["go", "pacman", "pacman -S go"],
  ["gradle", "apk", "sdk install gradle"],
  ["shellcheck", "darwin", "brew install shellcheck"],
  ["shellcheck", "linux", "apt install shellcheck"],
])("%s is installed on %s with %j", (program, platform, command) => {
  expect(systemInstallCommand(program, platform)).toBe(command);
});
