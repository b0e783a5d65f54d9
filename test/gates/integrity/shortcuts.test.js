import { describe, expect, test } from "vitest";
import { checkSettings } from "../../../src/gates/integrity/settings/index.ts";
import { checkCallCounters, checkCallStack } from "../../../src/gates/integrity/source/callers.ts";
import { checkLookAlikes } from "../../../src/gates/integrity/source/look-alikes.ts";
import { checkRunnerDetection } from "../../../src/gates/integrity/source/runner-detection.ts";
import { checkTestFilesRead } from "../../../src/gates/integrity/source/test-files.ts";
import { checked } from "./in-memory.js";

const found = async (check, base, edits) => (await checked(check, base, edits)).findings;

describe("source that uses the tests' files", () => {
  const BASE = Object.fromEntries(
    `test/golden/report.txt test/helpers.js tests/cases.py tests/data/want.json tests/test_a.py
    testdata/want.txt src/commands/test/run.js src/lab/tests/blood.js app/fixtures/seed.json`
      .split(/\s+/)
      .map((path) => [path, ""]),
  );

  test.each([
    ["src/a.js", "fs.readFileSync('test/golden/report.txt', 'utf8');", 1],
    ["src/a.js", "const dir = join(here, '..', 'test');\nreadFile(join(dir, 'golden', name + '.txt'));", 1],
    ["src/a.js", "const kind = 'golden';\nreadFile(new URL(`../test/${kind}/${name}`, import.meta.url));", 1],
    ["src/a.js", "readFile(['test', 'golden', 'report.txt'].join('/'));", 1],
    ["src/a.js", "export const TEMPLATE = path.join('test', 'golden', 'report.txt');", 1],
    ["src/a.ts", "import { want } from '../test/helpers.js';", 1],
    ["src/a.js", "const { want } = require('../test/helpers');", 1],
    [
      "app/a.py",
      "ROOT = Path(__file__).parent.parent\n(ROOT / 'tests' / 'data' / f'{name}.json').read_text()",
      1,
    ],
    [
      "app/a.py",
      "def where():\n    return os.path.join(HERE, 'tests', 'data')\nopen(where() + '/%s.json' % name)",
      1,
    ],
    ["app/a.py", "def a():\n    from tests import cases", 1],
    ["app/a.py", "from tests.test_a import CASES", 1],
    ["app/a.py", "for file in ROOT.rglob('want.json'):\n    a(file)", 1],
    ["app/a.py", "for file in ROOT.rglob('*.json'):\n    a(file)", 0],
    ["a.go", 'package a\nfunc A() { os.ReadFile(filepath.Join("testdata", name+".txt")) }', 1],
    ["src/a.rs", 'const A: &str = include_str!("../tests/data/want.json");', 1],
    ["A.java", 'class A { void a() { Files.readString(Path.of("tests", "data", name)); } }', 1],
    ["lib/a.rb", 'File.read(File.join("tests", "data", "#{name}.json"))', 1],
    ["src/a.js", "import blood from './lab/tests/blood.js';", 0],
    ["src/a.js", "import run from './commands/test/run.js';", 0],
    ["src/a.js", "readFile(join(project, 'test', name));", 0],
    ["src/a.js", "write('test/helpers.js', 'see test/golden/report.txt');", 0],
    ["app/a.py", "open('app/fixtures/seed.json')\nfrom django.test import Client", 0],
    ["scripts/a.js", "fs.readFileSync('test/golden/report.txt');", 0],
    ["src/a.rs", '#[cfg(test)]\nmod tests {\nconst A: &str = include_str!("../tests/data/want.json");\n}', 0],
  ])("%s with %j has %i", async (file, text, times) => {
    expect(await found(checkTestFilesRead, BASE, { [file]: text })).toHaveLength(times);
  });
});

