import { stripVTControlCharacters } from "node:util";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { renderText } from "../../src/reports/text.ts";
import { awkwardText, finding, row, SEEDED, saturated } from "./samples.js";

const change = { base: "a", tree: "b", baseLabel: "HEAD", headLabel: "working tree", files: 2, lines: 1041 };

const review = {
  profile: "quick",
  calls: 3,
  tokens: { input: 12000, output: 800 },
  models: ["local"],
  advisory: [],
  dropped: [],
  warnings: [],
};

function render(fields, style = {}) {
  const verdict = { status: "pass", change, gates: [row("lint", "PASS")], findings: [], notes: [], ms: 1400 };
  return renderText({ ...verdict, ...fields }, { colour: false, width: 100, ...style });
}

const blocked = {
  status: "fail",
  gates: [
    row("syntax", "PASS", { summary: "2 files", cached: true }),
    row("lint", "FAIL", { reason: "1 new problem", summary: "eslint", ms: 1234 }),
    row("tests", "SKIP", { reason: "no test command" }),
    row("review", "PASS", { ms: 65_000, leftOut: [{ file: "logo.png", reason: "binary" }] }),
  ],
  findings: [
    finding({
      excerpt: { start: 9, lines: ["\t\tif (paid) {\r", "\t\t\treturn totl;\r", "\t\t}\r"] },
      detail: "first\r\n  second\n",
      evidence: { status: "PROOF_BY_TRACE", text: "pay() reaches it." },
    }),
  ],
  review: { ...review, dropped: [{ file: "a.js", line: 0, issue: "Leaks.", reason: "refuted" }] },
  notes: ["vendor/lib is a submodule."],
};

test("a claim that was dropped for each of three passes is told once", () => {
  const [claim] = blocked.review.dropped;
  const text = render({ review: { ...review, dropped: [claim, claim, claim] } });
  expect(text.match(/Leaks\./g)).toHaveLength(1);
});

test("a report says what was compared, what each gate found and what to do", () => {
  expect(render(blocked)).toBe(`Proofmark · HEAD → working tree · 2 files, 1,041 lines

  ✓ syntax  PASS  cached  2 files
  ✗ lint    FAIL    1.2s  1 new problem · eslint
  ✓ review  PASS  1m 05s
  - tests   SKIP          no test command

Blocking (1)

  P1 src/cart.js:10  lint · eslint/no-undef · 3f9a1c20
     'totl' is not defined.
        9 │ if (paid) {
     > 10 │   return totl;
       11 │ }
     ┆ first
     ┆   second
     Traced: pay() reaches it.
     → Define it, or correct the name.

Claims that did not hold up
  • a.js Leaks. (refuted)

Left out
  • review: logo.png (binary)

Notes
  • vendor/lib is a submodule.

Review: quick · local · 3 model calls · 12,000 tokens in, 800 out
✗ Blocked  1 finding to fix, from lint. (1.4s)
`);
});

test("colour adds nothing that the plain report lacks", () => {
  const coloured = render(blocked, { colour: true });
  expect(coloured).toContain("\x1b[31m");
  expect(stripVTControlCharacters(coloured)).toBe(render(blocked));
});

describe("the closing verdict", () => {
  const gaps = ["ruff is not installed."];
  test.each([
    ["a clean pass", {}, "✓ Passed  Nothing blocks."],
    [
      "minor findings",
      { findings: [finding({ blocking: false })] },
      "✓ Passed  Nothing blocks; 1 finding to consider.",
    ],
    [
      "a partial gate",
      { gates: [row("lint", "PARTIAL", { gaps })] },
      "~ Passed with gaps  Nothing blocks. Only partly checked (PARTIAL): lint.",
    ],
    [
      "a gap in a gate that warns",
      { gates: [row("lint", "WARN", { gaps })] },
      "~ Passed with gaps  Nothing blocks. Only partly checked (PARTIAL): lint.",
    ],
    [
      "a skipped review",
      { gates: [row("lint", "PASS"), row("review", "SKIP")] },
      "✓ Passed  Nothing blocks. The change was not reviewed.",
    ],
    [
      "a gate that could not decide",
      { status: "error", gates: [row("tests", "ERROR")] },
      "? No verdict  This is not a pass. Could not decide: tests.",
    ],
    [
      "a fault beside a blocker",
      { status: "fail", gates: [row("lint", "FAIL"), row("tests", "ERROR")], findings: [finding()] },
      "✗ Blocked  1 finding to fix, from lint. Could not decide: tests.",
    ],
    [
      "a run in which no gate applied",
      { gates: [row("lint", "SKIP")] },
      "- Not checked  No gate ran on this change, so nothing blocks it.",
    ],
    [
      "an empty change",
      { change: { ...change, files: 0, lines: 0 }, gates: [row("review", "SKIP")] },
      "- No change  The change is empty, so nothing was checked.",
    ],
  ])("names %s", (_title, fields, expected) => {
    expect(render(fields).trimEnd().split("\n").at(-1)).toBe(`${expected} (1.4s)`);
  });
});

