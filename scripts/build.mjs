// Bundles the CLI, the library and the grammars into dist/. prepare.mjs adds what only the package needs.
import fs from "node:fs";
import { build } from "esbuild";
import { BIN, COMMAND_LINE, HARNESS, HOOK, MODULES } from "./lib/bundle.mjs";
import { packGrammars } from "./lib/grammars.mjs";

fs.mkdirSync("dist", { recursive: true });
for (const name of fs.readdirSync("dist").filter((file) => file.endsWith(".js"))) fs.rmSync(`dist/${name}`);

await Promise.all([
  ...[BIN, COMMAND_LINE, HOOK, MODULES, HARNESS].map((bundle) => build(bundle)),
  packGrammars(),
]);
fs.chmodSync("dist/proofmark.js", 0o755);
keepToAscii("dist/main.cjs");

/**
 * One other character makes Node take several times as long to read the file. With templates turned into strings,
 * esbuild leaves them only in patterns and comments, where an escape means the same.
 */
function keepToAscii(file) {
  const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  fs.writeFileSync(file, fs.readFileSync(file, "utf8").replace(/[\u0080-\uffff]/g, escaped));
}
