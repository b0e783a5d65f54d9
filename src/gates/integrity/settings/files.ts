// Which files hold settings. Every scan loads this, so it imports no parser.

export type SettingsFormatName =
  "json" | "yaml" | "toml" | "xml" | "ini" | "script" | "gradle" | "conftest" | "patterns";
export type ScriptTaskFormat = "jenkins" | "package" | "pipeline" | "recipes" | "shell" | "tox";

export interface SettingsFileKind {
  /** The tool that the file belongs to. Empty where its sections name their tools, as in pyproject.toml. */
  tool: string;
  format?: SettingsFormatName;
  tasks?: ScriptTaskFormat;
}

const FILES: readonly [name: RegExp, tool: string, format?: SettingsFormatName, tasks?: ScriptTaskFormat][] =
  [
    [/\/(package\.json|deno\.jsonc?)$/, "", "json", "package"],
    [/\/(vitest|vite)(\.[\w-]+)*\.(config|workspace)(\.\w+)?\.[cm]?[jt]s$/, "vitest"],
    [/\/jest(\.[\w-]+)*\.config(\.\w+)?\.([cm]?[jt]s|json)$/, "jest"],
    [/\/playwright\.config\.[cm]?[jt]s$/, "playwright"],
    [/\/\.mocharc(\.\w+)?$/, "mocha"],
    [/\/(\.(nyc|c8)rc(\.\w+)?|nyc\.config\.[cm]?js)$/, "nyc"],
    [/\/[jt]sconfig(\.[\w-]+)*\.json$/, "tsc"],
    [/\/(\.eslintrc(\.\w+)?|eslint\.config\.[cm]?[jt]s|\.oxlintrc\.json)$/, "eslint"],
    [/\/\.eslintignore$/, "eslint", "patterns"],
    [/\/biome\.jsonc?$/, "biome"],
    [/\/(pyproject|tox|\.?pytest)\.toml$/, "", "toml", "tox"],
    [/\/tox\.ini$/, "", "ini", "tox"],
    [/\/(\.?pytest\.ini|setup\.cfg|\.?mypy\.ini|\.flake8)$/, "", "ini"],
    [/\/\.coveragerc$/, "coverage", "ini"],
    [/\/\.?pylintrc$/, "pylint", "ini"],
    [/\/\.?ruff\.toml$/, "ruff"],
    [/\/pyrightconfig\.json$/, "pyright"],
    [/\/conftest\.py$/, "pytest", "conftest"],
    [/\/\.golangci\.(ya?ml|toml|json)$/, "golangci"],
    [/\/\.testcoverage\.ya?ml$/, "coverage"],
    [/\/(Cargo|\.cargo\/config)\.toml$/, "cargo"],
    [/\/nextest\.toml$/, "nextest"],
    [/\/\.?tarpaulin\.toml$/, "coverage"],
    [/\/pom\.xml$/, "maven"],
    [/\/build\.gradle(\.kts)?$/, "gradle", "gradle"],
    [/\/\.?codecov\.ya?ml$/, "codecov"],
    [/\/\.(github|gitea|forgejo)\/(workflows|actions\/.+)\/[^/]+\.ya?ml$/, "ci", "yaml", "pipeline"],
    [/\/\.(circleci|buildkite|gitlab|woodpecker)\/.+\.ya?ml$/, "ci", "yaml", "pipeline"],
    [
      /\/(\.(gitlab-ci|travis|drone|woodpecker|cirrus)|(azure|bitbucket)-pipelines)\.ya?ml$/,
      "ci",
      "yaml",
      "pipeline",
    ],
    [/\/(\.pre-commit-config|\.?lefthook|Taskfile)\.ya?ml$/, "ci", "yaml", "pipeline"],
    [/\/(Jenkinsfile(\.[\w-]+)?|[^/]+\.[Jj]enkinsfile)$/, "ci", undefined, "jenkins"],
    [/\/((GNU)?[Mm]akefile|\.?[Jj]ustfile|[^/]+\.mk)$/, "", undefined, "recipes"],
    [
      /(\.(ba)?sh|\/\.(husky|githooks)\/[\w-]+|\/(\.?ci|scripts?|bin)\/(test|lint|check|ci|run)[\w-]*)$/,
      "",
      undefined,
      "shell",
    ],
  ];

const BY_EXTENSION: readonly [RegExp, SettingsFormatName][] = [
  [/\.[cm]?[jt]s$/, "script"],
  [/\.ya?ml$/, "yaml"],
  [/\.toml$/, "toml"],
  [/\.xml$/, "xml"],
];

export function settingsFileAt(path: string): SettingsFileKind | undefined {
  const row = FILES.find(([name]) => name.test(`/${path}`));
  if (!row) return undefined;
  const [, tool, format, tasks] = row;
  if (format || tasks) return { tool, format, tasks };
  return { tool, format: BY_EXTENSION.find(([extension]) => extension.test(path))?.[1] ?? "json" };
}
