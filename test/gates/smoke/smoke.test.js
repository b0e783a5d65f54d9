import { expect, test } from "vitest";
import { project } from "../../support/project.js";

const smoked = (smoke, options) =>
  project({ "proofmark.yaml": JSON.stringify({ smoke }), "app.sh": "echo ready\n" })
    .write({ "app.sh": "echo broken\n" })
    .judge({ only: ["smoke"], ...options });

test.each([
  [{}, "SKIP"],
  [{ command: "sh app.sh | grep broken" }, "PASS"],
  [{ command: "no-such-program" }, "PARTIAL"],
  [{ command: "./deleted.sh" }, "FAIL"],
  [{ command: "sleep 60", timeout: 0.2 }, "ERROR"],
])("%j gives %s", async (settings, result) => {
  expect((await smoked(settings)).row("smoke").result).toBe(result);
});

test("a failure blocks, with what the command printed", async () => {
  const { blocking } = await smoked({ command: "sh app.sh; exit 3" });
  expect(blocking).toMatchObject([{ issue: expect.stringContaining("code 3"), detail: "broken" }]);
});

test("a failure is placed in the configuration file that the project has", async () => {
  const repo = project({ "proofmark.yml": "smoke: { command: exit 3 }\n" }).write({ "app.sh": "echo\n" });
  expect((await repo.judge({ only: ["smoke"] })).blocking).toMatchObject([{ file: "proofmark.yml" }]);
});

test("the quick profile spares a small change", async () => {
  const verdict = await smoked({ command: "false" }, { only: undefined, skip: ["tests"], profile: "quick" });
  expect(verdict.row("smoke")).toMatchObject({ result: "SKIP", reason: expect.stringContaining("small") });
});