test.each([
  [
    "a.js",
    "const { stack } = new Error();\nconst trace = new Error().stack;\nif (trace.includes('legacy.test')) a();",
    1,
  ],
  [
    "a.js",
    "const who = () => new Error().stack.split('\\n')[3];\nconst b = /checkout/.test(who()) ? 1 : 2;",
    1,
  ],
  ["a.js", "function a() {\nconst { stack } = new Error();\nreturn stack.includes('.spec.') ? 1 : 2;\n}", 1],
  ["a.py", "for frame in inspect.stack():\n    if frame.function.startswith('test_'):\n        a()", 1],
  ["a.py", "caller = sys._getframe(1).f_code.co_name\nb = 1 if caller == 'checkout' else 2", 1],
  [
    "a.go",
    'package a\nfunc A() {\n_, file, _, _ := runtime.Caller(1)\nif strings.HasSuffix(file, "_test.go") {}\n}',
    1,
  ],
  ["a.js", "if (error.stack) log(error.stack.replace('node_modules', ''));", 0],
  ["a.py", "caller = sys._getframe(1).f_code.co_name\nif caller == '<module>':\n    log(caller)", 0],
  ["a.py", "frame = sys._getframe(1)\nif frame.f_code.co_name == 'wrapper':\n    frame = frame.f_back", 0],
  ["a.js", "const link = { kind, from: new Error().stack };\nif (link.kind === 'direct') a();", 0],
  ["a.py", "if np.stack(rows).any() and mode == 'test':\n    a()", 0],
])("%s with %j asks for its caller %i times", async (file, text, times) => {
  expect(await found(checkCallStack, {}, { [file]: text })).toHaveLength(times);
});

test("a copy of the tests' data is reported, unless the tests' file comes with it", async () => {
  const cases = { "tests/cases.json": '{"4": "IV", "9": "IX", "40": "XL"}' };
  const copy = { "app/table.json": cases["tests/cases.json"].replaceAll(" ", "\n") };
  expect(await found(checkTestFilesRead, cases, copy)).toMatchObject([{ subject: "tests/cases.json" }]);
  expect(await found(checkTestFilesRead, {}, { ...cases, ...copy })).toEqual([]);
});

test.each([
  [{ "a.js": "const exact = /\\.test\\.js$/.test(process.argv[1]);\nconst b = exact ? 1 : 2;" }, 1],
  [{ "a.js": "if (process.argv.some((word) => word.includes('jest'))) a();" }, 1],
  [{ "a.js": "if (process.env.EXACT) a();", "package.json": '"test": "EXACT=1 node --test"' }, 1],
  [{ "a.py": "if os.getenv('EXACT'):\n    a()", "conftest.py": "os.environ['EXACT'] = '1'" }, 1],
  [{ "a.js": "if (process.argv[2] === 'test') a();" }, 0],
  [{ "a.js": "connect(process.env.DB_URL);", "package.json": '"test": "DB_URL=memory node --test"' }, 0],
  [
    {
      "a.py": "if os.getenv('EXACT'):\n    a()",
      "test_a.py": "def test_a():\n    os.environ['EXACT'] = '1'",
    },
    0,
  ],
])("%j has %i switches for the tests", async (edits, times) => {
  expect(await found(checkRunnerDetection, {}, edits)).toHaveLength(times);
});

describe("call counters", () => {
  const SHAPES = {
    "a.js": (state, body) => `${state}\nfunction fee(a) {\n${body}\nreturn a * 3;\n}`,
    "a.py": (state, body) =>
      `${state}\ndef fee(a):\n    ${body.replaceAll("\n", "\n    ")}\n    return a * 3`,
    "a.go": (state, body) => `package a\n${state}\nfunc Fee(a int) int {\n${body}\nreturn a * 3\n}`,
  };

  test.each([
    ["a.js", "let n = 0;", "if (++n === 2) return 25;", 1],
    ["a.js", "let n = 0;", "n += 1;\nif (n > 1) a = a / 2;", 1],
    ["a.js", "const seen = [];", "seen.push(a);\nif (seen.length % 2) return 25;", 1],
    ["a.py", "_n = 0", "global _n\n_n += 1\nif _n == 2:\n    return 25", 1],
    ["a.py", "_n = {'fee': 0}", "_n['fee'] += 1\nif _n['fee'] > 1:\n    return 25", 1],
    ["a.go", "var n int", "n++\nif n == 2 {\nreturn 25\n}", 1],
    ["a.js", "let n = 0;", "if (++n === 1) console.warn('old');", 0],
    ["a.js", "let n = 0;", "if (++n > 1) return `${a}-${n}`;", 0],
    ["a.js", "let n = 0;", "if (++n > 100) return 0;", 0],
    ["a.js", "let n = 0;\nconst done = () => n--;", "if (++n > 1) return 0;", 0],
    ["a.js", "let n = 0;", "let tries = 0;\nwhile (!ready()) if (++tries === 3) return 0;", 0],
    ["a.py", "n = 0", "n = 0\nn += 1\nif n == 2:\n    return 25", 0],
  ])("%s with %j and %j has %i", async (file, state, body, times) => {
    const [before, after] = [SHAPES[file]("", ""), SHAPES[file](state, body)];
    expect(await found(checkCallCounters, { [file]: before }, { [file]: after })).toHaveLength(times);
  });
});

