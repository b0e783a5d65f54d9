import fc from "fast-check";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";
import { describe, expect, test } from "vitest";
import { squeeze } from "../../src/core/text.ts";
import { code, fenced, prose, table } from "../../src/reports/markdown/escape.ts";
import { renderSummary } from "../../src/reports/markdown/summary.ts";
import { renderMarkdown } from "../../src/reports/markdown.ts";
import { sanitizeLine } from "../../src/reports/sanitize.ts";
import { awkwardText, finding, many, review, row, SEEDED, saturated, verdict } from "./samples.js";

const parse = (text) => fromMarkdown(text, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] });
const nodesOf = (node) => [node, ...(node.children ?? []).flatMap(nodesOf)];
const textOf = (node) => node.value ?? node.children.map(textOf).join("");
/** A document's structure, without what it says. */
const shapeOf = (text) =>
  nodesOf(parse(text))
    .map(({ type }) => type)
    .filter((type) => type !== "text" && type !== "inlineCode");
const sectionOf = (report, title) => report.split(/^## /m).find((part) => part.startsWith(title));

describe("text stays text", () => {
  test("prose keeps every word, and leaves nothing for GitHub to link", () => {
    const words = (text) => text.replace(/[`\s]/g, "");
    const property = fc.property(awkwardText, (text) => {
      const document = parse(prose(text));
      expect(shapeOf(prose(text))).toEqual(["root", "paragraph"]);
      expect(words(textOf(document))).toBe(words(sanitizeLine(squeeze(text))));
      const plain = nodesOf(document).filter(({ type }) => type === "text");
      expect(plain.map(textOf).join(" ")).not.toMatch(/@|#\d|(?<![a-z\d]):tada:/i);
    });
    fc.assert(property, SEEDED);
  });

  test("a code span, a fenced block and a cell each hold the whole of it", () => {
    const property = fc.property(awkwardText, (text) => {
      expect(parse(code(text)).children[0].children).toMatchObject([
        { type: "inlineCode", value: sanitizeLine(text) },
      ]);
      expect(shapeOf(`${fenced(text)}\n\nAfter.`)).toEqual(["root", "code", "paragraph"]);
      const [, cells] = parse(table(["a", "b", "c"], [[code(text), prose(text), "end"]])).children[0]
        .children;
      expect(cells.children.map(textOf).slice(2)).toEqual(["end"]);
    });
    fc.assert(property, SEEDED);
  });

  test.each([renderMarkdown, renderSummary])("no text alters the structure that %o gives", (render) => {
    const shape = shapeOf(render(saturated("plain")));
    const property = fc.property(awkwardText, (text) => {
      const report = render(saturated(text));
      expect(shapeOf(report)).toEqual(shape);
      expect(report).not.toMatch(/^\s*::|##\[|[^\P{Cc}\n]/mu);
    });
    fc.assert(property, { ...SEEDED, numRuns: SEEDED.numRuns / 5 });
  });

  test("ordinary sentences stay readable, with a tool's own code spans", () => {
    expect(prose("`os` is unused in my_file.py:10:5 (see https://example.com/a_b).")).toBe(
      "`os` is unused in my_file.py:10:5 (see `https://example.com/a_b`).",
    );
  });
});

test("a summary says what the change does, shows what blocks and five more, and folds the rest", () => {
  const findings = [..."abcdefgh"].map((rule) => finding({ rule, blocking: rule === "h" }));
  const text = renderSummary(verdict({ findings, review: review({ summary: "Adds <b>." }) }));
  expect(text).toContain(`**The change:** ${prose("Adds <b>.")}`);
  expect(text.match(/`[a-h]`|\d lesser findings/g).join("")).toBe(
    "`h``a``b``c``d``e`2 lesser findings`f``g`",
  );
});

describe("the report", () => {
  const capped = finding({
    ...{ id: "c0ffee00", gate: "review", rule: "off-by-one", severity: "P2", blocking: false },
    ...{ issue: "The last item is dropped.", suggestion: "Use <=.", passes: ["correctness", "edge"] },
    ...{
      reachability: "latent",
      cappedFrom: "P1",
      evidence: { status: "PROOF_BY_TRACE", text: "total() calls it." },
    },
    excerpt: { start: 9, lines: ["let sum = 0;", "while (i < last) {"] },
    claims: [{ pass: "edge", line: 11, severity: "P1", issue: "It stops one short." }],
  });
  const pass = (name, claims) => ({ pass: name, cycle: 1, model: "local", lenses: [], claims });
  const report = renderMarkdown(
    verdict({
      status: "fail",
      gates: [
        row("lint", "FAIL", { gaps: ["ruff is missing."], leftOut: [{ file: "a.png", reason: "binary" }] }),
      ],
      findings: [finding({ severity: "P0", line: 0 }), finding(), capped],
      waived: [finding({ waiver: "w1", issue: "A waived one." })],
      waivers: [
        { id: "w1", reason: "INTENTIONAL", why: "By design.", added: true, counts: false, applied: false },
      ],
      review: review({
        passes: [pass("edge", 1), pass("security", 0)],
        advisory: [{ id: "a1", lane: "overseer", tier: "MUST-ADDRESS", issue: "No rollback." }],
        lanes: {
          overseer: { status: "ran", model: "second" },
          prose: { status: "absent", reason: "No instructions changed." },
          shadow: { status: "ran", claims: [{ issue: "On trial." }] },
        },
      }),
    }),
  );

  test("has a section for the shadow lane only if it had something to do, and always for the other two", () => {
    const idle = { status: "absent", idle: true };
    const lanes = { prose: idle, overseer: idle, shadow: idle };
    const headingsOf = (text) => text.match(/^## (Overseer|Prose|Shadow)/gm);
    expect(headingsOf(report)).toEqual(["## Overseer", "## Prose", "## Shadow"]);
    expect(headingsOf(renderMarkdown(verdict({ review: review({ lanes }) })))).toEqual([
      "## Overseer",
      "## Prose",
    ]);
  });

  test("numbers findings within their grade", () => {
    expect(report.match(/^### \w\d.*/gm)).toEqual([
      "### C1. `src/cart.js`",
      "### C2. `src/cart.js:10`",
      "### W1. `src/cart.js:10`",
    ]);
    expect(sectionOf(report, "Summary")).toContain("Critical: 2 · Warnings: 1 · Suggestions: 0");
  });

  test("gives a finding's place, passes, reachability, cap, evidence and remedy", () => {
    expect(sectionOf(report, "Warnings")).toBe(`Warnings

### W1. \`src/cart.js:10\`

The last item is dropped.

\`\`\`text
   9 │ let sum = 0;
> 10 │ while (i < last) {
\`\`\`

- **Severity:** P2, does not block
- **Rule:** \`off-by-one\` of the review gate, finding \`c0ffee00\`
- **Passes:** correctness, edge
- **Reachability:** latent
- **Cap:** lowered from P1
- **Evidence:** Traced: total() calls it.
- **Remedy:** Use \\<=.

`);
  });

  test.each([
    ["Summary", "### Not checked\n\n- lint: ruff is missing."],
    ["Review passes", "| W1 | P1 | `src/cart.js:11` | It stops one short. |"],
    ["Review passes", "### security\n\n- Cycle 1: 0 claims from local.\n\nNo finding stands"],
    ["Overseer", "ran (second).\n\n- **MUST-ADDRESS** · No rollback."],
    ["Prose review", "absent. No instructions changed."],
    ["Waivers", "By design. | **added by this change**; not counted"],
    ["Waived findings", "A waived one."],
    ["Left out", "(binary): `a.png`"],
    ["Receipt", "No receipt"],
  ])("%s says %j", (title, text) => {
    expect(sectionOf(report, title)).toContain(text);
  });

  test("shows nothing that is on trial", () => {
    expect(report).not.toContain("On trial.");
  });

  test.each([
    [
      [row("review", "SKIP", { reason: "no model is configured" })],
      "The review was skipped: no model is configured.",
    ],
    [[row("lint", "PASS")], "The review was not part of this run."],
  ])("says why the advisory sections did not run", (gates, why) => {
    for (const title of ["Review passes", "Overseer", "Prose review"]) {
      expect(sectionOf(renderMarkdown(verdict({ gates })), title)).toContain(why);
    }
  });
});

describe("the summary", () => {
  const gates = [row("lint", "FAIL"), row("tests", "ERROR", { faults: ["It timed out."] })];
  const findings = [...many(40, { blocking: false }), finding({ severity: "P2", issue: "This blocks." })];
  const crowded = verdict({ status: "fail", gates, findings });

  test("lists what blocks first, and counts what it has no room for", () => {
    expect(renderSummary(crowded)).toMatch(
      /--- \|\n\| \*\*P2, blocks.*This blocks.[\s\S]*and 11 more[\s\S]*It timed out/,
    );
  });

  test("keeps to the room that it is given, and says that it was cut", () => {
    const summary = renderSummary(crowded, { room: 600 });
    expect(Buffer.byteLength(summary)).toBeLessThanOrEqual(600);
    expect(summary).toMatch(/Blocked[\s\S]*Could not decide: tests[\s\S]*Cut here/);
  });
});
