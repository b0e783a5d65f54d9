import { expect, test } from "vitest";
import { project } from "../../support/project.js";

const SOURCE = `function fee(weight) {
  return weight > 30;
}
function tax(price) {
  return price < 10;
}
module.exports = { fee, tax };
`;
const checking = (body) => `const lib = require("./lib.js");
require("node:test")("works", () => require("node:assert").deepEqual(${body}));\n`;

test("a rerun tries only the mutants whose code or killing test was edited", async () => {
  const repo = project({
    "package.json": '{ "scripts": { "test": "node --test" } }',
    "lib.js": SOURCE.replace("30", "3").replace("10", "1"),
  }).write({
    "lib.js": SOURCE,
    "fee.test.js": checking("[30, 31].map(lib.fee), [false, true]"),
    "tax.test.js": checking("[9, 10].map(lib.tax), [true, false]"),
  });
  const rerun = async (files) => {
    let tried = 0;
    const onProgress = ({ doing = "" }) => {
      tried = Number(/of (\d+) mutants? decided/.exec(doing)?.[1] ?? tried);
    };
    const verdict = await repo.write(files).judge({ only: ["tests", "mutation"], onProgress });
    return { tried, weak: verdict.of("mutation").map(({ line }) => line) };
  };
  const first = await rerun({});
  expect(first.weak).toEqual([]);

  const edited = await rerun({ "lib.js": SOURCE.replace("weight > 30", "30 < weight") });
  expect(edited.tried).toBeGreaterThan(0);
  expect(edited.tried).toBeLessThan(first.tried);

  const weakened = await rerun({ "tax.test.js": checking("[0, 99].map(lib.tax), [true, false]") });
  expect(weakened).toEqual({ tried: first.tried - edited.tried, weak: [5] });
});
