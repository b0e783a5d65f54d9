import fs from "node:fs";
import { PAGE_ASSETS } from "./page-assets.mjs";

const { dependencies } = JSON.parse(fs.readFileSync("package.json", "utf8"));

/** How esbuild makes dist/. Each lazy import becomes a chunk, so a run loads only what it uses. */
export const BUNDLE = {
  entryPoints: { proofmark: "src/cli/bin.ts", index: "src/index.ts" },
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  // Compiling the bundle is much of a small scan. Names stay, so that a stack trace can be read.
  minifySyntax: true,
  minifyWhitespace: true,
  lineLimit: 500,
  // jsonc-parser's "main" is a UMD file whose require() calls a bundler cannot follow.
  mainFields: ["module", "main"],
  // Only native packages are dependencies. Everything else is bundled.
  external: Object.keys(dependencies),
  // Bundled CommonJS packages call require() for Node's own modules.
  banner: {
    js: 'import { createRequire as __require_ } from "node:module"; const require = __require_(import.meta.url);',
  },
  define: PAGE_ASSETS,
  logLevel: "warning",
};

/** Programs that run inside a project's own test processes. Each is one file, which any module system can load. */
export const HARNESS = {
  entryPoints: fs
    .readdirSync("src/harness")
    .filter((name) => /\.(ts|py)$/.test(name))
    .map((name) => `src/harness/${name}`),
  outdir: "dist/harness",
  outExtension: { ".js": ".cjs" },
  loader: { ".py": "copy" },
  bundle: true,
  format: "cjs",
  platform: "node",
  target: "node18",
  logLevel: "error",
};
