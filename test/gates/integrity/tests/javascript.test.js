import { expect, test } from "vitest";
import { rulesFor } from "./support.js";

const check = "expect(fee(3, 'eu')).toBe(12);";
const subject = `it('adds duty', async () => {\n  ${check}\n});`;
const table = "it.each([[1, 5], [2, 7]])('scales', (kg, due) => {\n  expect(fee(kg)).toBe(due);\n});";
const suite = `import { fee } from './fee';\ndescribe('fee', () => {\n${subject}\n${table}\nit('refuses', async () => {\n  await expect(quote(0)).rejects.toThrow(RangeError);\n  expect(rate(4)).toBeCloseTo(1.5);\n});\n});\n`;
const base = { "fee.test.ts": suite, "fee.ts": "export function fee() {}\nexport function rate() {}\n" };
const edit = (from, to) => rulesFor(base, { "fee.test.ts": suite.replace(from, to) });

test.each([
  ["it('adds", "xit('adds", "test-skipped!"],
  ["it('adds", "it['skip']('adds", "test-skipped!"],
  ["it('adds", "it.skipIf(1 === 1)('adds", "test-skipped!"],
  ["it('adds", "it.runIf(false)('adds", "test-skipped!"],
  ["it('adds", "it.skipIf(process.env.CI)('adds", "test-skipped"],
  ["duty',", "duty', { skip: 'later' },", "test-skipped!"],
  [check, `this.skip();\n${check}`, "test-skipped!"],
  [subject, "it.todo('adds duty');", "test-skipped!"],
  [subject, `if (false) {\n${subject}\n}`, "test-skipped!"],
  ["it('adds", "it.only('adds", "test-focused!"],
  ["it('adds", "it.failing('adds", "test-expected-to-fail!"],
  [subject, `/* ${subject} */`, "test-deleted!"],
  [check, `// ${check}`, "assertion-removed!"],
  [check, "fee(3, 'eu');", "assertion-removed!"],
  [check, `return;\n${check}`, "assertion-unreachable!"],
  [check, `const later = () => { ${check} };`, "assertion-unreachable!"],
  [check, `setTimeout(() => { ${check} });`, "assertion-unreachable!"],
  [check, "expect(fee(3, 'eu'));", "assertion-unreachable!"],
  [check, `if (fee(3, 'eu') === 12) { ${check} }`, "assertion-unreachable"],
  ["await expect", "expect", "assertion-unreachable!"],
  [check, `try { ${check} } catch (e) { console.warn(e); }`, "assertion-caught!"],
  [check, "expect(12).toBe(12);", "assertion-tautology!"],
  [check, "const due = fee(3, 'eu');\nexpect(fee(3, 'eu')).toBe(due);", "assertion-tautology!"],
  ["toBe(12)", "toBeGreaterThan(0)", "assertion-weakened"],
  ["toBe(12)", "toEqual(expect.any(Number))", "assertion-weakened"],
  ["(1.5)", "(1.5, 0)", "assertion-weakened"],
  ["(RangeError)", "()", "assertion-weakened"],
  ["toBe(12)", "toBe(13)", "expected-value-edited"],
  ["toBe(12)", "not.toBe(12)", "assertion-weakened"],
  ["[2, 7]", "[2, 8]", "expected-value-edited"],
  [", [2, 7]", "", "cases-dropped"],
  [check, `const fee = vi.fn(() => 12);\n${check}`, "subject-mocked"],
  [subject, `${subject}\nit('returns a fee', () => { fee(9); });`, "test-asserts-nothing"],
])("reports %j becoming %j", async (from, to, rules) => {
  expect(await edit(from, to)).toBe(rules);
});

test.each([
  ["adds duty", "charges customs"],
  ["it('adds", "it.skipIf(process.platform === 'win32')('adds"],
  [check, 'const due = fee(3, "eu")\nassert.strictEqual(due, 12)'],
  [check, `try { ${check} } catch (e) { close(); throw e; }`],
  [
    subject,
    "function costs(kg, zone, due) { expect(fee(kg, zone)).toBe(due); }\nit('adds duty', () => { costs(3, 'eu', 12); });",
  ],
  [subject, "it.each([[3, 'eu', 12]])('zones', (kg, zone, due) => { expect(fee(kg, zone)).toBe(due); });"],
  ["  expect(rate", "});\nit('rates', () => {\n  expect(rate"],
])("accepts %j becoming %j", async (from, to) => {
  expect(await edit(from, to)).toBe("");
});

test("a helper that is named like a folder or a file of an import stands in for nothing", async () => {
  const helped = `import { feeOf } from '../shop/fee.ts';\nit('adds duty', () => {\n  const fee = () => feeOf(3);\n  expect(fee()).toBe(12);\n});\n`;
  expect(await rulesFor(base, { "duty.test.ts": helped })).toBe("");
});

test("a suite that is skipped is one finding", async () => {
  expect(await edit("describe(", "describe.skip(")).toBe("test-skipped!");
});

test("a test may go with the function that it tests", async () => {
  const edits = { "fee.test.ts": suite.replace(subject, ""), "fee.ts": "export function rate() {}\n" };
  expect(await rulesFor(base, edits)).toBe("");
});
