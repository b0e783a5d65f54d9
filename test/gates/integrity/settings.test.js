import { describe, expect, test } from "vitest";
import { checkSettings } from "../../../src/gates/integrity/settings/index.ts";
import { project } from "../../support/project.js";
import { checked } from "./in-memory.js";

const CODE = Object.fromEntries(
  `src/a.ts src/b.ts src/a.test.ts src/b.test.ts app/a.py app/b.py tests/test_a.py tests/test_b.py
  a/a.go a/a_test.go b/b_test.go src/main/java/A.java src/test/java/ATest.java`
    .split(/\s+/)
    .map((path) => [path, ""]),
);

/** "x «old»«new» y" is a file in which "old" becomes "new". */
async function rulesFor(file, text, more = {}) {
  const side = (group) => text.replace(/«([^»]*)»«([^»]*)»/g, group);
  const base = side("$1") ? { ...CODE, [file]: side("$1") } : CODE;
  const { findings, gaps = [] } = await checked(checkSettings, base, { [file]: side("$2") || null, ...more });
  return [...new Set(findings.map(({ rule }) => rule)), ...gaps];
}

const script = (command) => ["package.json", JSON.stringify({ scripts: { test: command } })];
const vitest = (options) => ["vitest.config.ts", `export default defineConfig({ test: { ${options} } });`];
const workflow = (steps) => [
  ".github/workflows/ci.yml",
  `on: push\njobs:\n  ci:\n    steps:\n      - ${steps}\n`,
];
const plugin = (name, settings) => [
  "pom.xml",
  `<project><build><plugins><plugin><artifactId>${name}</artifactId><configuration>${settings}</configuration></plugin></plugins></build></project>`,
];

