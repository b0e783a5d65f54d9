import fs from "node:fs";
import path from "node:path";
import Sqlite from "libsql";
import { expect, test } from "vitest";
import { renderStats } from "../../../src/cli/commands/ledger/stats-text.ts";
import { confidenceOf } from "../../../src/state/ledger/confidence.ts";
import { withDatabase } from "../../../src/state/ledger/database.ts";
import { withLedger } from "../../../src/state/ledger/ledger.ts";
import { MIGRATIONS } from "../../../src/state/ledger/migrations.ts";
import { recordRun } from "../../../src/state/ledger/record.ts";
import { readStats } from "../../../src/state/ledger/stats.ts";
import { tempDir } from "../../support/project.js";

const finding = (id, rest) => ({
  ...{
    id,
    gate: "review",
    rule: "off-by-one",
    file: "a.js",
    line: 1,
    severity: "P1",
    issue: "It skips one.",
  },
  ...{ dimension: "correctness", lens: "logic", model: "m", confidence: 0.9, ...rest },
});
const tokens = { input: 1e6, output: 1e5 };
const pass = (name, lenses, claims) => ({ pass: name, cycle: 1, model: "m", lenses, claims, tokens });
const context = {
  branch: "main",
  selection: "uncommitted",
  change: { base: "b", files: [] },
  prices: new Map([["m", { input: 3, output: 10 }]]),
  reviewer: "m",
};
const verdictOf = (findings, review, row = { result: "FAIL" }) => ({
  ...{ status: "fail", profile: "standard", change: { base: "b", tree: "t" }, ms: 1, findings },
  gates: [{ gate: "review", ...row }],
  review: { calls: 0, tokens: { input: 0, output: 0 }, ...review },
});
const record = (place, verdict) => withDatabase(place, (db) => recordRun(db, verdict, context));
const list = (place, filter) => withLedger(place, (ledger) => ledger.list(filter));

async function ledgerWith(findings, review) {
  const place = { stateDir: tempDir() };
  await record(place, verdictOf(findings, review));
  return place;
}

function ledgerFrom(sql) {
  const stateDir = tempDir();
  new Sqlite(path.join(stateDir, "ledger.db")).exec(sql);
  return { stateDir };
}

test("a ledger of version 1 opens with its decisions, and takes new runs", async () => {
  const place = ledgerFrom(fs.readFileSync(new URL("../../fixtures/ledger-v1.sql", import.meta.url), "utf8"));
  await record(place, verdictOf([finding("new")]));
  expect(await list(place)).toMatchObject([
    { number: 1, file: "refund.js", outcome: "rejected", reason: "INTENTIONAL", why: "Refunds are off" },
    { number: 2, file: "ship.js", outcome: "pending", disposition: "deferred", until: "the launch" },
    { number: 3, id: "new" },
  ]);
  const version = await withDatabase(place, (db) => db.all("PRAGMA user_version"));
  expect(version).toEqual([{ user_version: MIGRATIONS.length }]);
});

test("old runs are pruned, but not a recent one, nor one with a finding or a cost", async () => {
  const place = await ledgerWith([finding("kept")]);
  await withLedger(place, (ledger) => ledger.reject("kept", "INTENTIONAL", "By design"));
  await record(place, verdictOf([], { calls: 1 }));
  for (let run = 3; run <= 6; run++) await record(place, verdictOf([]));
  await withDatabase(place, (db) => {
    db.run("UPDATE runs SET at = '2020-01-01' WHERE id != 4");
    db.run("UPDATE runs SET id = 1099 WHERE id = 6");
  });
  await record(place, verdictOf([]));
  const runs = await withDatabase(place, (db) => db.all("SELECT id FROM runs"));
  expect(runs.map(({ id }) => id)).toEqual([1, 2, 4, 1099, 1100]);
  expect(await list(place)).toMatchObject([{ number: 1, run: 1, outcome: "rejected", why: "By design" }]);
});

test("a newer ledger is refused by name and left as it is", async () => {
  const place = ledgerFrom("CREATE TABLE later (x); PRAGMA user_version = 99; PRAGMA journal_mode = WAL");
  const bytes = () => fs.readFileSync(path.join(place.stateDir, "ledger.db"), "hex");
  const before = bytes();
  await expect(list(place)).rejects.toThrow(/ledger\.db is of version 99, from a newer Proofmark/);
  expect(bytes()).toBe(before);
});

test("a run that does not fit leaves nothing of itself, and what was recorded stays", async () => {
  const place = await ledgerWith([finding("kept")]);
  const many = Array.from({ length: 500 }, (_, n) => finding(`id${n}`));
  const recording = withDatabase(place, (db) => {
    db.all("PRAGMA max_page_count = 1");
    recordRun(db, verdictOf(many), context);
  });
  await expect(recording).rejects.toThrow(/Cannot use the ledger.*disk is full/);
  expect(await list(place)).toMatchObject([{ id: "kept", outcome: "pending" }]);
  expect((await withDatabase(place, readStats)).total.runs).toBe(1);
});

