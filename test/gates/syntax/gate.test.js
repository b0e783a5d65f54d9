import fs from "node:fs";
import path from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { project, tempDir } from "../../support/project.js";
import { testWith } from "../../support/tools.js";
import { CLEAN, check } from "./support.js";

afterEach(() => vi.unstubAllEnvs());

describe("a file that was already broken", () => {
  const base = "const a = ;\n\nfunction f() {\n  return 1;\n}\n";

  test.each([
    ["is edited elsewhere", `// Moved down.\n${base.replace("1", "2")}`],
    ["has its broken line edited", base.replace("a =", "b =")],
    ["has its broken line moved", `${base.slice(13)}const a = ;\n`],
  ])("is silent when it %s", async (_how, head) => {
    expect(await check("new.js", head, { base, from: "old.js" })).toMatchObject(CLEAN);
  });

  test("is silent when mending one error uncovers another", async () => {
    const twice = `${base}const z = ;\n`;
    expect(await check("a.js", twice.replace("= ;", "= 1;"), { base: twice })).toMatchObject(CLEAN);
  });

  test("blocks on a new error, above the old one or below it", async () => {
    expect((await check("a.js", `let b = );\n${base}`, { base })).lines).toEqual([1]);
    expect((await check("a.js", base.replace("1", "1 +"), { base })).lines).toEqual([4]);
  });

  testWith("python3")("blocks on a new error behind a broken Python definition", async () => {
    const old = "def f(:\n    pass\n\nx = 1\n";
    expect((await check("a.py", `${old}y = = 2\n`, { base: old })).lines).toEqual([5]);
  });
});

testWith("bash")("deleting a line can break a file", async () => {
  const base = "if a; then\n  b\nfi\nc\n";
  expect((await check("a.sh", base.replace("fi\n", ""), { base })).lines).toEqual([3]);
});

describe("an outside parser", () => {
  const broken = "package a\n\nvar x = )\n";

  test("that is missing leaves a gap with the install command, and blocks nothing", async () => {
    vi.stubEnv("PATH", tempDir());
    const result = await check("a.go", broken);
    expect(result).toMatchObject({ findings: [], provisional: true });
    expect(result.gaps).toEqual([expect.stringMatching(/a\.go:3 .*gofmt is not installed.*install golang/)]);
  });

  test("is not needed for code that the grammar accepts", async () => {
    vi.stubEnv("PATH", tempDir());
    expect(await check("a.go", "package a\n")).toMatchObject({ ...CLEAN, provisional: false });
  });

  test("that crashes is a fault", async () => {
    const bin = tempDir();
    fs.writeFileSync(path.join(bin, "gofmt"), "#!/bin/sh\necho out of cheese >&2\nexit 9\n", { mode: 0o755 });
    vi.stubEnv("PATH", bin);
    expect((await check("a.go", broken)).faults).toEqual([expect.stringContaining("out of cheese")]);
  });

  testWith("bash")("does not run the code", async () => {
    const trace = path.join(tempDir(), "ran");
    expect((await check("a.sh", `touch ${trace}\ndone\n`)).lines).toEqual([2]);
    expect(fs.existsSync(trace)).toBe(false);
  });
});

describe("conflict markers", () => {
  const [ours, middle, theirs] = [`${"<".repeat(7)} HEAD`, "=".repeat(7), `${">".repeat(7)} topic`];
  const conflict = `${ours}\na\n${middle}\nb\n${theirs}\n`;

  test.each(["a.js", "a.py", "a.sh", "a.rb", "README.md", "yarn.lock", "Makefile"])(
    "block once in %s",
    async (file) => {
      expect((await check(file, `x\n${conflict}`)).findings).toMatchObject([
        { rule: "conflict-marker", line: 2 },
      ]);
    },
  );

  test("block when only the last one is left", async () => {
    expect((await check("a.css", `a {}\n${theirs}\n`)).lines).toEqual([2]);
  });

  test.each([
    ["an underline", "a.md", `Install\n${middle}\n`],
    ["a fenced example", "a.md", `\`\`\`\n${conflict}\`\`\`\n`],
    ["a template literal", "a.js", `const a = \`\n${conflict}\`;\n`],
    ["a docstring", "a.py", `"""\n${conflict}"""\n`],
    ["a here-document", "a.sh", `cat <<EOF\n${conflict}EOF\n`],
    ["a TOML string", "a.toml", `a = """\n${conflict}"""\n`],
  ])("are not seen in %s", async (_where, file, text) => {
    expect(await check(file, text)).toMatchObject(CLEAN);
  });

  test("that were there before are silent", async () => {
    expect(await check("a.txt", `x\n${conflict}`, { base: conflict })).toMatchObject(CLEAN);
  });
});

test.each([
  ["test/fixtures/a.js", "fixture"],
  ["vendor/a.js", "vendored"],
  ["a.min.js", "minified"],
])("%s is listed as left out", async (file, reason) => {
  expect(await check(file, "const = ;\n")).toMatchObject({ ...CLEAN, leftOut: [{ file, reason }] });
});

test("a test's input may be new and broken, but may not be broken by an edit", async () => {
  const file = "tests/cases/twice.toml";
  const broken = "a = 1\na = 2\n";
  expect(await check(file, broken)).toMatchObject({ ...CLEAN, leftOut: [{ file, reason: "fixture" }] });
  expect((await check(file, broken, { base: "a = 1\n" })).lines).toEqual([2]);
  expect((await check("tests/tsconfig.json", '{ "a": }\n')).lines).toEqual([1]);
});

test("code that is too long to parse is a gap", async () => {
  expect((await check("a.js", "a();\n".repeat(400_001))).gaps).toEqual([expect.stringContaining("too long")]);
});

test.each(["a.js", "a.py", "a.yaml"])("deep nesting in %s neither crashes nor blocks", async (file) => {
  const text = `${"[\n".repeat(20_000)}${"]\n".repeat(20_000)}`;
  expect(await check(file, text)).toMatchObject({ findings: [], faults: [] });
});

test("a real change is blocked for its own errors alone, whatever its files are called", async () => {
  const old = `${"a();\n".repeat(20)}const = ;\n`;
  const verdict = await project({ "old.js": old })
    .write({
      "old.js": null,
      "new.js": `b();\n${old}`,
      "-rf $(x).ts": "\uFEFFlet a;\r\nlet b: = 1;\r\n",
      "saved.json": '\uFEFF{\r\n  "a": 1\r\n}\r\n',
      "logo.png": Buffer.from([137, 80, 0, 0, 255]),
    })
    .judge({ only: ["syntax"] });
  expect(verdict.blocking).toMatchObject([{ gate: "syntax", file: "-rf $(x).ts", line: 2 }]);
  expect(verdict.row("syntax").leftOut).toEqual([{ file: "logo.png", reason: "binary" }]);
});

test("a hand-written file is still checked when the change calls it generated", async () => {
  const head = "// @generated\nconst a = ;\n";
  expect((await check("a.js", head, { base: "const a = 1;\n" })).lines).toEqual([2]);
  expect((await check("a.js", head)).leftOut).toEqual([{ file: "a.js", reason: "generated" }]);
});
