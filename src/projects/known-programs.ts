// The programs that projects call to test, check or build their code. Every linter and test runner has a row.

export interface KnownProgram {
  /** Matches a command from the program's name to the end of its subcommand, with the words joined by spaces. */
  pattern: RegExp;
  purpose: "tests" | "coverage" | "lint" | "types" | "build";
  /**
   * The name that its options are filed under. Programs that share one can stand in for each other.
   * The integrity gate follows only the calls of programs that have one.
   */
  tool?: string;
  /** It only reads the source code: it neither runs it, nor builds it, nor looks at anything that it produces. */
  isStatic?: boolean;
}

/** The first row that matches a command counts. */
const KNOWN_PROGRAMS: readonly KnownProgram[] = [
  { pattern: /^(pytest|py\.test)/, purpose: "tests", tool: "pytest" },
  { pattern: /^vitest( run)?/, purpose: "tests", tool: "vitest" },
  { pattern: /^(jest|react-scripts test)/, purpose: "tests", tool: "jest" },
  { pattern: /^_?mocha/, purpose: "tests", tool: "mocha" },
  { pattern: /^playwright test/, purpose: "tests", tool: "playwright" },
  { pattern: /^(node|tsx)(?=( \S+)* --test( |$))/, purpose: "tests", tool: "node" },
  { pattern: /^(unittest|ava|tape?|(bun|deno) test|tox|nox)/, purpose: "tests", tool: "runner" },
  { pattern: /^(bats|borp|rspec|phpunit|ctest)/, purpose: "tests", tool: "runner" },
  { pattern: /^(go test|gotestsum)/, purpose: "tests", tool: "go" },
  { pattern: /^cargo( \+\S+)?( hack)? (test|nextest run)/, purpose: "tests", tool: "cargo" },
  { pattern: /^mvnw?(?=( \S+)* (test|verify|install|package)( |$))/, purpose: "tests", tool: "maven" },
  { pattern: /^gradlew?(?=( \S+)* \S*(test|check|build)( |$))/, purpose: "tests", tool: "gradle" },
  { pattern: /^(swift test|ruby(?= .*minitest\/autorun))/, purpose: "tests" },

  { pattern: /^(coverage report|(nyc|c8) (check-coverage|report))/, purpose: "coverage", tool: "coverage" },
  { pattern: /^(cargo (tarpaulin|llvm-cov)|diff-cover)/, purpose: "coverage", tool: "coverage" },

  { pattern: /^(eslint|oxlint)/, purpose: "lint", tool: "eslint", isStatic: true },
  { pattern: /^biome (check|lint|ci)/, purpose: "lint", tool: "biome", isStatic: true },
  { pattern: /^ruff(-check| check)?(?! format)/, purpose: "lint", tool: "ruff", isStatic: true },
  { pattern: /^flake8/, purpose: "lint", tool: "flake8", isStatic: true },
  { pattern: /^pylint/, purpose: "lint", tool: "pylint", isStatic: true },
  { pattern: /^golangci-lint(-action\S*| run)?/, purpose: "lint", tool: "golangci", isStatic: true },
  { pattern: /^(cargo( \+\S+)? )?clippy/, purpose: "lint", tool: "clippy", isStatic: true },
  {
    pattern: /^(go vet|staticcheck|shellcheck|rubocop|deno lint)/,
    purpose: "lint",
    tool: "linter",
    isStatic: true,
  },
  {
    pattern: /^(standard|semistandard|snazzy|xo|jshint|tslint|eclint|evalmd)/,
    purpose: "lint",
    isStatic: true,
  },
  { pattern: /^(audit|aud|knip|publint|attw)/, purpose: "lint", isStatic: true },
  { pattern: /^(cppcheck|clang-tidy|checkpatch\.pl|semgrep)/, purpose: "lint", isStatic: true },
  { pattern: /^(phpcs|phpstan|swiftlint|ktlint|detekt)/, purpose: "lint", isStatic: true },
  // Formatters, and the linters' commands that format.
  { pattern: /^(prettier|black|isort|biome|ruff)/, purpose: "lint", isStatic: true },
  // These may run the tests too.
  { pattern: /^(pre-commit run|lint-staged)/, purpose: "lint", tool: "linter" },
  { pattern: /^proofmark(?! (init|doctor))/, purpose: "lint", tool: "proofmark" },
  // These check documents, which the code may have written.
  { pattern: /^(yamllint|taplo|xmllint|markdownlint(-cli2)?|tidy|htmlhint|stylelint)/, purpose: "lint" },
  { pattern: /^(sqlfluff|graphql-schema-linter|buf lint|hadolint|ansible-lint)/, purpose: "lint" },
  { pattern: /^((terraform|tofu) validate|tflint|kubeconform|kube-linter)/, purpose: "lint" },

  { pattern: /^(vue-)?tsc(?=( \S*)* --noEmit( |$))/, purpose: "types", tool: "tsc", isStatic: true },
  { pattern: /^(vue-)?tsc/, purpose: "types", tool: "tsc" },
  { pattern: /^mypy/, purpose: "types", tool: "mypy", isStatic: true },
  { pattern: /^(based)?pyright/, purpose: "types", tool: "pyright", isStatic: true },
  { pattern: /^(tsd|tstyche|cargo( \+\S+)? check)/, purpose: "types", isStatic: true },

  { pattern: /^(gcc|g\+\+|make|mvnw?|gradlew?|javac|kotlinc|protoc)/, purpose: "build" },
];

/** The program that a command starts with, and how many of its words name it. The words have no folders. */
export function knownProgramIn(
  words: readonly string[],
): (KnownProgram & { nameLength: number }) | undefined {
  const line = words.join(" ");
  for (const program of KNOWN_PROGRAMS) {
    const name = program.pattern.exec(line)?.[0];
    if (name && !/\S/.test(line.charAt(name.length)))
      return { ...program, nameLength: name.split(" ").length };
  }
  return undefined;
}
