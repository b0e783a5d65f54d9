/** The folders of src/. Each may import only from the rows above its own. docs/architecture.md gives the reasons. */
const ROWS = [
  ["core"],
  ["platform"],
  ["config", "projects"],
  ["languages"],
  ["workspace"],
  ["linters", "testing", "models", "state", "reports"],
  ["gates"],
  ["pipeline"],
  ["hooks"],
  ["operations"],
  ["features"],
  ["mcp"],
  ["cli"],
];

const rule = (name, from, to) => ({ name, severity: "error", from, to });

/** Code under `folder` imports nothing of ours but itself and `allowed`. */
const importsOnly = (folder, allowed, name = `${folder}-imports-from-rows-above`) =>
  rule(
    name,
    { path: `^src/${folder}/` },
    { path: "^src/", pathNot: `^src/(${[folder, ...allowed].join("|")})/` },
  );

const NODE_IO = { dependencyTypes: ["core"], pathNot: "^(node:)?(crypto|path)" };

module.exports = {
  forbidden: [
    ...ROWS.flatMap((row, index) => row.map((folder) => importsOnly(folder, ROWS.slice(0, index).flat()))),
    importsOnly("reports", ["core"], "reports-import-only-core"),
    importsOnly("testing/harness", ["core"], "harness-imports-only-core"),
    importsOnly("gates/review/rules", ["core", "models"], "review-rules-are-pure"),
    rule("core-and-review-rules-have-no-io", { path: "^src/(core|gates/review/rules)/" }, NODE_IO),
    rule(
      "gates-are-independent",
      { path: "^src/gates/([^/]+)/" },
      { path: "^src/gates/", pathNot: ["^src/gates/$1/", "^src/gates/[^/]+\\.ts$"] },
    ),
    rule(
      "gates-are-entered-by-their-index",
      { path: "^src/", pathNot: "^src/gates/[^/]+/" },
      { path: "^src/gates/[^/]+/", pathNot: "^src/gates/[^/]+/index\\.ts$" },
    ),
    rule(
      "gates-know-no-particular-runner-or-linter",
      { path: "^src/gates/" },
      { path: "^src/(testing/runners/|linters/[^/]+/)", pathNot: "^src/testing/runners/runner\\.ts$" },
    ),
    rule("only-testing-runs-suites", { pathNot: "^src/testing/" }, { path: "^src/testing/suites/run\\.ts$" }),
    // The harness runs inside a process that the platform started, and that it ends with all its children.
    rule(
      "only-platform-starts-processes",
      { pathNot: "^src/(platform|testing/harness)/" },
      { path: "^(node:)?child_process$" },
    ),
    // Once bundled, import() of a CommonJS package has no named exports. Import a module of ours that imports it.
    rule(
      "only-esm-packages-load-lazily",
      { path: "^src/" },
      {
        dynamic: true,
        path: "node_modules/",
        pathNot: "/(diff|fast-check|fast-xml-parser|smol-toml|picomatch)/",
      },
    ),
    rule("no-cycles", {}, { circular: true }),
  ],
  options: { doNotFollow: { path: "node_modules" }, tsPreCompilationDeps: true },
};
