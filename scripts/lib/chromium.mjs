import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

/** The Chromium on PATH, headless. Playwright's own flags keep it from calling home. */
export function launchChromium() {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium || true"], {
    encoding: "utf8",
  }).trim();
  if (!executablePath) throw new Error('Chromium is not on PATH. On Debian, run "apt-get install chromium".');
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
