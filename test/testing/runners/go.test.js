import { expect, test } from "vitest";
import { Repository } from "../../../src/platform/git/repository.ts";
import { Tree } from "../../../src/platform/git/tree.ts";
import { words } from "../../../src/projects/shell-words.ts";
import { goTest } from "../../../src/testing/runners/go.ts";
import { dropUnneededRaceFlag } from "../../../src/testing/runners/go-race.ts";
import { project } from "../../support/project.js";
import { liveWith, runIn, testRunner } from "../../support/runners.js";
import { testWith } from "../../support/tools.js";

const add = (body) => ({ "sums/add.go": `package sums\n\nfunc Add(a, b int) int { ${body} }\n` });
const files = {
  "go.mod": "module example.com/calc\n\ngo 1.20\n",
  ...add("return a + b"),
  "sums/add_test.go": `package sums

import "testing"

func TestAdd(t *testing.T) {
	t.Run("small numbers", func(t *testing.T) {
		if got := Add(1, 2); got != 3 {
			t.Errorf("got %d", got)
		}
	})
}

func TestLater(t *testing.T) { t.Skip() }
`,
  "other_test.go": 'package calc\n\nimport "testing"\n\nfunc TestOther(t *testing.T) {}\n',
};

testRunner(goTest, {
  needs: ["go"],
  files,
  fault: add("return a - b"),
  finds: "sums/add_test.go:8",
  results: ["failed TestAdd > small_numbers", "skipped TestLater", "passed TestOther"],
  selects: [
    [{ files: ["other_test.go"] }, ["TestOther"]],
    [{ names: ["TestAdd > small_numbers"], bail: true }, ["TestAdd > small_numbers"]],
  ],
  unbuildable: add('return "3"'),
});

liveWith("go")(
  "an old panic, which keeps later tests from running, is a gap",
  async () => {
    const repo = project({ ...files, ...add('panic("old")') }).write(add('panic("still")'));
    const verdict = await repo.judge({ only: ["tests"] });
    expect(verdict.of("tests")).toMatchObject([{ rule: "pre-existing", file: "sums/add_test.go" }]);
    expect(JSON.stringify(verdict.row("tests"))).toContain("could hide a new one");
  },
  120_000,
);

test("a file chooses the tests that it declares, where that runs all of them", () => {
  const repo = project({
    "a_test.go":
      "func TestMain(m *testing.M) {}\nfunc TestÄ(t *testing.T) {}\nfunc ExampleAdd() {}\nfunc help() {}\n",
    "b_test.go": "func FuzzB(f *testing.F) {}\n",
    "specs_test.go": 'var _ = Describe("a cart", func() {})\n',
    "alone/c_test.go": "func TestC(t *testing.T) {}\n",
  });
  const filtersFor = (chosen, ...flags) =>
    goTest
      .arguments(words("test", ...flags, "./..."), { files: chosen.map((file) => repo.path(file)) })
      .map(({ value }) => value)
      .filter((value) => value.startsWith("-run"));
  expect(filtersFor(["a_test.go"])).toEqual(["-run=^(TestÄ|ExampleAdd)$"]);
  expect(filtersFor(["b_test.go", "alone/c_test.go"])).toEqual(["-run=^(FuzzB|TestC)$"]);
  expect(filtersFor(["alone/c_test.go"])).toEqual([]);
  expect(filtersFor(["a_test.go", "specs_test.go"])).toEqual([]);
  expect(filtersFor(["a_test.go"], "-run=Unit")).toEqual(["-run=Unit"]);
});

test("only a lean run goes without the race detector and vet", () => {
  const flagsFor = (request) =>
    goTest.arguments(words("test", "-race", "./..."), request).map(({ value }) => value);
  expect(flagsFor({})).toEqual(["test", "-json", "-count=1", "-race", "./..."]);
  expect(flagsFor({ lean: true })).toEqual(["test", "-json", "-count=1", "-vet=off", "./..."]);
});

testWith("go")("a lean run ends an endless recursion early", async () => {
  const repo = project({ ...files, ...add("var wide [999]int; wide[a] = b; return Add(a, b) + wide[b]") });
  const run = await runIn(repo, { files: ["sums/add_test.go"], lean: true });
  expect(run.tests.find(({ status }) => status === "failed").message).toContain("250000000-byte limit");
});

async function suiteBeside(file, text) {
  const repo = project({ ...files, [file]: text });
  const [suite] = await goTest.detect(new Tree(await Repository.open(repo.root), repo.git("write-tree")));
  return suite;
}

test.each([
  ["Makefile", "test:\n\tgo test -v -race .\n", "go test -race ./..."],
  ["Makefile", "test:\n\t$(GO) test \\\n\t\t-race ./...\n", "go test -race ./..."],
  [".github/workflows/ci.yml", "steps:\n  - run: gotestsum -- -race ./...\n", "go test -race ./..."],
  ["Makefile", "test:\n\tgo test ./... # -race\n\tgo build -race\n", "go test ./..."],
  ["Makefile", "test:\n\tgo test -race=false ./...\n", "go test ./..."],
  ["tools/Makefile", "test:\n\tgo test -race ./...\n", "go test ./..."],
])("with a %s of %j, the tests run as %j", async (file, text, script) => {
  expect(await suiteBeside(file, text)).toMatchObject({ script });
});

test("mutants are tried under the race detector only in concurrent code", async () => {
  const suite = await suiteBeside("Makefile", "test:\n\tgo test -race ./...\n");
  expect(dropUnneededRaceFlag(["return a + b"], suite)).toMatchObject({
    script: "go test ./...",
    adapt: undefined,
  });
  for (const text of ['import "sync/atomic"', "\tgo work()", "s.mu.Lock()", "<-done"]) {
    expect(dropUnneededRaceFlag(["return a + b", text], suite)).toBe(suite);
  }
});

test.runIf(process.platform === "linux")(
  "without a C compiler, the tests run with no race detector",
  async () => {
    const suite = await suiteBeside("Makefile", "test:\n\tgo test -race ./...\n");
    expect(suite.adapt({ which: () => undefined })).toBe("go test ./...");
  },
);

liveWith("go", "gcc")(
  "a data race blocks where the project looks for them",
  async () => {
    const racy = "done := make(chan bool); go func() { a++; close(done) }(); a += b; <-done; return 3";
    const repo = project({ ...files, Makefile: "test:\n\tgo test -race ./...\n" });
    const verdict = await repo.write(add(racy)).judge({ only: ["tests"] });
    expect(verdict.of("tests")).toMatchObject([{ rule: "introduced", blocking: true }]);
    expect(JSON.stringify(verdict.of("tests"))).toContain("DATA RACE");
  },
  300_000,
);
