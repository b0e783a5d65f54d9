import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { afterAll, expect, onTestFinished } from "vitest";
import { launchChromium } from "../../../scripts/lib/chromium.mjs";
import { renderHtml } from "../../../src/reports/html.ts";
import { tempDir } from "../../support/project.js";
import { testWith } from "../../support/tools.js";
import { behaviour, diff, verdict } from "./sample.js";

const test = testWith("chromium");
let browser;
afterAll(() => browser?.close());

/** Opens a page from a file. The test fails if the page asks for anything else, or writes to the console. */
async function open(options = {}, source = renderHtml(verdict, diff)) {
  const file = path.join(tempDir(), "report.html");
  fs.writeFileSync(file, source);
  const url = pathToFileURL(file).href;
  browser ??= await launchChromium();
  const page = await browser.newPage(options);
  const noise = [];
  page.on("request", (request) => request.url() === url || noise.push(request.url()));
  page.on("console", (message) => noise.push(message.text()));
  page.on("pageerror", (error) => noise.push(error.message));
  onTestFinished(async () => {
    await page.close();
    expect(noise).toEqual([]);
  });
  await page.goto(url);
  return page;
}

const idsOf = (elements) => elements.map(({ id }) => id.replace("finding-", ""));
const shown = (page) => page.locator(".finding:visible").evaluateAll(idsOf);
const focused = async (page) => (await page.locator(":focus").evaluateAll(idsOf))[0];
const chip = (page, label) => page.locator("#filters label", { hasText: label });
const scheme = (page) => page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
  return focused(page);
}

test("without a script, everything is there to read and no control is dead", async () => {
  const page = await open({ javaScriptEnabled: false });
  expect(await shown(page)).toEqual(["whole", "claim", "mutant", "far"]);
  expect(await page.locator("button:visible, input:visible").count()).toBe(0);
  expect(await page.locator(".line:has(+ #finding-claim)").getAttribute("data-head")).toBe("8");
  expect(await page.locator(".line:has(+ #finding-far)").textContent()).toBe("far();");
  expect(await page.locator(".mutant dd").allTextContents()).toEqual([
    "return total >= 50 || total >= 50 ? 0 : 5;",
    "return total >= 50 || total > 50 ? 0 : 5;",
  ]);
  const text = await page.locator("main").textContent();
  const expected = [
    ...["Blocked", "ruff is missing.", "The runner crashed.", "9.1s", "cached", "renamed from icon.png"],
    ...["The probe fails at head.", "shipping(99);", "The quoted code is not in the file.", "Rounds down."],
    ...["It was not asked for.", "Inverted.", "Tracked elsewhere.", "Not counted.", "Issue gone.", "A merge"],
  ];
  expect(expected.filter((words) => !text.includes(words))).toEqual([]);
  expect(text).not.toContain("On trial.");
});

test("filters widen within a group, narrow across groups, and keep their counts true", async () => {
  const page = await open();
  await chip(page, "P3").click();
  await chip(page, "P2").click();
  expect(await shown(page)).toEqual(["whole", "mutant", "far"]);
  await page.getByRole("searchbox").fill("CART.js issue");
  expect(await shown(page)).toEqual(["whole", "mutant"]);
  expect(await page.locator("#filters label").allTextContents()).toEqual([
    ...["Blocking only 0", "P1 0", "P2 1", "P3 1"],
    ...["mutation 1", "review 0", "stubs 1"],
  ]);
  expect(await page.getByRole("status").textContent()).toBe("2 of 4 shown");
  expect(await page.locator(".file:visible h3").allTextContents()).toEqual(["src/cart.js"]);
  await chip(page, "review").click();
  expect(await page.getByText("No finding matches").isVisible()).toBe(true);
  await page.locator(".leads a").click();
  expect([await focused(page), await page.locator(".file:visible").count()]).toEqual(["claim", 4]);
});

