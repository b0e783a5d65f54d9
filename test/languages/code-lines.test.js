import { expect, test } from "vitest";
import { project } from "../support/project.js";

const RATE = "def rate(n):\n    return n + 1  # type: List[int]\n";

test("a line where only the comment changed is not mutated", async () => {
  const made = project({ "proofmark.yaml": "test: {command: 'true'}\n", "fee.sh": "[ $1 -ge 50 ] # old\n" });
  const verdict = await made.write({ "fee.sh": "[ $1 -ge 50 ] # new\n" }).judge({ only: ["mutation"] });
  expect(verdict.row("mutation").result).toBe("SKIP");
});

test.each([
  ["type: list[int]", []],
  ["type: List[int]  # noqa: UP006", []],
])("the comment %j is for a checker, and no stray edit", async (comment, findings) => {
  const made = project({ "rate.py": RATE, "cart.py": "size = 1\n" });
  made.write({ "rate.py": RATE.replace("type: List[int]", comment), "cart.py": "size = 2\n" });
  expect((await made.judge({ only: ["scope"] })).findings).toEqual(findings);
});