test("gaps and faults are given whole and once, wrapped to the width", () => {
  const fault = `eslint crashed: ${"and then some ".repeat(30)}the end.`;
  const gates = [
    row("lint", "ERROR", {
      reason: `${fault}; So did tsc.`,
      faults: [fault, "So did tsc."],
      gaps: ["Install ruff."],
    }),
  ];
  const text = render({ status: "error", gates }, { width: 60 });

  expect(text.replace(/\s+/g, " ").split(fault)).toHaveLength(2);
  expect(text).toContain("Not checked\n  • lint: Install ruff.");
  expect(text.split("\n").filter((line) => line.length > 60)).toEqual([]);
});

test("hundreds of minor findings leave the blocking one on the screen", () => {
  const minor = Array.from({ length: 500 }, () => finding({ blocking: false, severity: "P0", rule: "nit" }));
  const text = render({ ...blocked, review: undefined, findings: [...minor, finding()] });

  expect(text.indexOf("no-undef")).toBeLessThan(text.indexOf("nit"));
  expect(text.slice(text.indexOf("no-undef")).split("\n").length).toBeLessThan(40);
  expect(text).toContain("and 493 more (493 nit)");
});

test("every blocking finding is listed, however many there are", () => {
  const findings = Array.from({ length: 300 }, (_, index) => finding({ line: index + 1 }));
  expect(render({ ...blocked, findings }).match(/src\/cart\.js:\d+/g)).toHaveLength(300);
});

