import { expect, test } from "vitest";
import { runsTheSame } from "../../src/languages/same-code.ts";

const version = (path, text) => ({ path, blob: text, kind: "text", text });
const PLAIN = "def fee(w, unit='kg'):\n    return price(w, unit)\n";
const HINTED = `from typing import Optional

def fee(w: int, unit: Optional[str] = "kg") -> int:
    """The fee."""
    return price(
        w,  # Gross.
        unit,
    )
`;

test.each([
  ["a.py", PLAIN, HINTED, true],
  ["a.py", `@check\n${PLAIN}`, `@check\n${PLAIN.replace("(w,", "(w: int,")}`, false],
  ["a.py", "class A:\n    n: int\n", "class A:\n    n: str\n", false],
  ["a.py", "from typing import cast\nn = cast(int, 1)\n", "n = cast(int, 1)\n", false],
  ["a.py", "if a:\n    b()\n    c()\n", "if a:\n    b()\nc()\n", false],
  ["a.py", "x = a[1]\n", "x = a[1,]\n", false],
  ["a.py", 'x = "a \\n"\n', 'x = "a  \\n"\n', false],
  ["a.ts", "const f = (n: any) => g(n, 'a');", 'type N = 1;\nconst f = (n: N): N =>\n  g<N>(n, "a",);', true],
  ["a.js", "function f() { return 1 }", "function f() { return\n1 }", false],
  ["a.js", "f(a + 1);", "f(a - 1);", false],
])("%s: %j and %j", (path, old, now, isSame) => {
  expect(runsTheSame({ before: version(path, old), after: version(path, now) })).toBe(isSame);
});
