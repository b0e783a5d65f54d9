// Bundles the CLI, the library and the grammars into dist/. prepare.mjs adds what only the package needs.
import fs from "node:fs";
import { build } from "esbuild";
import { BUNDLE, HARNESS } from "./lib/bundle.mjs";
import { packGrammars } from "./lib/grammars.mjs";

fs.mkdirSync("dist", { recursive: true });
for (const name of fs.readdirSync("dist").filter((file) => file.endsWith(".js"))) fs.rmSync(`dist/${name}`);

await Promise.all([build(BUNDLE), build(HARNESS), packGrammars()]);
fs.chmodSync("dist/proofmark.js", 0o755);
