import { expect } from "vitest";
import { project } from "../../support/project.js";
import { testWith } from "../../support/tools.js";
import { check } from "./support.js";

testWith("pytest")("a failure reads as plain text though the project forces colours", async () => {
  const repo = project({ "pytest.ini": "[pytest]\naddopts = --color=yes\n" }).write({
    "test_day.py": 'def test_day():\n    assert "tomorrow" == "today"\n',
  });
  const [{ detail }] = (await check(repo)).findings;
  expect(detail).toMatch(/^\s*- today\n\s*\+ tomorrow$/m);
});

/** The options of pytest-cov, which starts at this same moment if it has a source to measure. */
const COVERAGE = `import os, pytest
def pytest_addoption(parser):
    parser.addoption("--cov", dest="cov_source", action="append")
    parser.addoption("--cov-fail-under")
    parser.addoption("--cov-config", default=".coveragerc")
@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config):
    os.environ["IS_MEASURED"] = str(bool(early_config.known_args_namespace.cov_source))
`;

for (const [when, isMeasured, files] of [
  ["nothing depends on it", "False", {}],
  ["it has a threshold", "True", { ".coveragerc": "[report]\nfail_under = 90\n" }],
  [
    "a later command may read it",
    "True",
    { "proofmark.yaml": "test: { command: PYTHONPATH=. pytest && ls }" },
  ],
]) {
  testWith("pytest")(`coverage is ${isMeasured === "True" ? "" : "not "}measured when ${when}`, async () => {
    const repo = project({
      "proofmark.yaml": "test: { command: PYTHONPATH=. pytest }",
      ...files,
      "pytest.ini": "[pytest]\naddopts = -p measuring --cov=fare\n",
      "measuring.py": COVERAGE,
    }).write({
      "test_fare.py": `import os\ndef test_fare(): assert os.environ["IS_MEASURED"] == "${isMeasured}"\n`,
    });
    expect(await check(repo)).toMatchObject({ result: "PASS", summary: "1 test" });
  });
}
