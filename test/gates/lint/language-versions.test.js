import { expect, test } from "vitest";
import { withLanguageVersionsOf } from "../../../src/gates/lint/language-versions.ts";
import { project } from "../../support/project.js";
import { testWith } from "../../support/tools.js";

test("only the versions are carried over, each to its own key", () => {
  const old = '{ "pythonVersion": "3.8", "strict": true, ecmaVersion: 2018, msrv = "1.60" }';
  const now = '{ ecmaVersion: "latest", "pythonVersion": "3.12", "strict": false }';
  expect(withLanguageVersionsOf(now, old)).toBe(
    '{ "pythonVersion": "3.12", "strict": true, ecmaVersion: "latest", msrv = "1.60" }',
  );
});

testWith("mypy")(
  "a change may raise the language's version and use it, but not relax a rule beside that",
  async () => {
    const settings = (version, strict) => `[mypy]\npython_version = ${version}\nstrict = ${strict}\n`;
    const repo = project({ "mypy.ini": settings("3.10", true), "shop.py": "OPEN = True\n" });
    const rulesFor = async (strict, code) => {
      repo.write({ "mypy.ini": settings("3.11", strict), "shop.py": code });
      return (await repo.judge({ only: ["lint"] })).of("lint").map(({ rule }) => rule);
    };
    // The arguments of this method became optional in Python 3.11.
    const newer = "BYTE = (1).to_bytes()\n";
    expect(await rulesFor(true, newer)).toEqual([]);
    expect(await rulesFor(false, `${newer}def total(n):\n    return n\n`)).toEqual(["mypy/no-untyped-def"]);
  },
);
