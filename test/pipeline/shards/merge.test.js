import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { DEFAULT_CONFIG } from "../../../src/config/config.ts";
import { toFindings } from "../../../src/core/fingerprint.ts";
import { emptyShare, NONE_COMPILED } from "../../../src/core/mutation/tally.ts";
import { isBlocking, sortFindings, statusOf } from "../../../src/core/policy.ts";
import { parseShard, shareOf } from "../../../src/core/shard.ts";
import { applyWaivers, listWaivers } from "../../../src/core/waiver.ts";
import { describeResults as resultOf } from "../../../src/gates/mutation/findings.ts";
import { MutantQueue } from "../../../src/gates/mutation/mutant-queue.ts";
import { rowOf } from "../../../src/pipeline/outcome.ts";
import { plan } from "../../../src/pipeline/plan.ts";
import { mergeShards } from "../../../src/pipeline/shards/merge.ts";
import { asShard } from "../../../src/pipeline/shards/shard-verdict.ts";

const TEXT = "a b\n".repeat(8);
const TEXTS = new Map(["x.js", "y.js"].map((file) => [file, TEXT]));
const CHANGE = { files: [{ path: "x.js", hunks: [] }] };
const BLOCKER = {
  rule: "r",
  file: "x.js",
  line: 1,
  severity: "P1",
  blocks: "always",
  issue: "I.",
  suggestion: "S.",
};

/** So few kinds of edit that most mutants have twins. */
const anyMutant = fc.record({
  file: fc.constantFrom(...TEXTS.keys()),
  line: fc.integer({ min: 1, max: 8 }),
  column: fc.constantFrom(0, 2),
  replacement: fc.constantFrom("0", "1"),
  fate: fc.constantFrom("killed", "survived", "uncovered", "invalid"),
});

/** The mutation gate's result, where each mutant's fate is known beforehand. */
function mutate({ mutants, exhaustive = false }, share) {
  const all = mutants.map(({ column = 0, file = "x.js", replacement = "0", ...mutant }, index) => {
    const start = (mutant.line - 1) * 4 + column;
    return { ...mutant, id: index + 1, file, start, original: "a", replacement, missingTest: "Test it." };
  });
  const own = shareOf(new MutantQueue(all, true).lines, (line) => line.length, share).flat();
  if (own.length === 0) return emptyShare();
  const campaign = new MutantQueue(own, exhaustive);
  for (const mutant of own) campaign.record(mutant, { kind: mutant.fate });
  const result = resultOf(campaign, TEXTS);
  return { ...result, gaps: result.mutants.total === 0 ? [NONE_COMPILED] : [] };
}

/** A run with the real plan and policy. `results` stand in for what gates say on this machine. */
function judged(world, shard, { results = {}, ...options } = {}) {
  const { profile = "standard", inForce = [], gates = ["syntax", "lint", "tests", "mutation"] } = world;
  const config = { ...DEFAULT_CONFIG, profile, ...options.config };
  const waivers = { inForce, added: inForce.slice(0, 1) };
  const executed = plan(gates, { change: CHANGE, config, route: "code" }, { shard }).map((step) => {
    const { gate, mode, skip, share } = step;
    const usual = gate === "mutation" ? mutate(world, share) : { findings: [] };
    const result = skip ? { findings: [], skipped: skip } : (results[gate] ?? usual);
    const identified = toFindings(result.findings, {
      gate,
      linesOf: () => TEXT.split("\n"),
      isBlocking: (observation) => isBlocking(observation, mode, profile),
    });
    const { findings, waived } = applyWaivers(identified, waivers);
    return { step, result, findings, waived, row: rowOf(gate, result, findings, 1) };
  });
  const rows = executed.map(({ row }) => row);
  const status = statusOf(rows);
  const waived = sortFindings(executed.flatMap((outcome) => outcome.waived));
  const verdict = {
    ...{ version: 1, passed: status === "pass", status, profile, route: "code", notes: [], ms: 1 },
    change: { base: "a".repeat(40), tree: (options.tree ?? "b").repeat(40) },
    gates: rows,
    findings: sortFindings(executed.flatMap(({ findings }) => findings)),
    ...(waived.length > 0 && { waived }),
    ...(inForce.length > 0 && { waivers: listWaivers(waivers, waived) }),
  };
  const whole = shard
    ? asShard(verdict, shard, { change: CHANGE, config, waivers }, executed, options, {
        gatesOff: [],
        environment: [],
      })
    : verdict;
  return JSON.parse(JSON.stringify(whole));
}

const shardsOf = (world, count, optionsByIndex = {}) =>
  Array.from({ length: count }, (_, place) =>
    judged(world, { index: place + 1, count }, optionsByIndex[place + 1]),
  );
const resultsOf = ({ gates }) => gates.map(({ result }) => result).join(" ");

const KILLED = { mutants: [1, 2, 3].map((line) => ({ line, fate: "killed" })) };