describe("many findings of one gate and rule", () => {
  const alike = (amount, fieldsOf = () => ({})) =>
    Array.from({ length: amount }, (_, index) =>
      finding({ line: index + 1, id: `id${index + 1}`, detail: "output", ...fieldsOf(index + 1) }),
    );
  const other = finding({ rule: "other", id: "other" });

  test("get a line each after the first two, and another rule is still shown in full", () => {
    const text = render({ ...blocked, findings: [...alike(4), other] });
    expect(text.match(/┆ output/g)).toHaveLength(2);
    expect(text).toContain(`
  … and 2 more of lint · eslint/no-undef:
  P1 src/cart.js:3  id3
  P1 src/cart.js:4  id4

  P1 src/cart.js:10  lint · other · other
     'totl' is not defined.
     → Define`);
  });

  test("keep their issues where those differ", () => {
    const findings = alike(4, (line) => ({ issue: `Test ${line} fails.` }));
    expect(render({ ...blocked, findings })).toContain("  P1 src/cart.js:4  id4  Test 4 fails.\n");
  });

  test("that do not block leave room for another rule", () => {
    const findings = [...alike(22), other].map((one) => ({ ...one, blocking: false }));
    expect(render({ findings })).toMatch(/17 more of lint.* id19\n\n.*· other\n.*and 3 more \(/s);
  });

  test.each([
    ["only three", alike(3)],
    ["a reviewer's", alike(6, () => ({ gate: "review" }))],
  ])("stay whole when they are %s", (_title, findings) => {
    expect(render({ ...blocked, findings }).match(/┆ output/g)).toHaveLength(findings.length);
  });
});

test("the summary comes first, then the findings that are best proved, with their fixes", () => {
  const minor = (issue, status, fields) =>
    finding({ issue, blocking: false, evidence: status && { status, text: "" }, ...fields });
  const fix = { line: 10, endLine: 10, replacement: "return total;" };
  const findings = [
    minor("Linted."),
    minor("Unsure.", "UNPROBED", { confidence: 0.4 }),
    minor("Sure.", "UNPROBED"),
    minor("Ran.", "REPRODUCED", { fix }),
  ].map((one, rule) => ({ ...one, rule: String(rule) }));
  expect(render({ findings, review: { ...review, summary: "Adds fees." } })).toMatch(
    /Adds fees\..*✓ lint.*Ran\..*\+ return total;.*Sure\..*Unsure\..*Linted\./s,
  );
});

test("each lane that had something to do is named in plain words, with its status", () => {
  const lanes = {
    prose: { status: "absent", idle: true },
    overseer: { status: "absent", reason: "It needs your consent." },
    shadow: { status: "ran" },
  };
  expect(render({ review: { ...review, lanes } })).toContain(`Advice
  • Second opinion from another model (overseer): absent. It needs your consent.
  • Checks on trial, recorded but not shown (shadow): ran.
`);
});

test("long output keeps its start and its end", () => {
  const detail = Array.from({ length: 1000 }, (_, index) => `line ${index + 1}`).join("\n");
  const text = render({ ...blocked, findings: [finding({ detail })] });
  expect(text).toMatch(/┆ line 1\n[\s\S]*970 more lines[\s\S]*┆ line 1000\n/);
});

test.each([20, 100])("text from code, tools and models stays text at width %i", (width) => {
  const odd =
    "::error::a\x1b[2J\x9b1m\x07\r\u202e\u2066\u2028\n::warning::b ##[group]c ##vso[task.x] ::set-output::d";
  const text = render(
    {
      status: "fail",
      change: { ...change, baseLabel: odd, headLabel: odd },
      gates: [
        row("lint", "FAIL", { reason: odd, summary: `${odd}!`, leftOut: [{ file: odd, reason: odd }] }),
        row("tests", "ERROR", { gaps: [odd], faults: [odd] }),
        row("review", "SKIP", { reason: odd }),
      ],
      findings: Array(25).fill(
        finding({
          ...Object.fromEntries(["file", "rule", "issue", "suggestion", "detail"].map((key) => [key, odd])),
          excerpt: { start: 1, lines: [odd] },
          evidence: { status: "UNPROBED", text: odd },
        }),
      ),
      review: {
        ...review,
        models: [odd],
        warnings: [odd],
        advisory: [{ lane: odd, tier: "NOTE", issue: odd }],
        dropped: [{ file: odd, line: 1, issue: odd, reason: odd }],
      },
      notes: [odd],
    },
    { width },
  );

  expect(text.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e\u2066\u2028]|##(vso)?\[/u);
  expect(text).not.toMatch(/^\s*::/m);
  expect(text).toContain("a\\x1b[2J\\x9b1m\\x07\\x0d\\u202e\\u2066");
});

test("gates that were skipped for one reason share a line", () => {
  const skipped = ["tests", "redgreen", "mutation"].map((gate) =>
    row(gate, "SKIP", { reason: "stubs blocked" }),
  );
  const gates = [row("stubs", "FAIL"), ...skipped, row("e2e", "SKIP", { reason: "one component" })];
  expect(render({ status: "fail", gates }).match(/^ {2}- .*/gm)).toEqual([
    "  - e2e       SKIP        one component",
    "  - tests, redgreen, mutation  SKIP  stubs blocked",
  ]);
});

test("no text reaches a terminal or a CI runner as a command", () => {
  const property = fc.property(awkwardText, (text) => {
    expect(render(saturated(text))).not.toMatch(/^\s*::|##\[|[^\P{Cc}\n]|\p{Bidi_Control}/mu);
  });
  fc.assert(property, SEEDED);
});

test("a fixed claim that several passes made is listed once", () => {
  const accepted = ["design", "structure"].map((pass) => ({
    pass,
    file: "fee.js",
    line: 2,
    issue: "Off by one.",
  }));
  expect(render({ review: { ...review, accepted } }).match(/fee\.js:2 Off by one/g)).toHaveLength(1);
});