test("a finding is named by its id, the start of it or its number, and text stays text", async () => {
  const issue = "'); DROP TABLE findings; -- \0 \ud800 Größe";
  await withLedger(await ledgerWith([finding("ab12", { issue, file: issue }), finding("ab34")]), (ledger) => {
    expect(["ab12", "ab3", "F2"].map((name) => ledger.get(name).number)).toEqual([1, 2, 2]);
    expect(ledger.get("F1").issue).toBe(issue);
    expect(() => ledger.get("ab")).toThrow(/starts several ids/);
    for (const name of ["", "%", "F9"]) expect(() => ledger.get(name)).toThrow(/There is no finding/);
    expect(ledger.defer("F1", "the launch")).toMatchObject({ disposition: "deferred", until: "the launch" });
    expect(ledger.makeTask("F1")).not.toHaveProperty("until");
    expect(ledger.list({ disposition: "task" })).toMatchObject([{ id: "ab12" }]);
  });
});

test("advice is no finding until it is promoted, and stays one afterwards", async () => {
  const review = { advisory: [{ id: "adv", lane: "overseer", tier: "NOTE", issue: "No way back." }] };
  const place = await ledgerWith([], review);
  expect(await list(place)).toEqual([]);
  await withLedger(place, (ledger) => ledger.promote("adv"));
  await record(place, verdictOf([], review));
  expect(await list(place)).toMatchObject([{ id: "adv", severity: "P3", outcome: "pending" }]);
});

test("only a gate that decided, as deeply, accepts what it no longer reports", async () => {
  const place = await ledgerWith([finding("one")]);
  const undecided = ["ERROR", "PARTIAL", "SKIP", "WAITING", "HALTED"].map((result) => ({ result }));
  const partly = [{ gaps: ["a.js"] }, { leftOut: [{ file: "a.js" }] }].map((row) => ({
    result: "FAIL",
    ...row,
  }));
  for (const row of [...undecided, ...partly]) await record(place, verdictOf([], {}, row));
  await record(place, { ...verdictOf([]), profile: "quick" });
  await record(place, { ...verdictOf([]), waived: [finding("one")] });
  expect(await list(place)).toMatchObject([{ outcome: "pending" }]);
  await record(place, verdictOf([], {}, { result: "PASS" }));
  expect(await list(place)).toMatchObject([{ outcome: "accepted" }]);
});

test("stats count false alarms, clean passes, cost and what is on trial", async () => {
  const claims = Array.from({ length: 20 }, (_, n) => finding("", { lens: "trial", quote: `code ${n}` }));
  const panel = [{ model: "cheap", verdict: "pass", real: "block", claims: [] }];
  const passes = [pass("first", ["logic"], 3), pass("second", ["safety", "speed"], 0)];
  const review = {
    calls: 3,
    tokens: { input: 3e6, output: 2e5 },
    passes,
    lanes: { shadow: { claims, panel } },
  };
  const place = await ledgerWith([finding("a"), finding("b"), finding("c")], review);
  await withLedger(place, (ledger) => {
    ledger.reject("F1", "HALLUCINATION", "No such loop");
    ledger.reject("F2", "ACCEPTABLE_RISK", "Rare");
    for (const { id } of ledger.list({ kind: "shadow" })) ledger.accept(id);
  });
  const free = { input: 0, output: 0 };
  const recalled = { ...review, calls: 0, tokens: free, passes: passes.map((p) => ({ ...p, tokens: free })) };
  await record(place, verdictOf([finding("c")], recalled));

  const stats = await withDatabase(place, readStats);
  expect(stats.total).toMatchObject({ runs: 2, calls: 3, cost: 11 });
  expect(stats.models).toMatchObject([
    { name: "m", rejected: 2, falseRate: 0.5, passes: 2, clean: 1, cost: 8 },
  ]);
  expect(stats.lenses.map(({ name, cost }) => `${name} ${cost}`)).toEqual(["logic 4", "safety 2", "speed 2"]);
  expect(stats.rules).toMatchObject([{ findings: 3, cost: expect.closeTo(11) }]);
  expect(stats.shadow.lenses).toMatchObject([{ name: "trial", promotable: true }]);
  expect(stats.shadow.agreement).toMatchObject([{ model: "cheap", compared: 1, rate: 0 }]);
  expect(renderStats(stats)).toMatch(/^logic +3 +2 +2 +50% +1 +0 +1100000 +4\.00$/m);
  expect((await list(place))[2].signals.history).toBe(0.75);
});

test("confidence is sensible with no history, and each signal moves it", () => {
  const traced = { confidence: 0.8, passes: ["a"], evidence: { status: "PROOF_BY_TRACE" } };
  const of = (rest, history = { real: 0, mistaken: 0 }) =>
    confidenceOf({ ...traced, ...rest }, history).confidence;
  expect(of({})).toBeCloseTo(0.755, 1);
  const raising = [{ passes: ["a", "b"] }, { evidence: { status: "REPRODUCED" } }, { confidence: 1 }];
  for (const rest of raising) expect(of(rest)).toBeGreaterThan(of({}));
  expect(of({}, { real: 10, mistaken: 90 })).toBeLessThan(0.6);
});
