import fc from "fast-check";
import { expect, test } from "vitest";
import { renderGithub, renderJobSummary } from "../../src/reports/github.ts";
import { sanitizeLine, sanitizeLines } from "../../src/reports/sanitize.ts";
import { awkwardText, finding, many, row, SEEDED, saturated, verdict } from "./samples.js";

const render = (given) => renderGithub(given, { colour: false, width: 100 });
const decode = (text) => text.replace(/%(0A|0D|3A|2C|25)/g, decodeURIComponent);

/** Reads a log as the runner does: a command is any line that starts with "::", and its data follows the next. */
function commandsIn(log) {
  return log
    .split(/\r\n?|\n/)
    .filter((line) => line.trimStart().startsWith("::"))
    .map((line) => {
      const [, level, properties, data] = /^::(\w+) (.*?)::(.*)$/.exec(line);
      const pairs = properties.split(",").map((pair) => /^(\w+)=(.*)$/.exec(pair).slice(1).map(decode));
      return { level, ...Object.fromEntries(pairs), message: decode(data) };
    });
}

test("findings are annotated, and a readable log follows", () => {
  const findings = [finding({ file: "a,b:100%.js" }), finding({ line: 0, severity: "P3", blocking: false })];
  const lines = render(verdict({ status: "fail", gates: [row("lint", "FAIL")], findings })).split("\n");
  const rest =
    "· lint · eslint/no-undef · 3f9a1c20::'totl' is not defined.%0A%0ADefine it, or correct the name.";
  expect(lines.slice(0, 3)).toEqual([
    `::error file=a%2Cb%3A100%25.js,line=10,title=P1 ${rest}`,
    `::notice file=src/cart.js,title=P3 ${rest}`,
    "Proofmark · HEAD → the index · 2 files, 41 lines",
  ]);
  expect(lines.at(-2)).toContain("Blocked");
});

test("past a step's limits, what went unchecked stays and the rest is counted", () => {
  const gates = [
    row("tests", "ERROR", { faults: ["It hung."] }),
    row("lint", "FAIL", { gaps: ["No ruff."] }),
  ];
  const findings = [
    ...many(12),
    ...many(3, { blocking: false }),
    ...many(10, { blocking: false, severity: "P3" }),
  ];
  const commands = commandsIn(render(verdict({ status: "fail", gates, findings })));
  const of = (level) => commands.filter((command) => command.level === level).map(({ message }) => message);
  expect([of("error").length, of("warning").length, of("notice").length]).toEqual([10, 4, 10]);
  expect([of("error")[0], of("warning")[0]]).toEqual(["tests: It hung.", "lint: No ruff."]);
  expect(of("notice").at(-1)).toContain("4 more findings");
});

test("no text starts a command, or leaves its place in one", () => {
  const property = fc.property(awkwardText, (text) => {
    const log = render(saturated(text));
    const commands = commandsIn(log);
    expect(commands.map(({ level }) => level)).toEqual(["error", "error", "warning", "warning", "notice"]);
    expect(commands[1]).toMatchObject({ file: sanitizeLine(text), line: "10" });
    expect(commands[1].message).toContain(sanitizeLines(text).join("\n"));
    expect(log).not.toMatch(/##\[|[^\P{Cc}\n]/u);
  });
  fc.assert(property, SEEDED);
});

test("the job summary keeps to what is left of its mebibyte, and says when it was cut", () => {
  const given = verdict({ status: "fail", findings: many(100) });
  expect(renderJobSummary(given, 0)).toMatch(/^## .*Blocked[\s\S]*### C100\./);
  const cut = renderJobSummary(given, 2 ** 20 - 5000);
  expect(Buffer.byteLength(cut)).toBeLessThanOrEqual(5000);
  expect(cut).toMatch(/### C1\.[\s\S]*Cut here for length/);
  expect(renderJobSummary(given, 2 ** 20)).toBe("");
});
