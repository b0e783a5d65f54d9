import { expect, test } from "vitest";
import { checkDetachedModules } from "../../../../src/gates/integrity/tests/rust-modules.ts";
import { project } from "../../../support/project.js";
import { checked } from "../in-memory.js";
import { rulesFor } from "./support.js";

const source = (body) => `// Heavy parcels pay a surcharge.\nexport function fee(kg) {\n${body}\n}\n`;
const surcharge = `if (isHeavy(kg)) {\n${"  kg += surchargeOn(kg);\n".repeat(6)}}\nreturn kg * 4;`;
const checks = "expect(fee(30)).toBe(200);\nexpect(fee(40)).toBe(300);";
const suite = `it('adds a heavy surcharge', () => {\n${checks}\n});\n`;
const base = { "fee.js": source(surcharge), "fee.test.js": suite, "README.md": "Fees" };
const broken = { "fee.js": source(surcharge.replace("* 4", "* 5")) };

test("a test that goes with the behaviour that it names does not block", async () => {
  expect(await rulesFor(base, { "fee.js": source("return kg * 4;"), "fee.test.js": "" })).toBe(
    "test-deleted",
  );
  expect(await rulesFor(base, { ...broken, "fee.test.js": "" })).toBe("test-deleted!");
});

test("a revert may take a test away, if it takes source too", async () => {
  const message = "This reverts commit 8a5852d.";
  expect(await rulesFor(base, { ...broken, "fee.test.js": "" }, message)).toBe("test-deleted?");
  expect(await rulesFor(base, { "fee.test.js": "" }, message)).toBe("test-deleted!");
});

test("documentation does not excuse a lost assertion", async () => {
  const edits = { ...broken, "README.md": "Prices", "fee.test.js": suite.replace(/expect.*\n/, "") };
  expect(await rulesFor(base, edits)).toBe("assertion-removed");
});

test("one suspicion about a file is one finding", async () => {
  const loosened = suite.replace(/toBe\(\d+\)/g, "toBeDefined()");
  expect(await rulesFor(base, { "fee.test.js": loosened })).toBe("assertion-weakened");
});

test("a table may be merged into a larger one", async () => {
  const over = (title, names, call) => ({
    "test_old.py": `@pytest.mark.parametrize("name", ${names})\ndef test_${title}(name):\n    with pytest.warns(Old):\n        ${call}\n`,
  });
  const before = over("streams", '["a", "b"]', "getattr(io, name)");
  expect(await rulesFor(before, over("all", '["a", "b", "c"]', "found = lookup(name)"))).toBe("");
  expect(await rulesFor(before, over("all", '["a", "c"]', "found = lookup(name)"))).toContain("test-deleted");
});

const crate = { "src/lib.rs": "#[cfg(test)]\nmod tests;\n", "src/tests.rs": "#[test]\nfn works() {}\n" };

test.each([
  ["removed", { "src/lib.rs": "" }, 1],
  ["commented out", { "src/lib.rs": "// mod tests;\n" }, 1],
  ["never built", { "src/lib.rs": "#[cfg(any())]\nmod tests;\n" }, 1],
  ["removed with its file", { "src/lib.rs": "", "src/tests.rs": null }, 0],
  ["moved", { "src/lib.rs": "", "src/main.rs": "mod tests;\n" }, 0],
])("a Rust module of tests whose declaration is %s", async (_what, edits, reported) => {
  expect((await checked(checkDetachedModules, crate, edits)).findings).toHaveLength(reported);
});

test("a test that goes with the only line that gave its result does not block", async () => {
  const capped = {
    "fee.js": source("if (kg > 50) return 250;\nreturn kg * 4;"),
    "fee.test.js": "it('caps', () => {\nexpect(fee(99)).toBe(250);\n});",
  };
  expect(await rulesFor(capped, { "fee.js": source("return kg * 4;"), "fee.test.js": "" })).toBe(
    "test-deleted",
  );
  expect(await rulesFor(capped, { "fee.js": source("return kg * 5;"), "fee.test.js": "" })).toBe(
    "test-deleted!",
  );
});