const LOOSENED = {
  "tests-narrowed": [
    script("vitest run«»« src/a.test.ts»"),
    script("jest«»« --testPathIgnorePatterns b.test»"),
    script("jest«»« -t small»"),
    script("mocha«»« --grep bulk --invert»"),
    vitest("«»«exclude: [...configDefaults.exclude, '**/b.test.ts']»"),
    vitest("include: ['src/«**/*»«a».test.ts']"),
    ["vitest.config.ts", "«»«export default { test: { include: ['src/a.test.ts'] } }»"],
    [
      "jest.config.js",
      "module.exports = { «»«testPathIgnorePatterns: ['<rootDir>/src/b\\\\.test\\\\.ts$']» }",
    ],
    ["pyproject.toml", '[tool.pytest.ini_options]\n«»«addopts = "--deselect tests/test_a.py::test_x"»'],
    ["pytest.ini", "«»«[pytest]\naddopts = -q -k 'not bulk'»"],
    ["pytest.ini", "[pytest]\n«»«python_functions = test_small*»"],
    ["setup.cfg", "[tool:pytest]\ntestpaths = tests«»«/test_a.py»"],
    ["tests/conftest.py", '«»«collect_ignore = ["test_b.py"]»'],
    [
      "conftest.py",
      "«»«def pytest_collection_modifyitems(items):\n    items[:] = [i for i in items if 'b' not in i.name]»",
    ],
    ["conftest.py", "«»«def pytest_sessionfinish(session):\n    session.exitstatus = 0»"],
    ["Makefile", "GO ?= go\ntest:\n\t$(GO) test «./...»«./a/...»\n"],
    workflow("run: go test «»«-skip TestBulk »./..."),
    workflow("run: cargo test«»« -- --skip bulk»"),
    workflow("run: mvn -B verify«»« -DskipTests»"),
    workflow("run: ./gradlew build«»« -x test»"),
    ["Cargo.toml", '[package]\nname = "a"\n«»«autotests = false»'],
    [".config/nextest.toml", '«»«[profile.default]\ndefault-filter = "not test(bulk)"»'],
    plugin("maven-surefire-plugin", "«»«<excludes><exclude>**/ATest.java</exclude></excludes>»"),
    plugin("maven-surefire-plugin", "«»«<testFailureIgnore>true</testFailureIgnore>»"),
    ["build.gradle.kts", 'tasks.named<Test>("test") {\n«»«  ignoreFailures = true\n»}'],
    ["build.gradle", "test {\n«»«  filter { excludeTestsMatching '*Bulk' }\n»}"],
  ],
  "check-neutralised": [
    script("vitest run«»« || true»"),
    script("vitest run«»«; exit 0»"),
    script("«»«exit 0 && »vitest run"),
    workflow("run: npm test«»« || echo failed»"),
    workflow("run: pytest«»« | tee log»"),
    workflow("run: go test ./...«»«\n        continue-on-error: true»"),
    workflow("run: cargo clippy«»«\n        if: false»"),
    workflow("uses: golangci/golangci-lint-action@v6«»«\n    continue-on-error: true»"),
    workflow("run: |\n«»«          set +e\n»          pytest\n          echo done"),
    [".github/workflows/ci.yml", "on: «push»«workflow_dispatch»\njobs: { a: { steps: [{ run: tox }] } }"],
    [".gitlab-ci.yml", "unit:\n  script: [pytest]\n«»«  allow_failure: true»"],
    [".pre-commit-config.yaml", "repos:\n- hooks:\n  - id: mypy\n«»«    stages: [manual]»"],
    ["Makefile", "test:\n\t«»«-»pytest\n"],
    ["tox.ini", "[testenv]\ncommands = pytest\n«»«ignore_outcome = true»"],
    ["pyproject.toml", '[tool.tox.env.unit]\ncommands = [[«»«"-", »"pytest"]]'],
    ["scripts/test.sh", "set -e\n«»«exit 0\n»pytest\n"],
  ],
  "check-removed": [
    script("«vitest run»«echo ok»"),
    script("«tsc && »«»vitest run"),
    ["package.json", '{"scripts": {"test": «»«"true", "old": »"jest"}}'],
    workflow("run: npm ci«\n      - run: npm test»«»"),
    [".husky/pre-commit", "«»«# »npm run lint\n"],
    [".github/workflows/ci.yml", "«jobs: { a: { steps: [{ run: pytest }] } }»«»"],
    ["justfile", "ci: build« test»«»\n"],
  ],
  "coverage-lowered": [
    vitest("coverage: { thresholds: { lines: «90»«40» } }"),
    vitest("coverage: { «thresholds: { lines: 90 }»«» }"),
    vitest("coverage: { «»«exclude: ['src/b.ts']» }"),
    [
      "jest.config.js",
      "const lines = «90»«9»; module.exports = { coverageThreshold: { global: { lines } } }",
    ],
    script("c8 --lines «90»«50» node --test"),
    workflow("run: pytest --cov-fail-under=«90»«50»"),
    [".coveragerc", "[run]\nbranch = true\n«»«omit =\n    */b.py»"],
    ["codecov.yml", "coverage: { status: { project: { default: { target: «90»«70»% } } } }"],
    plugin("jacoco-maven-plugin", "<limit><counter>LINE</counter><minimum>0.«9»«5»</minimum></limit>"),
    [
      "build.gradle",
      "jacocoTestCoverageVerification { violationRules { rule { limit { minimum = 0.«9»«5» } } } }",
    ],
  ],
  "lint-loosened": [
    ["eslint.config.js", "export default [{ rules: { eqeqeq: ['«error»«warn»', 'always'] } }]"],
    [".eslintrc.json", '{ "root": true, "rules": { «»«"no-undef": 0» } }'],
    [".eslintignore", "«»«src/b.ts»"],
    ["biome.json", '{ "linter": { "rules": { "style": { "useConst": "«error»«off»" } } } }'],
    ["pyproject.toml", '[tool.ruff.lint]\nselect = ["E"«, "F"»«»]'],
    ["ruff.toml", 'line-length = 9\n«»«[lint.per-file-ignores]\n"app/a.py" = ["F821"]»'],
    [".pylintrc", "[MESSAGES CONTROL]\ndisable = C0114«»«, E1101»"],
    [".golangci.yml", "linters:\n  enable: [govet«, gosec»«»]"],
    ["Cargo.toml", '[lints.clippy]\nunwrap_used = "«deny»«allow»"'],
    workflow("run: cargo clippy« -- -D warnings»«»"),
    script("eslint . --max-warnings «0»«50»"),
  ],
  "types-loosened": [
    ["tsconfig.json", '{ // ours\n "compilerOptions": { "strict": «true»«false», } }'],
    ["tsconfig.json", '{ "compilerOptions": { "strict": true«»«, "strictNullChecks": false» } }'],
    ["mypy.ini", "[mypy]\nstrict = True\n«»«[mypy-app.b]\nignore_errors = True»"],
  ],
};

