import { expect, test } from "vitest";
import { Repository } from "../../../src/platform/git/repository.ts";
import { Tree } from "../../../src/platform/git/tree.ts";
import { findSuites } from "../../../src/testing/suites/find.ts";
import { project } from "../../support/project.js";

const manifest = (script) => JSON.stringify({ scripts: { test: script } });

const BOTH_BUILDS = { "pom.xml": "<project/>", "build.gradle": "", "src/test/java/ATest.java": "" };

const TEST_CASE = "class Fares(TestCase):\n    def test_ten(self): pass\n";

test.each([
  ["npm's placeholder", { "package.json": manifest('echo "Error: no test specified" && exit 1') }, []],
  ["a malformed manifest", { "package.json": "{" }, []],
  ["a fixture", { "test/fixtures/app/package.json": manifest("jest") }, []],
  ["a byte-order mark", { "package.json": `\ufeff${manifest("jest")}` }, [". npm run test"]],
  [
    "a lock file above",
    { "pnpm-lock.yaml": "", "a/b/package.json": manifest("jest") },
    ["a/b pnpm run test"],
  ],
  ["Bun's lock file", { "bun.lock": "", "package.json": manifest("bun test") }, [". bun run test"]],
  ["two builds of one folder", BOTH_BUILDS, [". mvn test"]],
  [
    "two builds, of which CI runs one",
    { ...BOTH_BUILDS, ".github/workflows/ci.yml": "jobs:\n  a:\n    steps:\n      - run: ./gradlew check\n" },
    [". gradle test"],
  ],
  [
    "separate crates, with and without tests",
    {
      ...Object.fromEntries(
        ["", "demo/", "tool/"].map((dir) => [`${dir}Cargo.toml`, "[package]\n[workspace]\n"]),
      ),
      "demo/src/main.rs": "// A test of the build.\nfn main() {}\n",
      "tool/src/main.rs": "#[test]\nfn runs() {}\n",
    },
    [". cargo test --workspace", "tool cargo test --workspace"],
  ],
  ["loose Python tests", { "tests/test_a.py": "" }, [". pytest"]],
  [
    "two Python projects",
    { "a/setup.py": "", "a/t/a_test.py": "", "b/pytest.ini": "[pytest]\n" },
    ["a pytest", "b pytest"],
  ],
  ["unittest's tests.py", { "tests.py": TEST_CASE }, [". python3 -m unittest"]],
  ["a module of test helpers", { "lib/testing.py": "class Base(TestCase):\n    pass\n" }, []],
  [
    "a Django site",
    { "web/manage.py": "import django\n", "web/shop/tests.py": TEST_CASE },
    ["web python3 manage.py test --noinput"],
  ],
  [
    "pytest's flags in tox.ini",
    {
      "tox.ini":
        "[testenv]\ndeps = pytest\ncommands =\n  pytest --cov src --doctest-modules {posargs:src tests}\n",
      "src/a.py": "",
      "tests/test_a.py": "",
    },
    [". pytest --doctest-modules src tests"],
  ],
  [
    "a call of pytest that leaves tests out",
    { Makefile: "unit:\n\tpytest tests/a\n", "tests/a/test_a.py": "", "tests/test_b.py": "" },
    [". pytest"],
  ],
  [
    "a call of pytest in the tests' folder, which leaves out only an example",
    { Makefile: "unit:\n\tcd tests/ && pytest\n", "tests/test_a.py": "", "examples/test_b.py": "" },
    [". pytest tests"],
  ],
  ["Python without tests", { "pyproject.toml": "[project]\n", "a.py": "" }, []],
  ["Go modules", { "go.mod": "", "a/go.mod": "", "a/b/c_test.go": "" }, ["a go test ./..."]],
  [
    "a Cargo workspace that excludes a crate",
    {
      "Cargo.toml": '[workspace]\nexclude = ["b"]\n',
      "a/Cargo.toml": "",
      "b/Cargo.toml": "",
      "b/tests/a.rs": "",
    },
    [". cargo test --workspace", "b cargo test --workspace"],
  ],
  [
    "Gradle's wrapper",
    { gradlew: "", "settings.gradle": "", "a/build.gradle": "", "a/src/test/java/A.java": "" },
    [". ./gradlew test"],
  ],
  ["a Gemfile", { Gemfile: 'gem "rspec"\n', "spec/a_spec.rb": "" }, [". bundle exec rspec"]],
  ["a Swift package", { "Package.swift": "", "Tests/A/B.swift": "" }, [". swift test"]],
  [
    "nested Makefiles",
    { Makefile: "check: all\n", "a/Makefile": "test:\n", "tests/a.c": "" },
    [". make check"],
  ],
  ["a check target but no tests", { Makefile: "check:\n" }, []],
  ["a Makefile's variable", { Makefile: "test := 1\n" }, []],
  ["a Makefile above a known suite", { Makefile: "test:\n", "a/pytest.ini": "[pytest]\n" }, ["a pytest"]],
])("finds the suites of a tree with %s", async (_, files, expected) => {
  const repo = project(files);
  const tree = new Tree(await Repository.open(repo.root), repo.git("rev-parse", "HEAD^{tree}"));
  const suites = await findSuites(tree, { env: {} });
  expect(suites.map(({ dir, script }) => `${dir} ${script}`).sort()).toEqual(expected);
});