test("merging keeps the differences in behaviour, their count, and a mutant's witness from any shard", () => {
  const witness = { call: "f(1)", before: "1", after: "2", source: "invented" };
  const findings = [{ ...BLOCKER, severity: "P3", blocks: "never", witness }];
  const behaviour = { findings, calls: 40, notCompared: [{ file: "x.js", name: "g", reason: "it hangs" }] };
  const world = { ...KILLED, gates: ["tests", "behaviour", "mutation"] };
  const merged = mergeShards(
    shardsOf(world, 2, { 1: { results: { behaviour } }, 2: { results: { mutation: { findings } } } }),
  );
  expect(merged.gates[1]).toMatchObject({ result: "PASS", calls: 40, notCompared: behaviour.notCompared });
  expect(merged.findings.map((finding) => finding.witness)).toEqual([witness, witness]);
});

describe("dividing", () => {
  test("every item goes to one shard, and no two loads differ by more than the heaviest item", () => {
    const weights = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1, maxLength: 40 });
    const property = fc.property(weights, fc.integer({ min: 1, max: 12 }), (amounts, count) => {
      const places = [...amounts.keys()];
      const shares = Array.from({ length: count }, (_, index) =>
        shareOf(places, (place) => amounts[place], { index: index + 1, count }),
      );
      const loads = shares.map((share) => share.reduce((sum, place) => sum + amounts[place], 0));
      expect(shares.flat().sort((a, b) => a - b)).toEqual(places);
      expect(Math.max(...loads) - Math.min(...loads)).toBeLessThanOrEqual(Math.max(...amounts));
    });
    fc.assert(property, { seed: 1 });
  });

  test.each(["0/2", "3/2", "x", "", "1/0", "1", "-1/2", "1.5/2", "1/2/3", "1/10001"])(
    "%j is no shard",
    (text) => {
      expect(() => parseShard(text)).toThrow(`"${text}" is not a shard.`);
    },
  );

  test("a later shard has its share of the tests, unless they need a model for drafts", () => {
    const second = { index: 2, count: 2 };
    expect(resultsOf(judged(KILLED, second))).toBe("PASS SKIP PASS PASS");
    const config = { test: { draft: true } };
    expect(resultsOf(judged(KILLED, second, { config }))).toBe("PASS SKIP SKIP PASS");
  });
});

