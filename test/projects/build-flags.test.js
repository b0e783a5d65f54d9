import { expect, test } from "vitest";
import { cargoFeatureFlags, goTagFlags, pytestFlags } from "../../src/projects/build-flags.ts";
import { readCiCommands } from "../../src/projects/ci-commands.ts";

const CI = ".github/workflows/ci.yml";
const job = (run, more = "") => `jobs:\n  test:\n${more}    steps:\n      - run: ${run}\n`;
const READERS = { go: goTagFlags, cargo: cargoFeatureFlags, pytest: pytestFlags };

test.each([
  ["cargo", CI, job("cargo test --all-features"), ["--all-features"]],
  ["cargo", CI, job("cargo test"), []],
  [
    "cargo",
    CI,
    job("cargo test -p core --features 'b a' -- --features c"),
    ["--package=core --features=a,b"],
  ],
  ["cargo", CI, job("cargo +nightly test --all-features"), []],
  ["cargo", CI, job("cargo test --all-features", "    runs-on: windows-latest\n"), []],
  ["cargo", CI, job("cd tools && cargo test --all-features"), []],
  [
    "cargo",
    CI,
    job("cargo test ${{ matrix.with }}", "    strategy: { matrix: { with: ['', --no-default-features] } }\n"),
    ["--no-default-features"],
  ],
  ["cargo", CI, job("cargo test --features ${{ env.MORE }}"), []],
  ["cargo", CI, "jobs: [", []],
  [
    "go",
    "Makefile",
    "TAGS ?= night\ntest:\n\t@$(GO) test -tags '$(TAGS) fast' ./...\n",
    ["-tags=fast,night"],
  ],
  ["go", "Makefile", "test:\n\tfor d in a b; do go test -tags=night; done\n", ["-tags=night"]],
  ["go", "Makefile", "test:\n\tgo test -tags=integration ./...\n", ["-tags=integration (services)"]],
  ["go", CI, job("go test -tags store ./...", "    services: { db: {} }\n"), ["-tags=store (services)"]],
  [
    "pytest",
    "noxfile.py",
    'session.run("pytest", "--doctest-glob=*.md", "src", env={"A": "b"})',
    ["--doctest-glob=*.md src"],
  ],
  ["pytest", CI, job("pytest --doctest-modules $PACKAGE"), [""]],
  ["pytest", CI, job("pip install pytest src"), []],
])("%s's flags in a %s of %j are %j", async (tool, file, text, expected) => {
  const tree = { paths: async () => new Set([file]), readAll: async () => new Map([[file, text]]) };
  const flags = READERS[tool](await readCiCommands(tree), ".", (target) => target === "src");
  expect(
    flags.map(({ args, needsServices }) => args.join(" ") + (needsServices ? " (services)" : "")),
  ).toEqual(expected);
});
