import { expect, test } from "vitest";
import { phpstan } from "../../../src/linters/php/phpstan.ts";

// These reports follow the documented format. They are not recordings.
const read = (report) => phpstan.read({ code: 1, stdout: JSON.stringify(report), stderr: "", report: "" });

test("a clean report has an empty list of files", () => {
  expect(read({ files: [], errors: [] })).toEqual([]);
});

test("an error in a trait lies in the trait's file, and an unused baseline entry is a warning", () => {
  const messages = [{ message: "Undefined variable: $a", line: 4, identifier: "variable.undefined" }];
  const files = { "/project/T.php (in context of class A)": { messages } };
  expect(
    read({ files, errors: ["Ignored error pattern #a# was not matched in reported errors."] }),
  ).toMatchObject([
    { file: "/project/T.php", line: 4, level: "error", rule: "variable.undefined" },
    { file: undefined, level: "warning" },
  ]);
});

test("a crash is no finding", () => {
  expect(() => read({ files: [], errors: ["Child process error (exit code 255): "] })).toThrow(
    "Child process",
  );
});
