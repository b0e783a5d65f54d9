import { describe, expect, test } from "vitest";
import { mergeShards, renderText } from "../../../src/index.ts";
import { Project, project, tempDir } from "../../support/project.js";
import { scriptedModel } from "../../support/scripted-model.js";

const comparable = ({ status, findings, waived, waivers, gates, notes }) => ({
  ...{ status, findings, waived, waivers, notes },
  gates: gates.map(({ ms, cached, ...row }) => row),
});

/** The whole run comes first, so that a cache which ignored the shard would answer with it. */
async function divided(repo, count, options) {
  const whole = await repo.judge(options);
  const shards = [];
  for (let index = 1; index <= count; index++)
    shards.push(await repo.judge({ ...options, shard: { index, count } }));
  expect(comparable(mergeShards(JSON.parse(JSON.stringify(shards))))).toEqual(comparable(whole));
  return { whole, shards, totals: shards.map((shard) => shard.row("mutation")?.mutants?.total) };
}

const FEES = 'a() { [ "$1" -ge 50 ]; }\nb() { [ "$1" -ge 50 ]; }\n';
const SHELL = {
  "proofmark.yaml": JSON.stringify({ test: { command: "sh tests/check.sh" } }),
  "tests/check.sh": ". ./fees.sh\na 90 && ! a 10 && b 90 && ! b 10\n",
};

describe("shards add up to the whole", () => {
  test("on the fast path, where one file is divided and its twins are parted", async () => {
    const repo = project({
      "package.json": JSON.stringify({ type: "module", scripts: { test: "node --test" } }),
    });
    repo.write({
      "fees.js": "export const a = (n) => n >= 50;\nexport const b = (n) => n >= 50;\n",
      "test/fees.test.js": `import assert from "node:assert";\nimport { test } from "node:test";\nimport { a, b } from "../fees.js";
test("fees", () => assert.deepEqual([a(90), a(10), b(90), b(10)], [true, false, true, false]));\n`,
    });
    const { whole, shards } = await divided(repo, 2, { skip: ["redgreen"] });
    expect(whole.of("mutation").map(({ line }) => line)).toEqual([1, 2]);
    expect(shards.map((shard) => shard.of("mutation").map(({ line }) => line))).toEqual([[1], [2]]);
    expect(shards[1].row("lint")).toMatchObject({ result: "SKIP", reason: "left to shard 1/2" });
  });

  test("on the general path, with more shards than lines and a waiver for the second twin", async () => {
    const repo = project(SHELL).write({ "fees.sh": FEES });
    const options = { only: ["mutation"], profile: "strict", acceptWaivers: true };
    const [, { id }] = (await repo.judge(options)).findings;
    expect(repo.cli(["findings", "reject", id, "--reason", "INTENTIONAL", "--why", "Meant."]).code).toBe(0);
    const { whole, totals } = await divided(repo, 3, options);
    expect([whole.status, whole.waived.map(({ line }) => line)]).toEqual(["fail", [2]]);
    expect(totals.map(Boolean)).toEqual([true, true, false]);
  });

  test("with an outside engine, which is given each file in one shard", async () => {
    const location = { start: { line: 1, column: 9 }, end: { line: 1, column: 10 } };
    const file = {
      source: "let n = 1;\n",
      mutants: [{ status: "Survived", mutatorName: "Any", replacement: "0", location }],
    };
    const repo = project({
      "proofmark.yaml": JSON.stringify({ mutation: { engine: { command: "cp report.json {report}" } } }),
      "report.json": JSON.stringify({ files: { "a.js": file, "b.js": file } }),
    }).write({ "a.js": file.source, "b.js": file.source });
    expect((await divided(repo, 3, { only: ["mutation"] })).totals).toEqual([1, 1, 0]);
  });

  test("during a git merge, where the other parent's lines would be dealt differently", async () => {
    const repo = project({ ...SHELL, "fees.sh": "" });
    repo.git("switch", "-qc", "theirs");
    repo.write({ "fees.sh": `${FEES.split("\n")[1]}\n` }).commit();
    repo.git("switch", "-q", "main");
    repo.git("merge", "--no-commit", "--no-ff", "theirs");
    const { whole } = await divided(repo.write({ "fees.sh": FEES }), 2, { only: ["mutation"] });
    expect(whole.findings.map(({ line }) => line)).toEqual([1]);
  });
});

