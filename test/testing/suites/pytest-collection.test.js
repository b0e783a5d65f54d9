import { expect, test } from "vitest";
import { listTestFiles } from "../../../src/testing/suites/test-files.ts";

test.each([
  ["pyright --ignoreexternal", ["test_a.py"]],
  ["mypy --ignore-missing-imports", ["test_a.py"]],
  ["addopts = --ignore=old", undefined],
  ["addopts = --ignore-glob *_old.py", undefined],
])("with %j among the settings, pytest is known to collect %j", async (line, files) => {
  const tree = {
    paths: async () => new Set(["tox.ini", "test_a.py"]),
    readAll: async () => new Map([["tox.ini", line]]),
  };
  expect(await listTestFiles({ dir: ".", script: "pytest", scripts: {} }, tree)).toEqual(files);
});
