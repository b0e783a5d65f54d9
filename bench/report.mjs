// Times the HTML report in Chromium: a page of 2,000 findings on 20,000 lines, beside one of 20 on 200.
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { launchChromium } from "../scripts/lib/chromium.mjs";
import { PROOFMARK, timed } from "./lib/measure.mjs";
import { repositoryWith } from "./lib/repository.mjs";

const ROUNDS = 7;
const FUNCTIONS_PER_FILE = 20;

/** What a reader does, in order. */
const ACTIONS = {
  "Blocking only": (keyboard) => keyboard.press("b"),
  "Clear the filter": (keyboard) => keyboard.press("Escape"),
  "Go to the last finding": (keyboard) => keyboard.press("k"),
  Search: (keyboard) => keyboard.press("/").then(() => keyboard.insertText("total 17")),
};

const pages = [reportOn(1), reportOn(100)];
const browser = await launchChromium();
const samples = pages.map(() => []);
for (let round = 0; round < ROUNDS; round++) {
  for (const [index, file] of pages.entries()) samples[index].push(await visit(file));
}
console.log(`Chromium ${browser.version()}, median of ${ROUNDS}\n`);
await browser.close();

console.log("| Main thread | 20 findings, ms | 2,000 findings, ms | Ratio |\n| --- | --- | --- | --- |");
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

/** The CPU time of the page's main thread, which other work on the machine disturbs far less than it does a clock. */
async function visit(file) {
  const page = await browser.newPage();
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  let spent = 0;
  async function lap() {
    await page.evaluate(twoFrames);
    const { metrics } = await devtools.send("Performance.getMetrics");
    const before = spent;
    spent = 1000 * metrics.find(({ name }) => name === "TaskDuration").value;
    return spent - before;
  }

  await page.goto(pathToFileURL(file).href);
  const times = { Load: await lap() };
  await page.evaluate(() => document.getElementById("findings").scrollIntoView());
  await lap();
  for (const [name, act] of Object.entries(ACTIONS)) {
    await act(page.keyboard);
    times[name] = await lap();
  }
  await page.close();
  return times;
}

/** Runs in the page. What the first frame brings near the screen is laid out in the second. */
function twoFrames() {
  return new Promise((resolve) =>
    requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(resolve))),
  );
}
