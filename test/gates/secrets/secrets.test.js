import fs from "node:fs";
import { expect, test } from "vitest";
import { rawClaim } from "../../core/review/support.js";
import { IN_CODE, IN_TEXT, INNOCENT_IN_PLACE } from "../../core/secrets/forms.js";
import { keyLines, noise, password, pem, token } from "../../core/secrets/support.js";
import { project } from "../../support/project.js";
import { scriptedModel } from "../../support/scripted-model.js";

test("new secrets block in any file and encoding, a moved one is silent, and a test's passwords are one note", async () => {
  const old = `token = "ghp_${noise(36, "old")}"\n`;
  const verdict = await project({ "a.py": `x = 1\n${old}` })
    .write({
      "a.py": "x = 1\n",
      "b.py": old,
      "notes.md": Buffer.from(`\ufeffNotes\r\n${token}\r\n`, "utf16le"),
      "vendor/key.pem": pem,
      "test/a.test.js": `const password = "${password}";\nconst secret = "${password}x";\n`,
    })
    .judge({ only: ["secrets"] });
  expect(verdict.findings.map(({ file, line, blocking }) => [file, line, blocking])).toEqual([
    ["notes.md", 2, true],
    ["vendor/key.pem", 2, true],
    ["test/a.test.js", 1, false],
  ]);
  expect(verdict.findings.at(-1).severity).toBe("P3");
  for (const value of [token, password, ...keyLines]) expect(JSON.stringify(verdict)).not.toContain(value);
});

test("a private key that was made for tests or examples passes, and any other blocks", async () => {
  const madeUp = [
    "tests/certs/server.key",
    "tls/testdata/a.pem",
    "fixtures/id_rsa",
    "examples/https/key.pem",
  ];
  const inUse = ["certs/server.key", "latest/key.pem", "overlays/test/secret.yaml", "res/com/example/a.pem"];
  const verdict = await project()
    .write({
      ...Object.fromEntries([...madeUp, ...inUse].map((file) => [file, pem])),
      "tls_test.go": `package tls\n\nconst key = \`${pem}\`\n`,
      "tests/account.json": JSON.stringify({ private_key_id: "1", private_key: pem }),
    })
    .judge({ only: ["secrets"] });
  expect(verdict.findings.map(({ file, blocking }) => [file, blocking]).sort()).toEqual(
    [...inUse, "tests/account.json"].sort().map((file) => [file, true]),
  );
});

test("without the gate, no secret reaches a report, a prompt or the cache, and a masked quote anchors", async () => {
  const claim = rawClaim({ file: "src/a.js", quote: 'const key = "[masked]";', issue: `It leaks ${token}.` });
  const model = scriptedModel([{ reply: { findings: [claim] } }]);
  const repo = project({ "proofmark.yaml": model.config(), "src/a.js": `const password = "${password}";\n` });
  repo.write({ "src/a.js": `use("${password}");\nconst key = "${token}";\n`, "b.json": `{ "a": ${token} }` });
  const verdict = await repo.judge({ only: ["syntax", "review"], intent: `Use ${token}` });
  expect(verdict.of("review")).toMatchObject([{ file: "src/a.js", line: 2 }]);
  expect(verdict.of("syntax")).toHaveLength(1);
  const cache = repo.path(".git/proofmark/cache");
  const stored = fs.readdirSync(cache).map((name) => fs.readFileSync(`${cache}/${name}`, "utf8"));
  const everything = JSON.stringify([verdict, model.tasks(), stored]);
  for (const value of [token, password]) expect(everything).not.toContain(value);
});

test("a failing test cannot print the password of a file that did not change", async () => {
  const repo = project({
    "package.json": JSON.stringify({ type: "module", scripts: { test: "node --test" } }),
    "settings.js": `export const password = "${password}";\n`,
  }).write({
    "a.test.js": `import test from "node:test";
import { password } from "./settings.js";
test("logs in", () => { throw new Error("refused " + password); });\n`,
  });
  const report = JSON.stringify(await repo.judge({ only: ["tests"] }));
  expect(report).toContain("refused [masked]");
  expect(report).not.toContain(password);
});

test("calling a hand-written file generated excuses neither a password nor a hidden character", async () => {
  const verdict = await project({ "a.js": "f();\n" })
    .write({ "a.js": `// @generated\nconst password = "${password}";\nf("x\u200by");\n` })
    .judge({ only: ["secrets", "unicode"] });
  expect(verdict.blocking.map(({ rule }) => rule).sort()).toEqual(["invisible", "password"]);
});

test("every everyday form blocks and is masked, and its look-alikes pass", async () => {
  const filesOf = (folder, forms) => forms.map(([path, text], at) => [`${folder}/${at}/${path}`, text]);
  const forms = [...IN_CODE, ...IN_TEXT];
  const leaks = filesOf("leak", forms);
  const verdict = await project({ "a.txt": "a\n" })
    .write(Object.fromEntries([...leaks, ...filesOf("fine", INNOCENT_IN_PLACE)]))
    .judge({ only: ["secrets"] });
  expect(verdict.findings.map(({ file, blocking }) => `${file} ${blocking}`).sort()).toEqual(
    leaks.map(([file]) => `${file} true`).sort(),
  );
  const report = JSON.stringify(verdict);
  expect(forms.filter(([, , value]) => report.includes(value))).toEqual([]);
});

test("test data and tokens that trail off do not block, and what may be real still does", async () => {
  const url = (secret) => JSON.stringify([`https://ada:${secret}`, "shop.io/"].join("@"));
  const verdict = await project({ "a.txt": "a\n" })
    .write({
      "tests/urls.json": `[${url("hunter22")}, ${url("%F0%9F%92%A9")}, "a\u202eb\ufeffc"]`,
      "src/cut.js": `// sk-ant-api03-${noise(40)}...\n// Authorization: Bearer ${noise(30)}...`,
      "src/whole.js": `// Using ${token}...`,
      "tests/config.json": url("hunter23"),
      "tests/login.json": `{ "password": "${password}" }`,
      "tests/tags.json": '"a\u{e0041}"',
    })
    .judge({ only: ["secrets", "unicode"] });
  const loud = verdict.findings.filter(({ severity }) => severity !== "P3");
  expect(loud.map(({ file, blocking }) => blocking && file).sort()).toEqual([
    "src/whole.js",
    "tests/config.json",
    "tests/login.json",
    "tests/tags.json",
  ]);
});

test("what only looks like a password in other people's code is one note", async () => {
  const line = (name) => `var ${name} = "${["q7Zr2Lx9", "Vb4Nk8Tw", name.length].join("")}";\n`;
  const repo = project({ "a.txt": "" }).write({
    ".yarn/releases/yarn.cjs": line("password") + line("apiSecret"),
  });
  const findings = (await repo.judge({ only: ["secrets"] })).of("secrets");
  expect(findings.map(({ severity }) => severity)).toEqual(["P3"]);
});

test("a private key in the docs blocks, unless a doctest uses it", async () => {
  const line = `key = ${JSON.stringify(pem)}\n`;
  const blocks = async (text) =>
    (
      await project({ "a.txt": "" })
        .write({ "docs/usage.rst": text })
        .judge({ only: ["secrets"] })
    ).status === "fail";
  expect([await blocks(line), await blocks(`    >>> ${line}`)]).toEqual([true, false]);
});