describe("merging", () => {
  test("gives the whole run's verdict, for any number of shards in any order", () => {
    const anyWorld = fc.record({
      mutants: fc.array(anyMutant, { minLength: 1, maxLength: 30, size: "max" }),
      exhaustive: fc.boolean(),
      profile: fc.constantFrom("standard", "strict"),
    });
    const property = fc.property(
      anyWorld,
      fc.integer({ min: 1, max: 20 }),
      fc.gen(),
      (plain, count, draw) => {
        const ids = judged(plain).findings.map(({ id }) => id);
        const inForce = draw(fc.shuffledSubarray, ids).map((id) => ({
          id,
          reason: "INTENTIONAL",
          why: "Yes.",
        }));
        const world = { ...plain, inForce };
        const shards = draw(fc.shuffledSubarray, shardsOf(world, count), { minLength: count });
        const { receipt, ...merged } = mergeShards(shards);
        expect(merged).toEqual(judged(world));
        expect(receipt?.earned).toBe(merged.passed ? false : undefined);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 150 });
  });

  test.each([
    ["some share", ["invalid", "killed"], "PASS"],
    ["every share", ["invalid", "invalid"], "PARTIAL"],
  ])("when nothing compiles in %s, the totals decide", (_, fates, result) => {
    const world = { mutants: fates.map((fate, place) => ({ line: place + 1, fate })), gates: ["mutation"] };
    expect(resultsOf(mergeShards(shardsOf(world, 3)))).toBe(result);
  });

  test.each([
    [[2], "PASS PASS ERROR ERROR", "Shard 2/3 is missing"],
    [[1], "PASS ERROR ERROR ERROR", "Shard 1/3 is missing"],
    [[2, 3], "PASS PASS ERROR ERROR", "Shards 2/3, 3/3 are missing"],
  ])("without %j, the gates that had work there cannot decide", (missing, results, reason) => {
    const merged = mergeShards(shardsOf(KILLED, 3).filter(({ shard }) => !missing.includes(shard.index)));
    expect(merged).toMatchObject({ passed: false, status: "error", missingShards: missing });
    expect(resultsOf(merged)).toBe(results);
    expect(merged.gates.at(-1).reason).toContain(reason);
  });

  test("a missing shard is no pass even where it had no work of its own", () => {
    expect(mergeShards(shardsOf({ gates: ["syntax"] }, 2).slice(0, 1)).status).toBe("error");
  });

  test("what blocks in the shards that are present still blocks", () => {
    const [first] = shardsOf({ mutants: [{ line: 1, fate: "survived" }], profile: "strict" }, 2);
    const { status, gates } = mergeShards([first]);
    expect(status).toBe("fail");
    expect(gates.at(-1)).toMatchObject({
      result: "FAIL",
      faults: [expect.stringContaining("2/2 is missing")],
    });
  });

  const at = (line, more) => ({ findings: [{ ...BLOCKER, rule: `r${line}`, line, ...more }] });
  const warning = at(1, { blocks: "never" });
  test.each([
    ["a pass and a warning", { findings: [] }, warning, "WARN", "1 warning", 1],
    ["a warning and a gap", warning, { findings: [], gaps: ["No parser."] }, "PARTIAL", "No parser.", 1],
    ["a warning and a crash", warning, { findings: [], faults: ["It crashed."] }, "ERROR", "It crashed.", 1],
    ["two failures", at(1), at(2), "FAIL", "2 blocking findings", 2],
    ["one failure twice", at(1), at(1), "FAIL", "1 blocking finding", 1],
  ])("of %s from two machines, nothing is lost", (_, first, second, result, reason, findings) => {
    const results = { 1: { results: { syntax: first } }, 2: { results: { syntax: second } } };
    const merged = mergeShards(shardsOf({ gates: ["syntax"] }, 2, results));
    expect(merged.gates).toMatchObject([{ result, reason }]);
    expect(merged.findings).toHaveLength(findings);
  });

  test.each([
    ["error", "syntax", { faults: ["It crashed."] }],
    ["error", "mutation", { faults: ["It crashed."] }],
    ["waiting", "tests", { waiting: "Later." }],
    ["waiting", "mutation", { waiting: "Later." }],
    ["fail", "tests", { findings: [BLOCKER] }],
  ])("%s in one shard's %s carries through", (status, gate, result) => {
    const results = { [gate]: { findings: [], ...result } };
    const merged = mergeShards(shardsOf(KILLED, 3, { 2: { results } }));
    expect([merged.status, merged.findings.length]).toEqual([status, results[gate].findings.length]);
    expect(merged.notes.length).toBe(gate === "syntax" ? 1 : 0);
  });

  test("a share that was passed over on one machine is a gap", () => {
    const results = { mutation: { findings: [], skipped: "not run, because tests failed" } };
    expect(mergeShards(shardsOf(KILLED, 2, { 2: { results } })).gates.at(-1)).toMatchObject({
      result: "PARTIAL",
      reason: "The mutants of shard 2/2 were not tried: not run, because tests failed.",
    });
  });

  const did = (...done) => ({
    findings: [],
    work: { units: ["a", "b"], done: Object.fromEntries(done.map((unit) => [unit, 1])) },
  });
  test.each([
    ["did the rest", did("b"), "PASS", undefined],
    ["dealt differently", did("a"), "ERROR", expect.stringMatching(/^No shard checked b\. Give every/)],
    [
      "knows of more",
      { findings: [], work: { units: ["c"], done: { b: 1 } } },
      "ERROR",
      expect.stringContaining("checked c."),
    ],
    ["gives no account", { findings: [] }, "ERROR", "No shard checked b."],
    [
      "was stopped",
      { findings: [], skipped: "stubs failed" },
      "PARTIAL",
      "No shard checked b. In shard 2/2: stubs failed.",
    ],
  ])("every unit must be done, where the second shard %s", (_, tests, result, reason) => {
    const shards = shardsOf({ gates: ["tests"] }, 2, {
      1: { results: { tests: did("a") } },
      2: { results: { tests } },
    });
    const [row] = mergeShards(shards).gates;
    expect([row.result, row.reason]).toEqual([result, reason]);
  });

  const [first, second] = shardsOf(KILLED, 2);
  const secondWith = (options, world = KILLED) => judged(world, { index: 2, count: 2 }, options);
  const altered = (fields) => ({ ...second, shard: { ...second.shard, ...fields } });

  test.each([
    ["are both shard 1/2", first],
    ["judged different trees", secondWith({ tree: "c" })],
    ["divide the run differently", judged(KILLED, { index: 2, count: 3 })],
    ["different versions of Proofmark", altered({ proofmark: "0.0.1" })],
    ["a format that this version of Proofmark does not know", altered({ version: 3 })],
    ["differ in the profile", secondWith({}, { ...KILLED, profile: "strict" })],
    ["differ in --only, --skip or --from", secondWith({}, { ...KILLED, gates: ["mutation"] })],
    ["differ in --deep", secondWith({ deep: true })],
    ["differ in the waivers that count", secondWith({}, { ...KILLED, inForce: [{ id: "1" }] })],
    ['differ in "ignore" in the configuration', secondWith({ config: { ignore: ["y.js"] } })],
    ["differ in the gates that they hold", altered({ mutation: undefined })],
    ["b.json is the verdict of a whole run", judged(KILLED)],
  ])("refuses with a remedy: %s", (cause, other) => {
    expect(() => mergeShards([first, other], ["a.json", "b.json"])).toThrow(
      expect.objectContaining({ message: expect.stringContaining(cause), remedy: expect.any(String) }),
    );
  });
});