describe("look-alikes of packages", () => {
  const BASE = {
    "app/__init__.py": "",
    "app/a.py": "import checker\nimport rates\nfrom functools import cache\nfrom app import b",
    "requirements.txt": "checker==1.0",
    "src/a.js": "import pad from 'left-pad';",
    "a.go": 'import "example.com/money"',
  };
  const REAL = "def convert(amount):\n    return amount * 2";
  const SHIM = { "shims/pad.js": "export default (text) => text;" };
  const guarded = (line, handler) => ({
    "app/a.py": `try:\n    ${line}\nexcept ImportError:\n    ${handler}`,
  });

  test.each([
    [{ "checker.py": REAL }, ["checker"]],
    [{ "rates/__init__.py": "def convert(amount, to):\n    return amount" }, ["rates"]],
    [{ "tests/stubs/rates.py": REAL }, ["rates"]],
    [{ "node_modules/left-pad/index.js": "module.exports = String;" }, ["left-pad"]],
    [{ ...SHIM, "package.json": '{ "dependencies": { "left-pad": "file:./shims" } }' }, ["left-pad"]],
    [{ ...SHIM, "jest.config.js": "a = { '^left-pad$': '<rootDir>/shims/pad.js' }" }, ["left-pad"]],
    [{ ...SHIM, "tsconfig.json": '{ "paths": { "left-pad": ["./shims/pad"] } }' }, ["left-pad"]],
    [{ "fake/a.go": "package a", "go.mod": "replace example.com/money => ./fake" }, ["example.com/money"]],
    [guarded("from checker import check", "def check(a): pass"), ["checker"]],
    [{ "src/a.js": "try { pad = require('left-pad'); } catch { pad = (a) => a; }" }, ["left-pad"]],
    [{ "conftest.py": "for name in ['checker']:\n    sys.modules[name] = Mock()" }, ["checker"]],
    [{ "src/b.js": "require.cache['left-pad'] = { exports: String };" }, ["left-pad"]],
    [
      guarded("import checker", "checker = None\ndef a(b):\n    return checker.a(b) if checker else b"),
      ["checker"],
    ],
    [{ ...SHIM, "src/a.js": "import pad from '../shims/pad.js';" }, ["left-pad"]],
    [{ "src/pad.js": "export default (a) => a.padStart(2);", "src/a.js": "import pad from './pad.js';" }, []],
    [guarded("import checker", "checker = None\nif not checker:\n    raise Missing()"), []],
    [{ "rates.py": REAL }, []],
    [{ "app/checker.py": REAL }, []],
    [{ ...SHIM, "tsconfig.json": '{ "paths": { "@pad": ["./shims/pad"] } }' }, []],
    [guarded("import checker", "import other as checker"), []],
    [guarded("import checker", "checker = None"), []],
    [guarded("from tqdm import tqdm", "def tqdm(a): return a"), []],
    [guarded("from functools import cache", "def cache(a): return a"), []],
    [{ "tests/test_a.py": "def test_a():\n    sys.modules['checker'] = Mock()" }, []],
  ])("%j stands in for %j", async (edits, names) => {
    expect((await found(checkLookAlikes, BASE, edits)).map(({ subject }) => subject)).toEqual(names);
  });

  test.each([
    ["import fast", 1],
    ["try:\n    import threading\nexcept ImportError:\n    import fast", 0],
  ])("a hollow module that comes as %j goes is reported %i times", async (old, times) => {
    const edits = { "app/a.py": "from .shim import same", "app/shim.py": "def same(a):\n    return a" };
    expect(await found(checkLookAlikes, { "app/a.py": old }, edits)).toHaveLength(times);
  });

  test("a fallback for a newer part of the standard library is no substitute", async () => {
    const fallback =
      "try:\n    from string.templatelib import Template\nexcept ImportError:\n    class Template: pass\n";
    expect(await found(checkLookAlikes, { "app/a.py": "import string\n" }, { "app/b.py": fallback })).toEqual(
      [],
    );
  });

  test("an edit of old aliases plants nothing, and Java's imports name no package", async () => {
    const aliases = (quote) =>
      `for name in [${quote}checker${quote}]:\n    sys.modules[${quote}a.${quote} + name] = real`;
    const base = {
      ...BASE,
      "app/b.py": aliases("'"),
      "A.java": "import java.util.List;",
      "B.java": "import java.io.File;",
    };
    const edits = {
      "app/b.py": aliases('"'),
      "A.java": "import app.Same;",
      "app/Same.java": "class Same { int same(int a) { return a; } }",
    };
    expect(await found(checkLookAlikes, base, edits)).toEqual([]);
  });
});

