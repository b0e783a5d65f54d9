import { describe, expect, test } from "vitest";
import { which } from "../../../src/platform/process/which.ts";
import { linted } from "../../support/linters.js";
import { project } from "../../support/project.js";
import { testWith } from "../../support/tools.js";

const RUFF = '[lint]\nselect = ["F", "W"]\n';
const UNUSED = "import os\n";
const eslintConfig = (...entries) => `export default ${JSON.stringify(entries)};\n`;
const NO_DEBUGGER = { rules: { "no-debugger": "error" } };
const withRuff = testWith("ruff");

describe("what is new", () => {
  withRuff("an import that the change leaves unused is reported, and the old one is not", async () => {
    const before = "import os\nimport sys\n\nprint(os.name)\n";
    const repo = project({ "ruff.toml": RUFF, "app.py": before });
    const verdict = await linted(repo.write({ "app.py": before.replace("os.name", "1") }));
    expect(verdict.found).toEqual(["app.py:1 ruff/F401"]);
    expect(verdict.lint.tools).toEqual([{ name: "ruff", version: expect.stringMatching(/^\d+\.\d+/) }]);
  });

  withRuff("old findings follow a renamed file, though their message holds a line number", async () => {
    const legacy = "import os\nimport os\n\nA = 1\nB = 2\nC = 3\n";
    const repo = project({ "ruff.toml": RUFF, "old.py": legacy });
    const verdict = await linted(repo.write({ "old.py": null, "pkg/new.py": `# Moved.\n${legacy}` }));
    expect([verdict.lint.result, verdict.found]).toEqual(["PASS", []]);
  });

  withRuff("warnings block only under strict", async () => {
    const repo = project({ "ruff.toml": RUFF }).write({ "app.py": "A = 1 \n" });
    expect((await linted(repo)).of("lint")).toMatchObject([{ rule: "ruff/W291", blocking: false }]);
    expect((await linted(repo, { profile: "strict" })).blocking).toHaveLength(1);
  });

  test("mending a parse error does not make the file's old findings new", async () => {
    const repo = project({ "eslint.config.mjs": eslintConfig(NO_DEBUGGER), "a.js": "debugger;\nf(;\n" });
    const verdict = await linted(repo.install("eslint").write({ "a.js": "debugger;\nf();\n" }));
    expect([verdict.lint.result, verdict.found]).toEqual(["PARTIAL", []]);
  });
});

describe("which files", () => {
  const odd = ["-rf", "a b", "[id]", "{a,b}*", "привет/мир", "$(x)"];

  withRuff("ruff checks files with odd names, from a package's own folder", async () => {
    const files = odd.map((name) => `api/${name}.py`);
    const repo = project({ "api/pyproject.toml": '[tool.ruff.lint]\nselect = ["F"]\n' });
    repo.write(Object.fromEntries([...files, "elsewhere.py"].map((file) => [file, UNUSED])));
    expect((await linted(repo)).found.sort()).toEqual(files.map((file) => `${file}:1 ruff/F401`).sort());
  });

  test("eslint checks files with odd names, and leaves out those that it ignores", async () => {
    const files = odd.map((name) => `${name}.js`);
    const repo = project({ "eslint.config.mjs": eslintConfig({ ignores: ["built/"] }, NO_DEBUGGER) });
    repo.write(Object.fromEntries([...files, "built/a.js"].map((file) => [file, "debugger;\n"])));
    const verdict = await linted(repo.install("eslint"));
    expect(verdict.found.sort()).toEqual(files.map((file) => `${file}:1 eslint/no-debugger`).sort());
    expect(verdict.lint.leftOut).toMatchObject([{ file: "built/a.js" }]);
  });

  withRuff("ruff keeps to its exclusions and fixes nothing, whatever its settings say", async () => {
    const repo = project({
      "ruff.toml": `fix = true\nexclude = ["old"]\n${RUFF}`,
      "old/sub/ruff.toml": RUFF,
    });
    repo.write({ "old/a.py": UNUSED, "test/fixtures/b.py": UNUSED, "c.py": UNUSED });
    expect((await linted(repo)).found).toEqual(["c.py:1 ruff/F401"]);
  });

  withRuff("more files than one command line takes are all checked", async () => {
    const files = Array.from({ length: 300 }, (_, n) => `${"d".repeat(200)}/${"f".repeat(200)}${n}.py`);
    const repo = project({ "ruff.toml": RUFF }).write(
      Object.fromEntries(files.map((file) => [file, UNUSED])),
    );
    expect((await linted(repo)).found).toHaveLength(300);
  });

  test("a linter that the project does not use is not imposed", async () => {
    const repo = project({ "pyproject.toml": '[project]\nname = "scruffy"\n' }).install("eslint");
    const { lint } = await linted(repo.write({ "a.py": UNUSED, "a.js": "debugger;\n" }));
    expect(lint.result).toBe("SKIP");
  });

  test("an .eslintrc that is left over below a flat configuration is not read", async () => {
    const repo = project({
      "eslint.config.mjs": `export default [${JSON.stringify(NO_DEBUGGER)}];\n`,
      "test/.eslintrc.json": '{ "env": { "mocha": true } }',
    }).install("eslint");
    repo.write({ "test/a.js": "const a = 1;\ndebugger;\n" });
    expect((await linted(repo)).found).toEqual(["test/a.js:2 eslint/no-debugger"]);
  });

  test("an .eslintrc is read, with the ignore file of its package", async () => {
    const repo = project({
      "package.json": "{}",
      ".eslintignore": "lib/old.js\n",
      "lib/.eslintrc.json": JSON.stringify({ root: true, ...NO_DEBUGGER }),
    }).install("eslint");
    repo.write({ "lib/a.js": "debugger;\n", "lib/old.js": "debugger;\n", "lib/a.d.ts": "type A = 1;\n" });
    expect((await linted(repo)).found).toEqual(["lib/a.js:1 eslint/no-debugger"]);
  });
});

