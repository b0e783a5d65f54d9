import { expect, test } from "vitest";
import { swiftlint } from "../../../src/linters/other/swiftlint.ts";

// These reports follow the documented format. They are not recordings.
const read = (stdout, stderr = "") =>
  swiftlint.read({ code: 1, stdout, stderr, report: "" }, { folder: ".", files: ["./A.swift"] });

test("a violation keeps the severity that the project gave it", () => {
  const at = { file: "/project/A.swift", line: 2, character: null, reason: "Avoid this" };
  const report = [
    { ...at, severity: "Error", rule_id: "force_cast" },
    { ...at, severity: "Warning", rule_id: "todo" },
  ];
  expect(read(JSON.stringify(report, null, 2))).toMatchObject([
    { file: "/project/A.swift", line: 2, level: "error", rule: "force_cast" },
    { level: "warning", rule: "todo" },
  ]);
});

test("files that are all excluded are left out, and any other failure is not read", () => {
  expect(read("", "Error: No lintable files found at paths: 'A.swift'")).toMatchObject([
    { file: "./A.swift", kind: "ignored" },
  ]);
  expect(() => read("", "Fatal error")).toThrow("no output");
});