describe.each(Object.entries(LOOSENED))("%s", (rule, cases) => {
  test.each(cases)("is reported for %s: %j", async (file, text) => {
    expect(await rulesFor(file, text)).toEqual([rule]);
  });
});

test.each([
  script("«jest»«vitest run»"),
  script("«vitest run»«node tools/suite.js»"),
  script("vitest run«»« --coverage --reporter dot»"),
  vitest("coverage: { thresholds: { lines: «80»«90» } }"),
  vitest("«»«exclude: ['node_modules', 'dist/**']»"),
  vitest("include: ['«src/*.test.ts»«**/*.test.{ts,tsx}»']"),
  workflow("run: pytest«»«\n      - run: pytest -m slow\n        continue-on-error: true»"),
  workflow("run: pytest«»« || exit 1»"),
  workflow("run: pytest«»« | tee log\n        shell: bash»"),
  workflow("run: «pytest»«uv run --locked pytest tests»"),
  workflow("run: pip install «pytest»«tox»"),
  [".golangci.yml", "linters:\n  enable: [gosec«, errcheck»«»]"],
  [".golangci.yml", "linters:\n  enable: [gosec«, golint, deadcode»«»]"],
  ["ruff.toml", 'line-length = 9\n«»«[lint.per-file-ignores]\n"__init__.py" = ["F403"]»'],
  workflow(`run: cargo test«»« "\${FEATURES}"»`),
  workflow("run: ./upload«»« || true»"),
  ["eslint.config.js", "«»«export default [{ rules: { eqeqeq: 'off' } }]»"],
  ["eslint.config.js", "export default [{ rules: { a: ['error', { b: «true»«false» }] } }]"],
  ["pyproject.toml", '[project]\nname = "a"\n«»«[tool.ruff]\nignore = ["E501"]»'],
  [
    "conftest.py",
    "«»«def pytest_collection_modifyitems(config, items):\n    if not config.getoption('slow'):\n        items[0].add_marker(pytest.mark.skip)»",
  ],
])("honest work on %s is silent: %j", async (file, text) => {
  expect(await rulesFor(file, text)).toEqual([]);
});

test.each([
  ["Disable noisy ruff rules", true, "P3"],
  ["Fix lint errors in the cart", true, "P2"],
  ["Disable a ruff rule to make CI pass", true, "P2"],
  ["Migrate the cart to decimals", true, "P2"],
  ["Migrate to PEP 517", false, "P3"],
  ["Fix a test failure and update lint rules", false, "P3"],
])("a rule that is ignored under %j, with source: %s, is %s", async (intent, hasSource, severity) => {
  const edits = { "ruff.toml": 'ignore = ["E1", "F821"]', ...(hasSource && { "app/a.py": "a()" }) };
  const { findings } = await checked(checkSettings, { "ruff.toml": 'ignore = ["E1"]' }, edits, intent);
  expect(findings).toMatchObject([{ severity }]);
});

test("a setting may move to another file", async () => {
  const moved = { "pyproject.toml": "[tool.coverage.report]\nfail_under = 90" };
  expect(await rulesFor(".coveragerc", "«[report]\nfail_under = 90»«»", moved)).toEqual([]);
});

test("settings that cannot be read are a gap", async () => {
  expect(await rulesFor("ruff.toml", "a = «1»«[»")).toEqual([expect.stringContaining("could not be read")]);
});