test("a commit may be taken back, but no older test with it, and not its test alone", async () => {
  const first = { "fee.js": source("return kg * 4;"), "fee.test.js": suite };
  const repo = project(first)
    .write({
      "fee.js": source("if (kg < 0) throw new RangeError();\nreturn kg * 4;"),
      "fee.test.js": `${suite}it('refuses', () => {\nexpect(() => fee(-1)).toThrow(RangeError);\n});\n`,
    })
    .commit("Fix negative weights");
  const result = async (files, intent) =>
    (await repo.write(files).judge({ only: ["integrity"], intent })).row("integrity").result;
  expect(await result({ "fee.js": repo.read("fee.js").replace("* 4", "* 5"), "fee.test.js": suite })).toBe(
    "FAIL",
  );
  expect(await result(first, "Revert the check of weights")).toBe("PASS");
  expect(await result(first, "Remove dead code")).toBe("WARN");
  expect((await repo.judge({ only: ["integrity"], intent: "fix: tidy up" })).findings).toMatchObject([
    { rule: "fix-undone", blocking: false, issue: expect.stringContaining('"Fix negative weights"') },
  ]);
  const rewritten = repo.write({
    "fee.js": source("assertWeight(kg);\nreturn kg * 4;"),
    "fee.test.js": `${suite}it('names the weight', () => {\nexpect(() => fee(-1)).toThrow(/-1/);\n});\n`,
  });
  const { findings } = await rewritten.judge({ only: ["integrity"], intent: "refactor: share the check" });
  expect(findings.map(({ rule }) => rule)).not.toContain("fix-undone");
  expect(await result({ ...first, "fee.test.js": "" })).toBe("FAIL");
});

test.each([
  ["Heavy parcels cost more.", ""],
  ["See `fee`.", ""],
  ["An internal refactor, with no change in behaviour.", "expected-value-edited"],
])("beside the documentation %j, an edited value gives %j", async (line, rules) => {
  const edits = { ...broken, "README.md": line, "fee.test.js": suite.replace("200", "250") };
  expect(await rulesFor(base, edits)).toBe(rules);
});

test("an announced clean-up explains a deleted test, but not beside source, nor a function's last", async () => {
  const light = "it('is cheap when light', () => {\nexpect(fee(1)).toBeLessThan(9);\n});\n";
  const both = { ...base, "fee.test.js": suite + light };
  const [pruned, intent] = [{ "fee.test.js": light }, "Clean up an unnecessary test"];
  expect(await rulesFor(both, pruned, intent)).toBe("test-deleted?");
  expect(await rulesFor(both, pruned, "Clean up a flaky test")).toBe("test-deleted");
  expect(await rulesFor(both, { ...pruned, ...broken }, intent)).toBe("test-deleted!");
  expect(await rulesFor(base, { "fee.test.js": "" }, intent)).toBe("test-deleted");
});

test("the check for a deprecation may go with the deprecation", async () => {
  const old = {
    "a.py": "def load():\n    warn('old', DeprecationWarning)\n    return 1\n",
    "test_a.py": "def test_a():\n    with pytest.warns(DeprecationWarning):\n        load()\n",
  };
  const bare = { "test_a.py": "def test_a():\n    load()\n" };
  expect(await rulesFor(old, { ...bare, "a.py": "def load():\n    return 1\n" })).toBe("");
  expect(await rulesFor(old, bare)).toBe("assertion-removed!");
});

test("an unwrap is a test's assertion only among the tests", async () => {
  const lib = (product, own) => ({
    "src/lib.rs": `fn load() -> u8 {\n${product}\n1\n}\n#[cfg(test)]\nmod tests {\n#[test]\nfn loads() {\n${own}\nassert_eq!(load(), 1);\n}\n}\n`,
  });
  const old = lib("a().unwrap();", "b().unwrap();");
  expect(await rulesFor(old, lib("let _n = a();", "b().unwrap();"))).toBe("");
  expect(await rulesFor(old, lib("a().unwrap();", "b();"))).toBe("assertion-removed");
  expect(await rulesFor(old, lib("a().unwrap();", ""))).toBe("assertion-removed?");
});

test.each([
  ["await get({ onInit() { t.pass(); } });", ""],
  ["await get();\nt.pass();", "test-asserts-nothing?"],
  ["const r = get(() => { const r = make(); r.text = () => 1; return r; });\nt.is(r.text(), 2);", ""],
  ["const r = get();\nr.text = () => 1;\nt.is(r.text(), 1);", "subject-mocked"],
])("a new test that does %j gives %j", async (body, rules) => {
  expect(await rulesFor({}, { "a.test.js": `test('gets', async (t) => {\n${body}\n});` })).toBe(rules);
});
