// A verdict and a diff that use every part of the page.
export const finding = (id, fields) => ({
  id,
  gate: "stubs",
  rule: "todo-marker",
  file: "src/cart.js",
  line: 0,
  severity: "P3",
  issue: `Issue ${id}.`,
  suggestion: "Mend it.",
  confidence: 1,
  blocking: false,
  ...fields,
});

/** `lines` each start with their sign. */
export const fileWith = (path, start, lines) => ({
  path,
  status: "modified",
  kind: "text",
  hunks: [
    {
      baseStart: start,
      headStart: start,
      lines: lines.map((line) => ({ sign: line[0], text: line.slice(1) })),
    },
  ],
});

export const diff = [
  fileWith("README.md", 1, ["-Old", "+New"]),
  fileWith("src/cart.js", 7, [
    " function shipping(total) {",
    "-  return 5;",
    "+  return total >= 50 || total >= 50 ? 0 : 5;",
    " }",
  ]),
  { path: "logo.png", previousPath: "icon.png", status: "renamed", kind: "binary", hunks: [] },
];

const row = (gate, result, fields) => ({ gate, result, cached: false, ms: 120, ...fields });
const tokens = { input: 1200, output: 80 };
const pass = (name, cycle) => ({
  pass: name,
  cycle,
  model: "local",
  lenses: ["correctness"],
  claims: 1,
  tokens,
});
const claim = (issue, reason) => ({ file: "src/cart.js", line: 3, issue, reason });

const difference = (id, witness, fields) =>
  finding(id, { gate: "behaviour", rule: "changed", line: 8, witness, ...fields });
const receipt = (total) =>
  `{ customer: "Ada Lovelace", lines: [${'"tea", '.repeat(20)}], total: ${total}, paid: false }`;

/** What the behaviour gate adds to a verdict. */
export const behaviour = {
  row: row("behaviour", "FAIL", {
    reason: "1 blocking finding",
    calls: 214,
    notCompared: [{ file: "src/db.js", name: "save", reason: "it writes a file" }],
  }),
  findings: [
    difference(
      "old",
      { call: "bulk orders", before: "90", after: "100", source: "test" },
      { rule: "old-test-fails", severity: "P1", blocking: true },
    ),
    difference("short", { call: "shipping(50)", before: "0", after: "5", source: "invented" }),
    difference("long", {
      call: 'receipt("<b>")',
      before: receipt(1250),
      after: receipt(1205),
      source: "recorded",
    }),
  ],
};

export const verdict = {
  version: 1,
  passed: false,
  status: "fail",
  profile: "strict",
  route: "code",
  change: {
    base: "a".repeat(40),
    tree: "b".repeat(40),
    baseLabel: "main",
    headLabel: "the index",
    files: 3,
    lines: 4,
  },
  gates: [
    row("syntax", "PASS", { summary: "2 files", leftOut: [{ file: "logo.png", reason: "binary" }] }),
    row("stubs", "WARN", { reason: "2 warnings", cached: true }),
    row("lint", "PARTIAL", {
      reason: "in part",
      gaps: ["ruff is missing."],
      tools: [{ name: "eslint", version: "9.1" }],
    }),
    row("tests", "ERROR", { reason: "no result", faults: ["The runner crashed."] }),
    row("mutation", "WARN", { reason: "1 warning", ms: 2400 }),
    row("smoke", "SKIP", { reason: "no smoke.command is configured" }),
    row("review", "FAIL", { reason: "1 blocking finding", ms: 9100 }),
  ],
  findings: [
    finding("claim", {
      gate: "review",
      rule: "correctness",
      line: 8,
      severity: "P1",
      blocking: true,
      confidence: 0.9,
      issue: "A `total` in cents ships free.",
      detail: "expected 5\nreceived 0",
      evidence: { status: "REPRODUCED", text: "The probe fails at head." },
      probe: { files: { "probe.test.js": "shipping(99);" }, command: ["node", "--test"], failure: "0 !== 5" },
      passes: ["design"],
      model: "local",
      lens: "correctness",
      cappedFrom: "P0",
    }),
    finding("mutant", {
      gate: "mutation",
      rule: "survived",
      line: 8,
      column: 25,
      severity: "P2",
      original: "total >= 50",
      replacement: "total > 50",
    }),
    finding("whole"),
    finding("far", {
      file: "src/other.js",
      line: 31,
      excerpt: { start: 30, lines: ["before();", "far();"] },
    }),
  ],
  waived: [finding("gone", { waiver: "w1" })],
  waivers: [
    { id: "w1", reason: "INTENTIONAL", why: "Tracked elsewhere.", added: false, counts: true, applied: true },
    {
      id: "w2",
      reason: "HALLUCINATION",
      why: "Not so.",
      file: "a.js",
      added: true,
      counts: false,
      applied: false,
    },
  ],
  review: {
    profile: "strict",
    cleanCycles: 1,
    round: 2,
    calls: 3,
    tokens,
    models: ["local"],
    passes: [pass("structure", 1), pass("design", 1), pass("structure", 2)],
    accepted: [claim("Rounds down.", "It now rounds to nearest.")],
    dropped: [claim("The loop never ends.", "The quoted code is not in the file.")],
    warnings: ["An unknown severity was read as P2."],
    advisory: [
      {
        id: "r1",
        lane: "prose",
        tier: "MUST-ADDRESS",
        issue: "Inverted.",
        file: "AGENTS.md",
        line: 3,
        quote: "If so, stop.",
      },
    ],
    lanes: {
      prose: { status: "ran", model: "local" },
      overseer: { status: "absent", reason: "It was not asked for." },
      shadow: { status: "ran", claims: [{ issue: "On trial." }], panel: [] },
    },
  },
  notes: ["A merge is in progress."],
  ms: 12_000,
};
