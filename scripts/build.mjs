// Bundles the CLI, the library and the grammars into dist/. prepare.mjs adds what only the package needs.
import fs from "node:fs";
import { build } from "esbuild";
import { BIN, buildCommandLine, HARNESS, HOOK, LAUNCHER, MODULES } from "./lib/bundle.mjs";
import { packGrammars } from "./lib/grammars.mjs";

fs.mkdirSync("dist", { recursive: true });
for (const name of fs.readdirSync("dist").filter((file) => /\.[cm]?js$/.test(file)))
  fs.rmSync(`dist/${name}`);
// Node starts a script sooner than an ES module, and proofmark.js is one only under this.
fs.writeFileSync("dist/package.json", '{ "type": "commonjs" }\n');

await Promise.all([
  ...[BIN, LAUNCHER, HOOK, MODULES, HARNESS].map((bundle) => build(bundle)),
  buildCommandLine(),
  packGrammars(),
]);
fs.chmodSync("dist/proofmark.js", 0o755);