test("the keyboard reaches everything", async () => {
  const page = await open();
  expect(await press(page, "Tab", "Enter", "Tab")).toBe("search");
  await page.locator(".file > summary").first().press("Enter");
  expect(await press(page, "j", "j")).toBe("claim");
  expect(await press(page, "k", "k")).toBe("far");
  expect(await press(page, "b", "j")).toBe("claim");
  expect(await press(page, "?", "Escape")).toBe("claim");
  expect(await shown(page)).toEqual(["claim"]);
  expect(await press(page, "Escape", "/", ..."other.js", "Enter")).toBe("far");
  expect(await page.getByRole("searchbox").inputValue()).toBe("other.js");
  await press(page, "/", "Escape", "?");
  expect(await page.getByRole("dialog").textContent()).toContain("Next finding");
});

test("the theme follows the system until it is switched, is remembered, and is light on paper", async () => {
  const page = await open({ colorScheme: "light" });
  const light = await scheme(page);
  await page.emulateMedia({ colorScheme: "dark" });
  const dark = await scheme(page);
  expect(dark).not.toBe(light);
  await page.getByRole("button", { name: "Dark", pressed: true }).click();
  await page.reload();
  expect(await scheme(page)).toBe(light);
  await press(page, "t");
  expect(await scheme(page)).toBe(dark);
  await page.emulateMedia({ media: "print" });
  expect(await scheme(page)).toBe("rgb(255, 255, 255)");
  expect(await page.getByText("shipping(99);").evaluate((folded) => folded.checkVisibility())).toBe(true);
});

test("markup in any text makes no element and no attribute, and a long word does not widen a phone's page", async () => {
  const planted = `"'></title></script></pre><b data-planted>\u202E${"w".repeat(80)}`;
  const structural = /^(status|result|sign|kind|tier|profile|route|severity|cappedFrom)$/;
  const plant = (data) =>
    JSON.parse(JSON.stringify(data), (key, value) =>
      typeof value === "string" && !structural.test(key) ? value + planted : value,
    );
  const page = await open({}, renderHtml(plant(verdict), plant(diff)));
  expect(await page.locator("b, [data-planted]").count()).toBe(0);
  expect(await page.locator("#findings .issue").first().textContent()).toContain("<b data-planted>⟨U+202E⟩");
  expect(await page.content()).not.toContain("\u202E");
  await page.setViewportSize({ width: 340, height: 700 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(340);
});

test("the policy stops any script but the page's own", async () => {
  browser ??= await launchChromium();
  const page = await browser.newPage();
  await page.setContent(
    renderHtml(verdict, diff).replace("<main>", "<script>document.title = 'ran'</script>$&"),
  );
  expect([await page.title(), await page.getByRole("status").textContent()]).toEqual([
    "Blocked · main → the index · Proofmark",
    "4 of 4 shown",
  ]);
  await page.close();
});

const withBehaviour = () =>
  renderHtml(
    {
      ...verdict,
      gates: [...verdict.gates, behaviour.row],
      findings: [...verdict.findings, ...behaviour.findings],
    },
    diff,
  );

test("a difference is marked where it lies, fits a phone, and leads to its finding past any filter", async () => {
  const page = await open({ viewport: { width: 360, height: 800 } }, withBehaviour());
  expect(await page.locator("#behaviour mark").allTextContents()).toEqual(["50", "05"]);
  expect(await page.locator("#behaviour tbody th").last().textContent()).toBe('receipt("<b>")');
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await press(page, "b");
  await page.locator("#behaviour a").last().focus();
  expect(await press(page, "Enter")).toBe("long");
});

test("axe finds nothing wrong in either theme", async () => {
  const page = await open({ viewport: { width: 1200, height: 5000 } }, withBehaviour());
  await page.locator("details").evaluateAll((all) => all.map((one) => one.setAttribute("open", "")));
  await page.evaluate(axe.source);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
    expect(violations.map(({ id, nodes }) => [id, nodes[0].html, nodes[0].failureSummary])).toEqual([]);
  }
});
