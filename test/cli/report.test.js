import fs from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { renderReport } from "../../src/index.ts";
import { readVerdictFile } from "../../src/pipeline/verdicts/file.ts";
import { describeDrift, readLastRun } from "../../src/pipeline/verdicts/recall.ts";
import { findSavedReports, saveReport } from "../../src/pipeline/verdicts/saved-reports.ts";
import { Repository } from "../../src/platform/git/repository.ts";
import { FORMATS, formatOf } from "../../src/reports/formats.ts";
import { finding, saturated, verdict } from "../reports/samples.js";
import { Project, project, tempDir } from "../support/project.js";

const stub = { "a.js": 'export function refund() {\n  throw new Error("not implemented");\n}\n' };
const lastRunOf = async ({ root }) => readLastRun(await Repository.open(root));

test("one run is rendered many times, and a report's exit code is not the verdict's", () => {
  const repo = project({ LICENSE: "MIT\n" }).write(stub);
  expect(repo.cli(["report"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("no run to report"),
  });
  const judged = repo.cli(["scan", "--json"]);
  expect([judged.code, repo.cli(["report", "--json"])]).toEqual([
    1,
    { code: 0, stdout: judged.stdout, stderr: "" },
  ]);

  expect(repo.cli(["report", "--output", "out/a.sarif"]).stdout).toBe("Wrote out/a.sarif\n");
  expect(JSON.parse(repo.read("out/a.sarif")).runs[0].results).toHaveLength(1);

  const { saved } = JSON.parse(repo.cli(["report", "--save", "--json"]).stdout);
  expect(saved).toMatch(/^docs\/reviews\/\d{4}-\d\d-\d\d_\d{4}_diff\.md$/);
  expect(repo.read(saved)).toContain("### C1. `a.js:2`");
  expect(repo.cli(["findings", "tracker"]).stdout).toContain(`](/${saved}) |`);

  repo.write({ "a.js": "" });
  const late = repo.cli(["report", "--format", "markdown"]);
  for (const said of [late.stdout, late.stderr]) expect(said).toContain("what this run judged, in a.js.");
});

test("a verdict's file is reported outside any repository, and the job summary is appended", () => {
  const folder = new Project(tempDir()).write({
    "v.json": JSON.stringify(saturated("plain")),
    summary: "Earlier.",
  });
  const report = (file) =>
    folder.cli(["report", "v.json", "--format", "github"], { env: { GITHUB_STEP_SUMMARY: file } });
  expect(report("summary")).toMatchObject({ code: 0, stdout: expect.stringMatching(/^::error /) });
  expect(folder.read("summary")).toMatch(/^Earlier\.\n\n## .*Blocked/);
  expect(report("no/such/folder")).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("was not written"),
  });
});

test.each([
  ["a.SARIF", "sarif"],
  ["a.sarif.json", "sarif"],
  ["a.json", "json"],
  ["a.md", "markdown"],
  ["a.html", "html"],
  ["a.log", undefined],
])("the name %s asks for %s", (name, format) => {
  expect(formatOf(name)).toBe(format);
});

test("a secret is masked in every format", async () => {
  const secret = ["ghp", "x7Kq2mVn9RtB4wLc8ZdF3hJp6YsA1eGu5NiO"].join("_");
  const repo = project().write({ "a.js": `export const token = "${secret}";\n` });
  const judged = await repo.judge({ job: "scan" });
  for (const format of Object.keys(FORMATS)) {
    const report = await renderReport(judged, format, { cwd: repo.root });
    expect([format, report.includes("a.js"), report.includes(secret.slice(8, -4))]).toEqual([
      format,
      true,
      false,
    ]);
  }
  await saveReport(await Repository.open(repo.root), judged);
  expect((await repo.judge({ job: "scan" })).findings).toEqual(judged.findings);
});

describe("the last run", () => {
  test("belongs to its worktree, and yields to an empty change only once the tree is another", async () => {
    const repo = project().write(stub);
    await repo.judge({ job: "scan" });
    const linked = new Project(path.join(tempDir(), "linked"));
    repo.git("worktree", "add", "--quiet", linked.root);
    await expect(lastRunOf(linked)).rejects.toThrow("no run to report");

    await repo.commit().judge({ job: "scan" });
    expect((await lastRunOf(repo)).status).toBe("fail");
    await repo.write({ "a.js": "" }).commit().judge({ job: "scan" });
    expect((await lastRunOf(repo)).change.files).toBe(0);
  });

  test("cannot change a verdict by failing to be kept", async () => {
    const repo = project().write({ "a.js": "export {};\n", ".git/proofmark/last-run.json/in-the-way": "" });
    expect((await repo.judge({ job: "scan" })).status).toBe("pass");
  });

  test("is known to be old when git no longer has its tree", async () => {
    expect(await describeDrift(await Repository.open(project().root), verdict())).toContain("has moved on");
  });
});

test("saving overwrites no report, and spoils no receipt", async () => {
  const repo = project({ LICENSE: "MIT\n" }).write({ "README.md": "# Shop\n" });
  const repository = await Repository.open(repo.root);
  const judged = await repo.judge();
  const audit = { ...(await repo.judge({ job: "scan", change: { kind: "full" } })), findings: [finding()] };
  vi.useFakeTimers({ toFake: ["Date"], now: new Date(2026, 2, 9, 14, 5) });
  onTestFinished(() => vi.useRealTimers());
  const names = [];
  for (const given of [judged, audit, audit]) names.push(path.basename(await saveReport(repository, given)));
  expect(names).toEqual(["2026-03-09_1405_diff.md", "2026-03-09_1405_full.md", "2026-03-09_1405-2_full.md"]);
  expect([...(await findSavedReports(repo.root))]).toEqual([[finding().id, `docs/reviews/${names[2]}`]]);
  expect(await describeDrift(repository, judged)).toBeUndefined();
  repo.git("add", "--all");
  expect(repo.cli(["verify"]).code).toBe(0);
});

describe("a verdict's file", () => {
  const read = (content) => {
    const file = path.join(tempDir(), "v.json");
    if (content !== undefined) fs.writeFileSync(file, content);
    return readVerdictFile(file);
  };
  const given = { ...saturated("é"), later: { kept: true } };

  test.each(["utf8", "utf16le"])("is read whole from %s with a byte-order mark", async (encoding) => {
    expect(await read(Buffer.from(`\uFEFF${JSON.stringify(given)}\r\n`, encoding))).toEqual(given);
  });

  test.each([
    [undefined, "Cannot read"],
    ["", "is empty"],
    ['{"version": 1', "is not whole JSON"],
    ["null", "is not a verdict"],
    ['{"version": 2}', "newer Proofmark"],
    ['{"version": 1, "error": {"cause": "No base."}}', "that run failed: No base."],
    [JSON.stringify({ ...given, passed: true }), "disagree"],
    [JSON.stringify({ ...given, findings: [finding({ line: "1" })] }), "findings.0.line"],
  ])("is refused with the reason (%#)", async (content, reason) => {
    await expect(read(content)).rejects.toMatchObject({
      name: "UsageError",
      message: expect.stringContaining(reason),
    });
  });
});