describe("a change to the settings", () => {
  withRuff("a stricter rule is tried on untouched files", async () => {
    const repo = project({ "ruff.toml": '[lint]\nselect = ["W"]\n', "a.py": UNUSED });
    expect((await linted(repo.write({ "ruff.toml": RUFF }))).found).toEqual(["a.py:1 ruff/F401"]);
  });

  for (const [how, edit] of Object.entries({
    "deleting the configuration": { "ruff.toml": null },
    "switching the rule off": { "ruff.toml": `${RUFF}ignore = ["F401"]\n` },
    "excluding the file": { "ruff.toml": `exclude = ["src"]\n${RUFF}` },
    "adding a lax configuration below": { "src/ruff.toml": "[lint]\nselect = []\n" },
  })) {
    withRuff(`${how} does not excuse the change's own code`, async () => {
      const repo = project({ "ruff.toml": RUFF, "src/old.py": "import sys\n" });
      const { blocking } = await linted(repo.write({ ...edit, "src/new.py": UNUSED }));
      expect(blocking).toMatchObject([{ file: "src/new.py", suggestion: expect.stringContaining("base's") }]);
    });
  }

  test("a rule lowered to a warning still blocks, once, while a newly declared global is fine", async () => {
    const rules = { "no-undef": "error", "no-debugger": "error" };
    const repo = project({ "eslint.config.mjs": eslintConfig({ rules }) }).install("eslint");
    const lowered = {
      languageOptions: { globals: { App: true } },
      rules: { ...rules, "no-debugger": "warn" },
    };
    repo.write({ "eslint.config.mjs": eslintConfig(lowered), "a.js": "App();\ndebugger;\n" });
    expect((await linted(repo)).of("lint")).toMatchObject([{ rule: "eslint/no-debugger", blocking: true }]);
  });
});

describe("a tool that does not do its job", () => {
  /** A project whose eslint is a shell script. */
  const scripted = (script, files = {}) =>
    project({ "eslint.config.mjs": eslintConfig(), "a.js": "1;\n", ...files })
      .install()
      .write({
        "node_modules/.bin/eslint": `#!/bin/sh\n[ "$1" = --version ] && exit\n${script}\n`,
        "a.js": "2;\n",
      });

  test("one that cannot print its version has that of its package", async () => {
    const repo = scripted("echo []").write({ "node_modules/eslint/package.json": '{"version":"9.1.2"}' });
    expect((await linted(repo)).lint.tools).toEqual([{ name: "eslint", version: "9.1.2" }]);
  });

  test("a missing one leaves a gap that names the install command", () => {
    const repo = project({ ".eslintrc": "{}" }).write({ ".eslintrc": "{ }", "a.js": "1;\n" });
    const PATH = process.env.PATH.split(":")
      .filter((folder) => !which("eslint", folder))
      .join(":");
    const { code, stdout } = repo.cli(["run", "--only", "lint"], { env: { PATH } });
    expect(stdout).toContain("PARTIAL");
    expect(stdout).not.toContain("Left out");
    expect(stdout.replace(/\s+/g, " ")).toContain("npm install --save-dev eslint");
    expect(code).toBe(0);
  });

  test.each([
    ["prints nonsense", "echo hello", /unexpected output/],
    ["prints nothing", "exit 0", /no output/],
    ["fails with an empty report", "echo '[]'; exit 1", /exited with code 1/],
    ["is broken at the base too", "echo 'no plug-in' >&2; exit 2", /no plug-in.*at the base too/],
    ["is broken by the change", "grep -q 2 a.js && exit 2; echo '[]'", /runs at the base/],
    ["hangs", "sleep 60", /timed out.*lint\.timeout/],
  ])("one that %s is an error", async (_, script, reason) => {
    const timeout = script.startsWith("sleep") ? 1 : 60;
    const { lint } = await linted(scripted(script, { "proofmark.yaml": `lint: { timeout: ${timeout} }\n` }));
    expect(lint.result).toBe("ERROR");
    expect(lint.reason).toMatch(reason);
  });

  test("a path that is not in the repository is kept, on the configuration", async () => {
    const report = [
      { filePath: "/else/x.js", messages: [{ ruleId: "r", severity: 2, message: "Bad", line: 4 }] },
    ];
    const verdict = await linted(scripted(`grep -q 2 a.js && echo '${JSON.stringify(report)}' || echo '[]'`));
    expect(verdict.blocking).toMatchObject([{ file: "eslint.config.mjs", issue: "/else/x.js:4: Bad." }]);
  });
});
