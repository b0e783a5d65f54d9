// Verdicts for the renderers' tests, and text that means something in one format or another.
import fc from "fast-check";

export const row = (gate, result, fields = {}) => ({ gate, result, cached: false, ms: 12, ...fields });

export const finding = (fields = {}) => ({
  id: "3f9a1c20",
  gate: "lint",
  rule: "eslint/no-undef",
  file: "src/cart.js",
  line: 10,
  severity: "P1",
  confidence: 1,
  issue: "'totl' is not defined.",
  suggestion: "Define it, or correct the name.",
  blocking: true,
  ...fields,
});

export const difference = (witness = {}, fields = {}) =>
  finding({
    ...{ gate: "behaviour", rule: "changed", line: 8, severity: "P3", blocking: false },
    ...{ issue: "`shipping` now behaves differently.", suggestion: "Keep the old result." },
    witness: { call: "shipping(50)", before: "0", after: "5", source: "invented", ...witness },
    ...fields,
  });

export const many = (length, fields = {}) =>
  Array.from({ length }, (_, index) => finding({ id: `id${index}`, line: index + 1, ...fields }));

export const review = (fields = {}) => ({
  ...{ profile: "quick", cleanCycles: 0, round: 1, calls: 3, tokens: { input: 0, output: 0 } },
  ...{ models: ["local"], advisory: [], dropped: [], warnings: [], ...fields },
});

export const verdict = (fields = {}) => ({
  ...{
    version: 1,
    passed: (fields.status ?? "pass") === "pass",
    status: "pass",
    profile: "standard",
    route: "code",
  },
  change: {
    base: "a".repeat(40),
    tree: "b".repeat(40),
    baseLabel: "HEAD",
    headLabel: "the index",
    files: 2,
    lines: 41,
  },
  ...{ gates: [row("lint", "PASS")], findings: [], notes: [], ms: 1400, ...fields },
});

/** A verdict with `text` in every field that code, a file's name, a tool, a model or a person can fill. */
export function saturated(text) {
  const claim = { file: text, line: 1, issue: text, reason: text };
  const witness = { call: text, before: text, after: `${text}!`, source: "recorded" };
  const found = finding({
    ...{
      gate: "review",
      rule: text,
      file: text,
      issue: text,
      suggestion: text,
      detail: text,
      passes: [text],
    },
    witness,
    excerpt: { start: 10, lines: [text] },
    evidence: { status: "REPRODUCED", text },
    claims: [{ pass: text, line: 10, severity: "P1", issue: text }],
    probe: { files: {}, command: [text] },
  });
  const lane = { status: "failed", reason: text, model: text };
  return verdict({
    status: "fail",
    change: { ...verdict().change, baseLabel: text },
    gates: [
      row("lint", "ERROR", {
        reason: text,
        summary: text,
        gaps: [text],
        faults: [text, text],
        leftOut: [claim],
      }),
      row("tests", "SKIP", { reason: text }),
      row("behaviour", "WARN", {
        reason: text,
        calls: 3,
        notCompared: [{ file: text, name: text, reason: text }],
      }),
    ],
    findings: [
      found,
      difference(witness, { id: "d1", file: text, issue: text, severity: "P2" }),
      difference({ ...witness, source: "test" }, { id: "d2", file: text }),
    ],
    waived: [{ ...found, blocking: false, waiver: "w" }],
    waivers: [
      { id: "w", reason: text, why: text, file: text, rule: text, added: true, counts: true, applied: true },
    ],
    review: review({
      ...{ models: [text], dropped: [claim], accepted: [claim], warnings: [text] },
      passes: [
        { pass: text, cycle: 1, model: text, lenses: [text], claims: 1, tokens: { input: 0, output: 0 } },
      ],
      advisory: [{ id: "a", lane: "prose", tier: "NOTE", issue: text, file: text, line: 1, quote: text }],
      lanes: { prose: lane, overseer: lane, shadow: lane },
    }),
    receipt: { earned: false, reason: text },
    notes: [text],
  });
}

const SIGNS = [
  ..."` `` ``` ~~~ * ** _ __ ~ | \\ # - + = > < ! & $ : , % . ( ) [ ] { } ' \" a 1".split(" "),
  ..."<b> </details> <!-- --> &amp; [a](b) ![a](b) [^1] [a]: [x] 1. 2) --- |-| {0} %0A %25 @octocat #12 :tada:".split(
    " ",
  ),
  ..."https://example.com www.example.com me@example.com ::notice:: ##[group] ../ ?q".split(" "),
  ...[
    " ",
    " ",
    " ",
    "    ",
    "\t",
    "\n",
    "\n\n",
    "\r",
    "\r\n",
    "\0",
    "\x1b[2J",
    "\x85",
    "\u2028",
    "\u202e",
    "\u00a0",
  ],
  ...["é", "😀", "\ud83d"],
];

export const awkwardText = fc
  .array(fc.constantFrom(...SIGNS), { minLength: 1, maxLength: 10 })
  .map((parts) => parts.join(""))
  .filter((text) => text.trim() !== "");

export const SEEDED = { seed: 8, numRuns: 100 };
