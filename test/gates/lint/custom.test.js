import { describe, expect, test } from "vitest";
import { readRdjson } from "../../../src/linters/formats/rdjson.ts";
import { readSarif } from "../../../src/linters/formats/sarif.ts";
import { readCheckstyle } from "../../../src/linters/formats/xml.ts";
import { linted } from "../../support/linters.js";
import { project } from "../../support/project.js";

const pattern = "^(?<file>.+?):(?<line>\\d+):(?<message>.+)";
const using = (tools, files) => project({ "proofmark.yaml": JSON.stringify({ lint: { tools } }), ...files });

describe("a tool from the configuration", () => {
  test.each([
    ["a shell line", "! grep -Hn banned {files}"],
    ["a list", ["sh", "-c", '! grep -Hn banned "$@"', "sh", "{files}"]],
    ["a command that writes a report", "! grep -Hn banned {files} > {report}"],
  ])("as %s reports only what is new, whatever the file is called", async (_, command) => {
    const file = "a $(b) 'c'.txt";
    const repo = using({ words: { command, files: "*.txt", pattern } }, { [file]: "banned once\n" });
    const { found } = await linted(repo.write({ [file]: "banned once\nfine\nbanned again\n" }));
    expect(found).toEqual([`${file}:3 words/finding`]);
  });

  test.each([
    ["is not installed", "no-such-linter {files}", "PARTIAL"],
    ["fails without a finding", "echo oops; exit 1", "ERROR"],
  ])("that %s is no pass", async (_, command, result) => {
    const repo = using({ words: { command, files: ["*.txt"], pattern } }).write({ "a.txt": "a\n" });
    expect((await linted(repo)).lint.result).toBe(result);
  });

  test.each([
    [{ command: "x", files: "*" }, /needs either a "format" or a "pattern"/],
    [{ command: "x", files: "*", pattern: "(" }, /"lint.tools.a.pattern" must be a regular expression/],
    [{ command: "x", files: "*", formt: "sarif" }, /unknown key "lint.tools.a.formt"/],
  ])("that is described wrongly is refused", async (tool, message) => {
    await expect(linted(using({ a: tool }))).rejects.toThrow(message);
  });
});

test("a built-in tool can be switched on and off, and a misspelt one is an error", async () => {
  const lintWith = async (tools, files) =>
    (await linted(using(tools, files).write({ "a.py": "import os\n" }))).lint;
  expect((await lintWith({ ruff: "on" })).result).toMatch(/FAIL|PARTIAL/);
  expect((await lintWith({ ruff: "off" }, { "ruff.toml": "" })).result).toBe("SKIP");
  expect(await lintWith({ rufff: "on" })).toMatchObject({
    result: "ERROR",
    reason: expect.stringContaining('"ruff"'),
  });
});

describe.each([
  {
    read: readSarif,
    clean: '{"runs":[{"results":[]}]}',
    faulty: JSON.stringify({
      runs: [
        {
          tool: { driver: { rules: [{ id: "R1", defaultConfiguration: { level: "error" } }] } },
          results: [
            {
              ruleId: "R1",
              message: { text: "x < y" },
              locations: [
                { physicalLocation: { artifactLocation: { uri: "a%20b.c" }, region: { startLine: 2 } } },
              ],
            },
            { ruleId: "R1", suppressions: [{ kind: "inSource" }] },
          ],
        },
      ],
    }),
  },
  {
    read: readCheckstyle,
    clean: '<?xml version="1.0"?>\n<checkstyle version="4.3"/>',
    faulty:
      'Starting\n<checkstyle><file name="a b.c"><error line="2" severity="error" message="x &lt; y" source="R1"/></file></checkstyle>\nDone',
  },
  {
    read: readRdjson,
    clean: '{"source":{"name":"t"}}',
    faulty:
      '{"message":"x < y","code":{"value":"R1"},"location":{"path":"a b.c","range":{"start":{"line":2}}}}\n',
  },
])("$read.name", ({ read, clean, faulty }) => {
  test("reads a clean and a faulty report", () => {
    expect(read(clean)).toEqual([]);
    expect(read(faulty)).toEqual([{ file: "a b.c", line: 2, level: "error", rule: "R1", message: "x < y" }]);
  });

  test("refuses a report that was cut off, and one in another format", () => {
    expect(() => read(faulty.slice(0, -20))).toThrow(/unexpected output/);
    expect(() => read('{"errors":3}')).toThrow(/unexpected output/);
  });
});
