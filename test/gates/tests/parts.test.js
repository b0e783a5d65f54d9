import { expect, test } from "vitest";
import { choosesOtherNames } from "../../../src/gates/tests/parts.ts";

test.each([
  ['test: { include: ["test/**/*.test.js", "src/**/*.{test,spec}.ts"] }', false],
  ['test: { coverage: { include: ["src/**/*.{js,ts}"] } }', false],
  ['{"testRegex": "\\\\.spec\\\\.ts$"}', false],
  ['test: { include: ["**/*.test.js", "checks/*.js"] }', true],
  ['test: { includeSource: ["src/**/*.ts"] }', true],
  ['test: { include: [...shared, "**/*.test.js"] }', true],
  ["export default { testMatch }", true],
  ["jest\n--testMatch\n*.js", true],
])("whether %s may collect files that are not named as tests", (settings, expected) => {
  expect(choosesOtherNames(settings)).toBe(expected);
});