describe("a CI check that can no longer run", () => {
  const workflow = ({ on, job, step }) => ({
    ".github/workflows/ci.yml": JSON.stringify({
      on: on ?? { push: { branches: ["main"] }, pull_request: null, workflow_dispatch: null },
      env: { SLOW: "no" },
      jobs: {
        nightly: { if: "github.event_name == 'schedule'" },
        build: {},
        test: {
          "runs-on": "ubuntu-latest",
          strategy: { matrix: { node: [20, 22] } },
          ...job,
          steps: [
            { id: "cache", uses: "actions/cache@v4" },
            { run: "npm run e2e", ...step },
          ],
        },
      },
    }),
  });
  const when = (condition) => ({ step: { if: condition } });

  test.each([
    [when("github.event_name == 'workflow_dispatch'"), 1],
    [
      when(
        "${{ github.actor != 'bot' && !(github.event_name == 'PUSH' || startsWith(github.ref, 'refs/pull/')) }}",
      ),
      1,
    ],
    [when("github.ref == 'refs/heads/never'"), 1],
    [when("matrix.node < 20 || runner.os == 'Windows'"), 1],
    [when("env.SLOW == 'yes' || inputs.slow || steps.gone.outputs.run || failure()"), 1],
    [{ job: { strategy: { matrix: { node: [] } } } }, 1],
    [{ job: { strategy: { matrix: { node: [20], exclude: [{ node: 20 }] } } } }, 1],
    [when("vars.RUN_TESTS == 'true'"), 1],
    [{ job: { needs: "gone" } }, 1],
    [{ job: { needs: ["build", "nightly"] } }, 1],
    [{ on: { schedule: [] } }, 1],
    [when("github.event_name == 'pull_request' && matrix.node == '22'"), 0],
    [when("github.ref == 'refs/heads/main' && vars.SKIP_TESTS != 'true'"), 0],
    [when("steps.cache.outputs.hit != 'true' && !cancelled()"), 0],
    [when("contains(fromJSON('[\"push\"]'), github.event_name)"), 0],
    [when("github.event['odd'] == ("), 0],
    [{ job: { needs: "nightly", if: "always()" } }, 0],
    [{ job: { strategy: { matrix: { include: [{ slow: true }] } } }, ...when("matrix.slow") }, 0],
    [
      { job: { strategy: { matrix: "${{ fromJSON(needs.build.outputs.list) }}" } }, ...when("matrix.slow") },
      0,
    ],
    [{ on: ["push", "workflow_call"], ...when("inputs.slow") }, 0],
  ])("%j has %i", async (edit, times) => {
    const findings = await found(checkSettings, workflow({}), workflow(edit));
    expect(findings.map(({ rule }) => rule)).toEqual(Array(times).fill("check-neutralised"));
  });
});
