/** What each folder of src/ may import, besides itself. docs/architecture.md gives the reasons. */
const layers = {
  core: [],
  platform: ["core"],
  config: ["core", "platform"],
  languages: ["core", "platform"],
  models: ["core", "platform", "config"],
  tools: ["core", "platform", "config", "languages"],
  harness: ["core"],
  gates: ["core", "harness", "platform", "config", "languages", "models", "tools"],
  ledger: ["core", "platform"],
  receipts: ["core", "platform", "config"],
  pipeline: ["receipts", "core", "platform", "config", "languages", "gates", "ledger", "reports"],
  eval: ["core", "platform", "config", "models", "gates", "pipeline"],
  status: ["core", "platform", "models", "gates", "receipts", "pipeline", "hooks"],
  fix: ["core", "platform", "config", "languages", "models", "gates", "pipeline"],
  setup: ["core", "platform", "config", "models", "tools", "gates", "ledger", "hooks", "reports"],
  features: [
    "core",
    "platform",
    "config",
    "languages",
    "models",
    "gates",
    "pipeline",
    "receipts",
    "fix",
    "reports",
  ],
  reports: ["core"],
  github: ["core", "platform", "models", "reports"],
  hooks: ["core", "platform", "config", "gates", "receipts", "pipeline", "reports"],
  triage: ["core", "platform", "config", "ledger", "reports"],
};

const rule = (name, from, to) => ({ name, severity: "error", from, to });

module.exports = {
  forbidden: [
    ...Object.entries(layers).map(([layer, allowed]) =>
      rule(
        `${layer}-imports-inward`,
        { path: `^src/${layer}/` },
        { path: "^src/", pathNot: `^src/(${[layer, ...allowed].join("|")})/` },
      ),
    ),
    rule(
      "gates-are-independent",
      { path: "^src/gates/([^/]+)/" },
      { path: "^src/gates/", pathNot: ["^src/gates/$1/", "^src/gates/[^/]+\\.ts$"] },
    ),
    rule(
      "core-has-no-io",
      { path: "^src/core/" },
      { dependencyTypes: ["core"], pathNot: "^(node:)?(crypto|path)" },
    ),
    rule(
      "only-platform-starts-processes",
      { pathNot: "^src/platform/" },
      { path: "^(node:)?child_process$" },
    ),
    // Once bundled, import() of a CommonJS package has no named exports. Import a module of ours that imports it.
    rule(
      "only-esm-packages-load-lazily",
      { path: "^src/" },
      { dynamic: true, path: "node_modules/", pathNot: "/(diff|fast-xml-parser|smol-toml|picomatch)/" },
    ),
    rule("no-cycles", {}, { circular: true }),
  ],
  options: { doNotFollow: { path: "node_modules" }, tsPreCompilationDeps: true },
};
