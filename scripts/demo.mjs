// Shows the built CLI judging the change in examples/checkout. Exits 0 exactly when the project's tests
// passed and the behaviour gate blocked the change.
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { fileURLToPath } from "node:url";
import { changeExample, commitExample, INTENT, scratchFolder } from "./lib/example.mjs";

const CLI = fileURLToPath(new URL("../dist/proofmark.js", import.meta.url));
const EXIT_BLOCKED = 1;

if (!fs.existsSync(CLI)) {
  console.error(
    'Proofmark is not built yet. Run "npm ci", or "npm run build" if its packages are installed.',
  );
  process.exit(1);
}

const example = commitExample(scratchFolder());
changeExample(example);

console.log("This change to a small shop turns its bulk discounts into a table. Is it fit to commit?\n");
console.log("$ git diff");
const colour = process.env.NO_COLOR || process.env.CI ? "never" : "auto";
execFileSync("git", ["--no-pager", "diff", `--color=${colour}`], { ...example, stdio: "inherit" });

console.log(`\n$ proofmark --intent "${INTENT}"`);
const args = [CLI, "--intent", INTENT];
const { status, signal } = spawnSync(process.execPath, args, { ...example, stdio: "inherit" });

if (status === EXIT_BLOCKED && isCaughtByBehaviour()) {
  console.log(
    "\nCaught, though every test passes: find() stops at the first tier that fits, so an order of 50\ngets 5% off, not 15%.",
  );
} else {
  console.error(
    `\nProofmark should have blocked this change for its behaviour, but it ended with ${signal ?? `exit code ${status}`}.`,
  );
  process.exitCode = 1;
}

/** Node exits with 1 when it crashes too, so the exit code alone does not show a blocked change. */
function isCaughtByBehaviour() {
  const { stdout } = spawnSync(process.execPath, [...args, "--json"], { ...example, encoding: "utf8" });
  const { gates = [] } = JSON.parse(stdout || "{}");
  const resultOf = (name) => gates.find(({ gate }) => gate === name)?.result;
  return resultOf("tests") === "PASS" && resultOf("behaviour") === "FAIL";
}