describe("tests and changed functions", () => {
  const NAMES = ["a", "b"];
  const source = (name, body) => ({ [`${name}.js`]: `export function ${name}(n) {\n  return ${body};\n}\n` });
  const off = { lint: "off", redgreen: "off", mutation: "off" };

  /** Each test notes in `log` that it ran. */
  function suite(script = "node --test") {
    const log = new Project(tempDir()).write({ ran: "" });
    const testOf = (name) => `import assert from "node:assert";
import fs from "node:fs";
import { test } from "node:test";
import { ${name} } from "../${name}.js";
test("${name}", () => {
  fs.appendFileSync(${JSON.stringify(log.path("ran"))}, "${name}");
  assert.equal(${name}(90), true);
});\n`;
    const files = (body) => Object.assign({}, ...NAMES.map((name) => source(name, body)));
    const repo = project({
      "package.json": JSON.stringify({ type: "module", scripts: { test: script } }),
      "proofmark.yaml": JSON.stringify({ gates: off }),
      ...files("n > 50"),
      ...Object.fromEntries(NAMES.map((name) => [`test/${name}.test.js`, testOf(name)])),
    }).write(files("n >= 50"));
    const shard = async (index, options) => {
      log.write({ ran: "" });
      const verdict = await repo.judge({ ...options, shard: { index, count: 2 } });
      log.write({ [`${index}.json`]: JSON.stringify(verdict) });
      return { verdict, ran: [...new Set(log.read("ran"))].sort().join("") };
    };
    const merge = (...args) => {
      const { code, stdout } = repo.cli(["merge", log.path("1.json"), log.path("2.json"), "--json", ...args]);
      return { code, ...JSON.parse(stdout) };
    };
    return { repo, log, shard, merge };
  }

  test("are divided, and their merge earns a receipt only if every one was checked", async () => {
    const { repo, log, shard, merge } = suite();
    repo.git("add", "--all");
    const shards = [await shard(1), await shard(2)];
    expect(shards.map(({ verdict }) => verdict.row("tests").summary)).toEqual(["1 test", "1 test"]);
    expect(shards.map(({ verdict }) => verdict.of("behaviour").map(({ file }) => file))).toEqual([
      ["b.js"],
      ["a.js"],
    ]);

    const whole = log.read("2.json");
    await shard(2, { times: { tests: { "test/b.test.js (package)": 9, "test/a.test.js (package)": 1 } } });
    const uneven = merge();
    expect([uneven.code, uneven.receipt]).toEqual([3, undefined]);
    expect(uneven.gates.find(({ gate }) => gate === "tests").reason).toContain(
      "No shard checked test/a.test.js",
    );

    log.write({ "2.json": whole });
    const merged = merge("--times", log.path("times.json"));
    expect(merged).toMatchObject({ code: 0, receipt: { earned: true } });
    expect(merged.findings.filter(({ witness }) => witness).map(({ file }) => file)).toEqual([
      "a.js",
      "b.js",
    ]);
    expect(repo.cli(["verify"]).code).toBe(0);
    const { tests, behaviour } = JSON.parse(log.read("times.json"));
    expect([Object.keys(tests).length, Object.keys(behaviour).sort()]).toEqual([
      2,
      ["a in a.js", "b in b.js"],
    ]);
  });

  test("a part that fails is judged by the whole suite", async () => {
    const { repo, shard } = suite();
    repo.write(source("b", "n < 50"));
    const { verdict, ran } = await shard(1, { only: ["tests"] });
    expect([verdict.status, ran]).toEqual(["fail", "ab"]);
  });

  test("a suite with a threshold of coverage runs whole, in one shard", async () => {
    const { shard } = suite("node --test && echo check-coverage");
    const only = ["tests"];
    expect([(await shard(1, { only })).ran, (await shard(2, { only })).ran]).toEqual(["", "ab"]);
  });
});

test("the first shard alone asks the reviewer, and no shard earns a receipt", async () => {
  const model = scriptedModel();
  const repo = project({ "proofmark.yaml": model.config({ profile: "quick" }) }).write({
    "a.js": "let a;\n",
  });
  const second = await repo.judge({ shard: { index: 2, count: 2 } });
  expect(model.tasks()).toEqual([]);
  const first = await repo.judge({ shard: { index: 1, count: 2 } });
  const closing = renderText(second, { colour: false, width: 200 }).trim().split("\n").at(-1);
  expect(closing).toContain("Shard 2/2 passed");
  expect(closing).not.toContain("not reviewed");
  expect(mergeShards([second, first])).toMatchObject({ review: { calls: 1 }, receipt: { earned: false } });

  const only = await repo.judge({ shard: { index: 1, count: 1 } });
  expect(only).toMatchObject({ passed: true, receipt: { earned: false } });
  expect(only.notes[0]).toContain("This is shard 1/1");
  expect(repo.cli(["verify"]).code).toBe(1);
});

describe("the command line", () => {
  test("merges files outside a repository, and says what is wrong with them", () => {
    const repo = project().write({ "a.js": "let a;\n" });
    const folder = new Project(tempDir());
    for (const index of [1, 2]) {
      repo.cli([
        "scan",
        "--shard",
        `${index}/2`,
        "--format",
        "json",
        "--output",
        folder.path(`${index}.json`),
      ]);
    }
    const second = folder.read("2.json");
    folder.write({
      "cut.json": second.slice(0, 200),
      "odd.json": second.replace('"index": 2', '"index": 7'),
    });
    const merge = (...args) => folder.cli(["merge", ...args]);

    expect(merge("2.json", "1.json", "--format", "json", "--output", "all.json").code).toBe(0);
    expect(JSON.parse(folder.read("all.json"))).toMatchObject({ passed: true, notes: [] });
    const lost = merge("1.json", "never-written.json");
    expect([lost.code, lost.stdout]).toEqual([3, expect.stringContaining("Shard 2/2 is missing")]);
    for (const [files, cause] of [
      [["1.json", "cut.json"], /cut\.json is not whole JSON.*\n.*--shard I\/N/],
      [["1.json", "odd.json"], /odd\.json is damaged/],
      [["1.json", "2.json", "3.json"], /There is no file 3\.json/],
    ]) {
      expect(merge(...files)).toMatchObject({ code: 2, stderr: expect.stringMatching(cause) });
    }
  });

  test("refuses a shard that is out of range", () => {
    const { code, stderr } = project().cli(["--shard", "3/2"]);
    expect([code, stderr]).toEqual([2, expect.stringContaining("from 1 to N")]);
  });
});
