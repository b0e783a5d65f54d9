// How long an uncached `scan` takes beside `node -e 0`, as the change and the repository grow.
//
// Usage: node bench/scan.mjs [ROW...]    for example, "small" times the first row alone
import { compareWithNode, PROOFMARK, timed } from "./lib/measure.mjs";
import { repositoryWith } from "./lib/repository.mjs";

const source = (n) => `/** The price of an order under rule ${n}. */
export function price${n}(items: Item[], rate: number): number {
  if (rate < 0) throw new RangeError("A rate cannot be negative.");
  let total = 0;
  for (const item of items) {
    total += item.count >= ${n} ? item.cents * rate : item.cents;
  }
  try {
    return round(total);
  } catch (error) {
    throw new Error("Cannot round the total.", { cause: error });
  }
}

`;
const check = (n) => `test("rule ${n} prices an order", () => {
  const items = [{ cents: ${n}, count: 1 }];
  expect(price${n}(items, 1)).toBe(${n});
  expect(() => price${n}(items, -1)).toThrow(RangeError);
});

`;

const times = (length, make) => Array.from({ length }, (_, index) => make(index));

/** Each function and its test are 20 lines. */
function modules(count, functions) {
  const text = (module, part) => times(functions, (n) => part(module * 100 + n)).join("");
  return Object.fromEntries(
    times(count, (module) => [
      [`src/rules${module}.ts`, text(module, source)],
      [`src/rules${module}.test.ts`, `import { expect, test } from "vitest";\n\n${text(module, check)}`],
    ]).flat(),
  );
}

/** A change that adds functions and their tests to modules that have five already. */
function scanOf({ name, count, added, bystanders = 0, staged = false }) {
  const others = Object.fromEntries(times(bystanders, (n) => [`lib/${n % 500}/file${n}.ts`, source(n)]));
  const cwd = repositoryWith({ ...others, ...modules(count, 5) }, modules(count, 5 + added));
  if (staged) timed({ command: ["git", "add", "--all"], cwd });
  return {
    name,
    cwd,
    command: [...PROOFMARK, "scan", "--no-cache", "--json", ...(staged ? ["--staged"] : [])],
  };
}

const ROWS = {
  small: { name: "20 lines", count: 1, added: 1 },
  crowded: { name: "20 lines, among 50,000 files", count: 1, added: 1, bystanders: 50_000 },
  staged: { name: "the same, `--staged`", count: 1, added: 1, bystanders: 50_000, staged: true },
  medium: { name: "2,000 lines", count: 10, added: 10 },
  large: { name: "20,000 lines", count: 100, added: 10 },
};

const asked = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(ROWS);
const unknown = asked.find((row) => !Object.hasOwn(ROWS, row));
if (unknown !== undefined) {
  console.error(`There is no row "${unknown}". Choose among ${Object.keys(ROWS).join(", ")}.`);
  process.exit(2);
}
compareWithNode(asked.map((row) => scanOf(ROWS[row])));
