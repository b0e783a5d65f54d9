import fs from "node:fs";
import path from "node:path";
import { build, transform } from "esbuild";
import { PAGE_ASSETS } from "./page-assets.mjs";

const { dependencies } = JSON.parse(fs.readFileSync("package.json", "utf8"));

const SHARED = {
  outdir: "dist",
  bundle: true,
  platform: "node",
  target: "node20",
  // Names stay, so that a stack trace can be read.
  minifySyntax: true,
  minifyWhitespace: true,
  lineLimit: 500,
  // jsonc-parser's "main" is a UMD file whose require() calls a bundler cannot follow.
  mainFields: ["module", "main"],
  // Only native packages are dependencies. Everything else is bundled.
  external: Object.keys(dependencies),
  define: PAGE_ASSETS,
  logLevel: "warning",
};

/** The command that users run. It only checks Node's version, and chooses between the next two. */
export const BIN = {
  ...SHARED,
  entryPoints: { proofmark: "src/cli/bin.ts" },
  format: "cjs",
  target: "node12.20",
};

/** Starts the command line, with the code that V8 compiled in earlier runs. */
export const LAUNCHER = {
  ...SHARED,
  entryPoints: ["src/cli/launch.ts"],
  format: "cjs",
  outExtension: { ".js": ".cjs" },
  define: { "import.meta.url": "__url_" },
  banner: { js: '"use strict"; const __url_ = require("node:url").pathToFileURL(__filename).href;' },
};

/** What every scan loads. */
const SCAN = [
  "src/cli/main.ts",
  "src/pipeline/judge.ts",
  "src/pipeline/verdicts/last-run.ts",
  "src/state/ledger/record.ts",
  ...["syntax", "unicode", "secrets", "stubs", "integrity", "errors", "scope"].map(
    (gate) => `src/gates/${gate}/index.ts`,
  ),
];

/**
 * esbuild makes a chunk for each set of lazy imports that share code, which cuts a scan into over a hundred, and each
 * costs time to read and link. Once every lazy import needs all of the scan, the scan is one chunk.
 */
const SCAN_IN_ONE_CHUNK = {
  name: "scan-in-one-chunk",
  setup(build) {
    build.onResolve({ filter: /\.ts$/ }, ({ kind, resolveDir, path: specifier }) =>
      kind === "dynamic-import"
        ? { namespace: "lazy", path: path.relative(".", path.resolve(resolveDir, specifier)) }
        : undefined,
    );
    build.onLoad({ namespace: "lazy", filter: /./ }, ({ path: file }) => ({
      contents: `${SCAN.map((part) => `import "./${part}";`).join("")} export * from "./${file}";`,
      resolveDir: ".",
    }));
  },
};

/** The command line. Each lazy import becomes a chunk, so a command reads only the code that it runs. */
export const COMMAND_LINE = {
  ...SHARED,
  entryPoints: ["src/cli/main.ts"],
  outdir: "dist/cli",
  format: "esm",
  splitting: true,
  outExtension: { ".js": ".cjs" },
  define: { ...PAGE_ASSETS, "import.meta.url": "__fileUrl" },
  plugins: [SCAN_IN_ONE_CHUNK],
  write: false,
};

/** For each default import, esbuild copies all of the module's properties as getters. Inheriting them is quicker. */
const COPIED_BUILT_IN = /__toESM\(\s*(require\(\s*"node:[\w/]+"\))(?:,\s*1)?\)/g;

/** esbuild splits only ES modules, and Node 20 keeps the compiled code only of scripts, so each chunk is made one. */
export async function buildCommandLine() {
  const { outputFiles } = await build(COMMAND_LINE);
  const { target, minifyWhitespace, lineLimit, outdir } = COMMAND_LINE;
  // A script made from cached code cannot call import().
  const asScript = { format: "cjs", supported: { "dynamic-import": false }, banner: '"use strict";' };
  const scripts = await Promise.all(
    outputFiles.map(({ text }) => transform(text, { target, minifyWhitespace, lineLimit, ...asScript })),
  );
  fs.rmSync(outdir, { recursive: true, force: true });
  fs.mkdirSync(outdir, { recursive: true });
  for (const [at, { code }] of scripts.entries())
    fs.writeFileSync(outputFiles[at].path, code.replace(COPIED_BUILT_IN, "({__proto__:$1,default:$1})"));
}

const SERVE = "src/hooks/agents/serve.ts";
const guardName = (specifier) => `hook-${path.basename(specifier, ".ts")}`;

/** What the agents' hook loads only for a call that needs it. */
const GUARDS = Object.fromEntries(
  [...fs.readFileSync(SERVE, "utf8").matchAll(/\bimport\("(.+?)"\)/g)].map(([, specifier]) => [
    guardName(specifier),
    path.join(path.dirname(SERVE), specifier),
  ]),
);

/** The agents' hook, as one small script, since each ES module adds to the wait before every tool call. */
export const HOOK = {
  ...SHARED,
  entryPoints: { hook: "src/cli/hook-bin.ts" },
  format: "cjs",
  outExtension: { ".js": ".cjs" },
  plugins: [
    {
      name: "guards-are-built-apart",
      setup: (build) =>
        build.onResolve({ filter: /\.ts$/ }, ({ kind, path: specifier }) =>
          kind === "dynamic-import" ? { path: `./${guardName(specifier)}.mjs`, external: true } : undefined,
        ),
    },
  ],
};

/** The library and the hook's guards. Each lazy import becomes a chunk, so a call loads only what it uses. */
export const MODULES = {
  ...SHARED,
  entryPoints: { index: "src/index.ts", ...GUARDS },
  format: "esm",
  splitting: true,
  outExtension: { ".js": ".mjs" },
  // Bundled CommonJS packages call require() for Node's own modules.
  banner: {
    js: 'import { createRequire as __require_ } from "node:module"; const require = __require_(import.meta.url);',
  },
};

/** Programs that run inside a project's own test processes. Each script is one file, which any module system can load. */
export const HARNESS = {
  entryPoints: fs
    .readdirSync("src/testing/harness", { recursive: true })
    .filter((name) => /^[^/]+\.(ts|py|pl)$|\.(go|rs|java)$/.test(name))
    .map((name) => `src/testing/harness/${name}`),
  outdir: "dist/harness",
  outExtension: { ".js": ".cjs" },
  loader: { ".py": "copy", ".pl": "copy", ".go": "copy", ".rs": "copy", ".java": "copy" },
  bundle: true,
  format: "cjs",
  platform: "node",
  target: "node18",
  logLevel: "error",
};