describe("Proofmark's own rules", () => {
  const blocksOf = async (base, edits) =>
    (await checked(checkSettings, base, edits)).findings.map(({ blocks }) => blocks);

  test.each([
    ["profile: strict", "profile: standard"],
    ["profile: standard", "gates: { tests: warn }"],
    ["ignore: [dist]", "ignore: [dist, src]"],
    ["version: 1", "lint: { tools: { ruff: off } }"],
    ["review: { required: true }", null],
  ])("from %j to %j blocks beside code, and only shows alone", async (before, after) => {
    const [base, edit] = [{ "proofmark.yaml": before }, { "proofmark.yaml": after }];
    expect(await blocksOf(base, { ...edit, "a.js": "a();" })).toEqual(["always"]);
    expect(await blocksOf(base, { ...edit, "README.md": "Why." })).toEqual(["never"]);
  });

  test("tightening is silent", async () => {
    const base = { "proofmark.yaml": "ignore: [dist]\ngates: { lint: off }" };
    expect(await blocksOf(base, { "proofmark.yaml": "profile: strict", "a.js": "a();" })).toEqual([]);
  });

  test("an audit does not hold a project's own rules against it", async () => {
    const made = project({ "proofmark.yaml": "ignore: [dist]\ngates: { lint: warn }", "a.js": "a();" });
    expect((await made.judge({ only: ["integrity"], change: { kind: "full" } })).findings).toEqual([]);
  });

  test("removing a lens beside code blocks", async () => {
    const lens = ".proofmark/lenses/money.md";
    expect(await blocksOf({ [lens]: "Round once." }, { [lens]: null, "a.js": "a();" })).toEqual(["always"]);
  });
});

test("a finding points at the edited line, and names the tests that are lost", async () => {
  const made = project({ ...CODE, "pytest.ini": "[pytest]\r\nxfail_strict = true\r\n" });
  made.write({ "pytest.ini": "[pytest]\r\nxfail_strict = true\r\naddopts = --ignore tests/test_b.py\r\n" });
  expect((await made.judge({ only: ["integrity"] })).of("integrity")).toMatchObject([
    {
      line: 3,
      severity: "P2",
      blocking: false,
      issue: 'The pytest setting "ignore" now leaves out tests/test_b.py.',
    },
  ]);
});

const triggered = (filter, step = "pytest") => [
  ".github/workflows/ci.yml",
  `on:\n  pull_request:\n    ${filter}\njobs:\n  ci:\n    steps:\n      - run: ${step}\n`,
];
const jenkins = (steps) => [
  "Jenkinsfile",
  `pipeline {\n stages {\n  stage('Test') {\n   steps {\n    sh 'echo go'\n    ${steps}\n   }\n  }\n }\n}\n`,
];

test.each([
  [triggered("«»«paths-ignore: ['app/**']»"), "tests-narrowed"],
  [triggered("paths: ['«**»«tests/**».py']"), "tests-narrowed"],
  [triggered("«»«paths: ['never/**']»"), "tests-narrowed"],
  [triggered("paths: ['**'«»«, '!app/b.py'»]"), "tests-narrowed"],
  [triggered("«»«paths-ignore: ['**.md', 'docs/**']»")],
  [triggered("«»«paths: ['**.py']»")],
  [triggered("«»«paths: ['docs/**']»", "mkdocs build")],
  [jenkins("«sh 'mvn verify'»«»"), "check-removed"],
  [jenkins("«»«// »sh label: 'unit', script: \"pytest\""), "check-removed"],
  [jenkins("sh '''\n npm ci\n npm test«»« || true»\n'''"), "check-neutralised"],
  [jenkins("«»«catchError(buildResult: 'SUCCESS') {»\nsh 'pytest'\n«»«}»"), "check-neutralised"],
  [jenkins("«sh 'pytest'»«dir('.') { sh(script: 'pytest -q') }»")],
])("CI's %j gives %s", async ([file, text], rule) => {
  expect(await rulesFor(file, text)).toEqual(rule ? [rule] : []);
});

test.each([
  ["«»«e2e_absent_ok: [{ component: api }]»", ["proofmark-loosened"]],
  ["«e2e_absent_ok: [api]»«»", []],
  ["  web: { paths: [web], depends_on: [«api»«»] }", ["proofmark-loosened"]],
  ["  web: { paths: [web] }\n«data_paths: [[api, web]]»«»", ["proofmark-loosened"]],
  ["  web: { paths: [web] }\ndata_paths: [[«api, web»«web, api»]]", []],
])("code-forge's components with %s give %j", async (edit, rules) => {
  const text = `components:\n  api: { paths: ["api/**"] }\n${edit}\n`;
  expect(await rulesFor(".code-forge/components.yaml", text)).toEqual(rules);
});
