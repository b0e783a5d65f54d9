import { describe, expect, test } from "vitest";
import { listingsOf, MOST_LINES } from "../../../src/reports/html/listing.ts";
import { html } from "../../../src/reports/html/markup.ts";
import { mutantOf, withMutantsMarked } from "../../../src/reports/html/mutant.ts";
import { renderHtml } from "../../../src/reports/html.ts";
import { project } from "../../support/project.js";
import { diff, fileWith, finding, verdict } from "./sample.js";

describe("the template", () => {
  test.each([
    [`<b title="'">&`, "&lt;b title=&quot;&#39;&quot;&gt;&amp;"],
    ["a\u202Eb\u200B\u001b\0\r\uD800", "a⟨U+202E⟩b⟨U+200B⟩⟨U+001B⟩⟨U+0000⟩⟨U+000D⟩⟨U+D800⟩"],
    ["👩🏽‍💻 ⚠️ é\t🙂\u202E", "👩🏽‍💻 ⚠️ é\t🙂⟨U+202E⟩"],
    ["a\r\n::error::b ##[error]", "a&#10;::error::b &#35;#[error]"],
    [[0, false, undefined, ["<", html`<br>`]], "0&lt;<br>"],
    [{ toString: () => "<br>" }, "&lt;br&gt;"],
  ])("writes %j as text", (value, source) => {
    expect(String(html`${value}`)).toBe(source);
  });
});

describe("listings", () => {
  const added = (path, total) => fileWith(path, 1, Array(total).fill("+x"));
  const sketch = ({ passages }) =>
    passages.map((rows) =>
      rows.map((row) => [row.sign, row.head, ...row.findings.map(({ id }) => id)].join("")),
    );

  test("files with findings come first, and one that blocks leads", () => {
    const findings = [finding("a", { file: "z.js", severity: "P1" }), finding("b", { blocking: true })];
    const paths = listingsOf(findings, diff).map(({ path }) => path);
    expect(paths).toEqual(["src/cart.js", "z.js", "README.md", "logo.png"]);
  });

  test("excerpts join the diff in order, with no line twice", () => {
    const at = (id, line) => finding(id, { line, excerpt: { start: line - 1, lines: ["a", "b", "c"] } });
    const [listing] = listingsOf([at("p", 20), at("q", 10), at("r", 8), at("s", 2), at("t", 21)], diff);
    expect(sketch(listing)).toEqual([
      [" 1", " 2s", " 3"],
      [" 7", "-", "+8r", " 9", " 10q", " 11"],
      [" 19", " 20p", " 21t", " 22"],
    ]);
  });

  test("a finding with no line to stand on goes above its file", () => {
    const findings = [finding("whole"), finding("lost", { line: 99 })];
    expect(listingsOf(findings, diff)[0].unplaced).toEqual(findings);
  });

  test("past the limits only the lines around findings are kept, and the page says how many were not", () => {
    const files = Array.from({ length: 7 }, (_, index) => added(`${index}.js`, 3000));
    const findings = files.map(({ path }) => finding(path, { file: path, line: 2500 }));
    const listings = listingsOf(findings, files);
    expect(listings[0].passages.map((rows) => rows.length)).toEqual([MOST_LINES.file, 7]);
    expect(sketch(listings[6])).toEqual([
      ["+2497", "+2498", "+2499", "+25006.js", "+2501", "+2502", "+2503"],
    ]);
    const page = renderHtml({ ...verdict, findings }, files);
    expect(page.match(/<article/g)).toHaveLength(7);
    expect(page.match(/class="line/g)).toHaveLength(MOST_LINES.page + 3 * 7);
    expect(page).toContain("Not shown: 10,979 lines");
  });
});

describe("mutants", () => {
  const mutant = (column, original, replacement = "") => ({ column, original, replacement });

  test.each([
    ["at their column", [mutant(5, "a")], "a + <mark>a</mark> * b"],
    ["once where they nest", [mutant(5, "a"), mutant(1, "a + a * b")], "<mark>a + a * b</mark>"],
    ["to the line's end where they go on", [mutant(9, "b\n  + c")], "a + a * <mark>b</mark>"],
    ["nowhere if the column holds other code", [mutant(2, "a")], "a + a * b"],
  ])("are marked %s", (_, mutants, marked) => {
    expect(String(html`${withMutantsMarked("a + a * b", mutants)}`)).toBe(marked);
  });

  test("show the edit alone when the line does not hold it", () => {
    expect(String(mutantOf(mutant(40, "a", "b"), "f([masked], a)"))).toMatch(
      /<dd><del>a<\/del><\/dd>.*<dd><ins>b<\/ins><\/dd>/s,
    );
  });
});

describe("the page says", () => {
  test("that the diff is unavailable, and still has every finding", () => {
    const page = renderHtml(verdict, undefined);
    expect(page).toContain("The diff is unavailable");
    expect(page.match(/<article/g)).toHaveLength(verdict.findings.length);
    expect(renderHtml(verdict, diff)).not.toContain("The diff is unavailable");
  });

  test("that a narrowed run judged only some of the files", () => {
    const narrowed = { ...verdict, change: { ...verdict.change, files: 1 } };
    expect(renderHtml(narrowed, diff)).toContain("differ in 3 files, of which this run judged 1");
  });

  test("why there was no review", () => {
    const gates = [{ gate: "review", result: "SKIP", reason: "no model is configured", ms: 0 }];
    const page = renderHtml({ ...verdict, gates, review: undefined }, diff);
    expect(page).toContain("No review ran: no model is configured.");
    expect(page).not.toContain('id="advice"');
  });

  test("the status of a lane only if it had something to do", () => {
    const idle = { status: "absent", reason: "Nothing to read.", idle: true };
    const pageWith = (lanes) =>
      renderHtml({ ...verdict, review: { ...verdict.review, advisory: [], lanes } }, diff);
    const page = pageWith({ prose: idle, overseer: { status: "failed", reason: "It timed out." } });
    expect(page).toContain('id="advice"');
    expect(page).toContain("It timed out.");
    expect(page).not.toContain("Nothing to read.");
    expect(pageWith({ prose: idle, overseer: idle })).not.toContain('id="advice"');
  });

  test.each([
    [undefined, "none"],
    [{ earned: true }, "earned"],
    [{ earned: true, reason: "lacks a review" }, "earned, but not enough"],
  ])("of the receipt %j: %s", (receipt, words) => {
    expect(renderHtml({ ...verdict, receipt }, diff)).toContain(`<dt>Receipt</dt><dd>${words}</dd>`);
  });
});

test("the command's page holds no secret, though the secrets gate is off", () => {
  const secretPart = "x7Kq9ZmP2vLw".repeat(3).slice(1);
  const [kept, removed] = ["A", "B"].map((end) => `use("ghp_${secretPart}${end}");\n`);
  const repo = project({ "proofmark.yaml": "gates: { secrets: off }\n", "a.js": kept + removed });
  const { stdout } = repo.write({ "a.js": `${kept}// TODO: rotate\n` }).cli(["scan", "--format", "html"]);
  expect(stdout).toContain("<del>use(&quot;[masked]&quot;);</del>");
  expect(stdout).toContain("todo-marker");
  expect(stdout).not.toContain(secretPart);
});
