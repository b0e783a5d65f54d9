// Takes docs/images/html-report.png from a real run on the change in examples/checkout. Needs Chromium.
import { spawnSync } from "node:child_process";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { launchChromium } from "./lib/chromium.mjs";
import { changeExample, commitExample, scratchFolder } from "./lib/example.mjs";

const CLI = fileURLToPath(new URL("../dist/proofmark.js", import.meta.url));
const PICTURE = fileURLToPath(new URL("../docs/images/html-report.png", import.meta.url));
const WIDTH = 960;

const scratch = scratchFolder();
const report = path.join(scratch, "report.html");
const example = commitExample(scratch);
changeExample(example);
spawnSync(process.execPath, [CLI, "--format", "html", "--output", report], { ...example, stdio: "inherit" });

const browser = await launchChromium();
try {
  // Tall, because the page lays out only what is near the screen.
  const page = await browser.newPage({ viewport: { width: WIDTH, height: 3000 }, colorScheme: "light" });
  await page.goto(pathToFileURL(report).href);
  if ((await page.content()).includes(scratch)) throw new Error("The page shows a path on this machine.");
  const { y } = await page.locator("#review").boundingBox();
  await page.screenshot({ path: PICTURE, clip: { x: 0, y: 0, width: WIDTH, height: y - 16 } });
} finally {
  await browser.close();
}
