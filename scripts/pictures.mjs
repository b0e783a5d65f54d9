// Takes the pictures in docs/images from one real run on the change in examples/checkout. Needs Chromium.
import { spawnSync } from "node:child_process";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { renderText } from "../dist/index.mjs";
import { launchChromium } from "./lib/chromium.mjs";
import { changeExample, commitExample, INTENT, scratchFolder } from "./lib/example.mjs";
import { terminalPage } from "./lib/terminal-page.mjs";

const CLI = fileURLToPath(new URL("../dist/proofmark.js", import.meta.url));
const IMAGES = fileURLToPath(new URL("../docs/images", import.meta.url));
const WIDTH = 960;
const COLUMNS = 106;

const scratch = scratchFolder();
const report = path.join(scratch, "report.html");
const example = commitExample(scratch);
changeExample(example);
const args = [CLI, "--intent", INTENT, "--json", "--format", "html", "--output", report];
const verdict = JSON.parse(spawnSync(process.execPath, args, { ...example, encoding: "utf8" }).stdout);
if (JSON.stringify(verdict).includes(scratch)) throw new Error("The verdict shows a path on this machine.");

const browser = await launchChromium();
try {
  await pictureTerminal();
  await pictureReport();
} finally {
  await browser.close();
}

async function pictureTerminal() {
  const page = await browser.newPage({ viewport: { width: WIDTH, height: 600 }, deviceScaleFactor: 2 });
  await page.setContent(
    terminalPage(
      `$ proofmark --intent "${INTENT}"\n${renderText(verdict, { colour: true, width: COLUMNS })}`,
    ),
  );
  await page.locator("pre").screenshot({ path: path.join(IMAGES, "run.png"), omitBackground: true });
}

async function pictureReport() {
  // Tall, because the page lays out only what is near the screen.
  const page = await browser.newPage({ viewport: { width: WIDTH, height: 3000 }, colorScheme: "light" });
  await page.goto(pathToFileURL(report).href);
  const { y } = await page.locator("#review").boundingBox();
  const clip = { x: 0, y: 0, width: WIDTH, height: y - 16 };
  await page.screenshot({ path: path.join(IMAGES, "html-report.png"), clip });
}
