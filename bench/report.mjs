// Times the HTML report in Chromium: a page of 2,000 findings on 20,000 lines, beside one of 20 on 200.
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { launchChromium } from "../scripts/lib/chromium.mjs";
import { PROOFMARK, timed } from "./lib/measure.mjs";
import { repositoryWith } from "./lib/repository.mjs";

const ROUNDS = 11;
const FUNCTIONS_PER_FILE = 20;

/** What a reader does, in order, as keys to press. */
const ACTIONS = { "Blocking only": "b", "Clear the filter": "Escape", "Go to the last finding": "k" };

const pages = [reportOn(1), reportOn(100)];
const browser = await launchChromium();
const samples = pages.map(() => []);
for (let round = 0; round < ROUNDS; round++) {
  for (const [index, file] of pages.entries()) samples[index].push(await visit(file));
}
console.log(`Chromium ${browser.version()}, median of ${ROUNDS}\n`);
await browser.close();

console.log(
  "| Until the next frame | 20 findings, ms | 2,000 findings, ms | Ratio |\n| --- | --- | --- | --- |",
);
for (const name of Object.keys(samples[0][0])) {
  const [small, large] = samples.map((all) => all.map((one) => one[name]).sort((a, b) => a - b)[ROUNDS >> 1]);
  console.log(`| ${name} | ${Math.round(small)} | ${Math.round(large)} | ${(large / small).toFixed(1)} |`);
}
console.log(`\nSizes: ${pages.map((file) => `${Math.round(fs.statSync(file).size / 1000)} kB`).join(", ")}`);

/** Ten lines with one finding, which blocks in one function of ten. */
function functionAt(index) {
  const steps = Array.from(
    { length: 6 },
    (_, step) => `  total += order.lines[${step}].cents * ${index + 2};`,
  );
  const body =
    index % 10 === 0
      ? [...Array(7).fill("  // Prices an order."), '  throw new Error("not implemented");']
      : [`  // TODO: round total ${index}`, ...steps, "  return total;"];
  return [`export function price${index}(order, total) {`, ...body, "}", ""].join("\n");
}

function reportOn(files) {
  const text = Array.from({ length: FUNCTIONS_PER_FILE }, (_, index) => functionAt(index)).join("");
  const change = Object.fromEntries(
    Array.from({ length: files }, (_, index) => [`src/price${index}.js`, text]),
  );
  const cwd = repositoryWith({ "README.md": "# Shop\n" }, change);
  const file = path.join(cwd, ".git", "report.html");
  const flags = ["--only", "stubs", "--json", "--format", "html", "--output", file];
  const verdict = JSON.parse(timed({ command: [...PROOFMARK, "run", ...flags], cwd, code: 1 }).stdout);
  const wanted = files * FUNCTIONS_PER_FILE;
  if (verdict.findings.length !== wanted || verdict.change.lines !== 10 * wanted) {
    throw new Error(`The run found ${verdict.findings.length} findings on ${verdict.change.lines} lines.`);
  }
  return file;
}

async function visit(file) {
  const page = await browser.newPage();
  await page.goto(pathToFileURL(file).href);
  const times = { Load: await page.evaluate(untilPainted, {}) };
  await page.locator("#findings").evaluate((section) => section.scrollIntoView());
  await page.evaluate(untilPainted, {});
  for (const [name, key] of Object.entries(ACTIONS)) times[name] = await page.evaluate(untilPainted, { key });
  times.Search = await page.evaluate(untilPainted, { search: "total 7" });
  await page.close();
  return times;
}

/** Runs in the page. With nothing to do, it counts from the start of the navigation. */
async function untilPainted({ key, search }) {
  const started = key || search ? performance.now() : 0;
  if (key) document.dispatchEvent(new KeyboardEvent("keydown", { key }));
  if (search) {
    const box = Object.assign(document.getElementById("search"), { value: search });
    box.dispatchEvent(new Event("input", { bubbles: true }));
  }
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - started;
}
