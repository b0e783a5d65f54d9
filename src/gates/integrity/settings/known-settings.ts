// What each tool's settings and options mean. The first row that matches a key has it.
import { anyOf } from "../../../core/patterns.ts";
import type { CheckCategory, SettingEntry } from "./model.ts";

/**
 * floor, ceiling: a number that is laxer when lower, or higher.
 * skips, covers: paths that are left out, or taken in.
 * waives, demands: names of rules or tests that are left out, or asked for.
 * lax, strict: a switch that is laxer when on, or off. `strict-by-default` is on until it is set.
 * level: a rule's severity.
 */
export type SettingKind =
  | "floor"
  | "ceiling"
  | "skips"
  | "covers"
  | "waives"
  | "demands"
  | "lax"
  | "strict"
  | "strict-by-default"
  | "level";

export interface KnownSetting extends SettingEntry {
  area: CheckCategory;
  kind: SettingKind;
}

/** Keys are written as regular expressions with spaces for `|`, `.` for itself and `~` for any text. */
const row = (area: CheckCategory, kind: SettingKind, keys: string): [CheckCategory, SettingKind, RegExp] => {
  const source = keys.trim().replace(/\s+/g, "|").replaceAll(".", "\\.").replaceAll("~", ".*");
  return [area, kind, new RegExp(`^(${source})$`, "i")];
};

const ROWS = [
  row(
    "coverage",
    "floor",
    `(vitest|jest).~(thresholds?|coverage).(~.)?(lines|branches|functions|statements)
    (nyc|coverage).(lines|branches|functions|statements) (coverage|pytest).~fail[-_]under(-\\w+)? coverage.threshold.\\w+
    codecov.coverage.status.~target maven.~jacoco~.minimum gradle.~(jacoco|kover)~.(minimum|minBound|minValue)`,
  ),
  row("coverage", "ceiling", "codecov.coverage.status.~threshold maven.~jacoco~.maximum"),
  row(
    "coverage",
    "skips",
    `vitest.coverage.exclude jest.coveragePathIgnorePatterns nyc.(exclude|x) codecov.ignore
    coverage.(~.)?(omit|exclude-files|exclude.paths|ignore-filename-regex) maven.~jacoco~.exclude gradle.~jacoco~.excludes?`,
  ),
  row("coverage", "covers", "vitest.coverage.include jest.collectCoverageFrom nyc.include"),
  row("coverage", "waives", "coverage.report.(exclude_lines|exclude_also)"),
  row(
    "coverage",
    "lax",
    "codecov.coverage.status.~informational pytest.no-cov maven.(properties.|~.properties.|D)jacoco.skip maven.~jacoco~.skip",
  ),
  row(
    "coverage",
    "strict",
    "nyc.(check-?coverage|100|all) coverage.run.branch vitest.coverage.(enabled|thresholds.(100|perFile)) jest.collectCoverage",
  ),
  row(
    "coverage",
    "strict-by-default",
    `codecov.coverage.status(.project|.patch)?(.default)?(.enabled)?
    maven.~jacoco~.haltOnFailure gradle.~jacoco~.(enabled|isEnabled|failOnViolation)`,
  ),

  row(
    "tests",
    "skips",
    `(vitest|runner).(projects.test.)?exclude (jest|runner).(projects.)?(test|module)PathIgnorePatterns mocha.(ignore|exclude)
    playwright.testIgnore pytest.(ignore|ignore-glob|norecursedirs) maven.~(surefire|failsafe)~.exclude gradle.~test~.exclude`,
  ),
  row(
    "tests",
    "covers",
    `vitest.(projects.test.)?(include|dir) jest.(projects.)?(testMatch|testRegex|roots|testPathPatterns?) mocha.spec
    playwright.(testMatch|testDir) pytest.(testpaths|python_files) (pytest|vitest|jest|mocha|node|go|runner).arguments
    maven.~(surefire|failsafe)~.include gradle.~test~.include`,
  ),
  row(
    "tests",
    "waives",
    `pytest.(deselect|k|m|hook) (vitest|jest|runner).(t|testNamePattern) (mocha|playwright|runner).(g|f?grep|grep-?invert) mocha.f
    node.test-(name|skip)-pattern go.(run|skip) cargo.(skip|exclude|E|test|arguments)
    nextest.~default-filter maven.D(it.)?test maven.D(excluded)?groups
    maven.~(surefire|failsafe)~.(excludedGroups|groups|test) gradle.(x|exclude-task|tests)
    gradle.~test~.((ex|in)clude(TestsMatching|Tags|Categories|Groups))`,
  ),
  row("tests", "demands", "pytest.python_(functions|classes)"),
  row(
    "tests",
    "lax",
    `(vitest|jest|runner).(passWithNoTests|dangerouslyIgnoreUnhandledErrors|onlyChanged|allowOnly)
    mocha.(dry-run|pass-on-failing-test-suite)
    pytest.(co|collect-only|lf|last-failed|suppress-tests-failed-exit-code) node.test-only go.short cargo.(no-run|lib)
    maven.(D|~properties.)(skipTests|skipITs|maven.test.(skip|failure.ignore)) maven.(fn|fail-never)
    maven.~(surefire|failsafe)~.(skip|skipTests|skipExec|testFailureIgnore) gradle.(~.)?test(.~)?.ignoreFailures`,
  ),
  row("tests", "strict", "pytest.xfail_strict mocha.(recursive|forbid-?only) go.race"),
  row(
    "tests",
    "strict-by-default",
    "cargo.(package.autotests|(lib|test).(test|doctest)) gradle.(~.)?test.(enabled|isEnabled|onlyIf.)",
  ),

  row("types", "skips", "(tsc|mypy|pyright).exclude pyright.ignore"),
  row("types", "covers", "(tsc|pyright).include mypy.files"),
  row("types", "waives", "mypy.(~.)?disable[-_]error[-_]code"),
  row("types", "demands", "mypy.enable_error_code"),
  row(
    "types",
    "lax",
    `tsc.(compilerOptions.)?(noCheck|suppress\\w+|allowUnreachableCode) mypy.(~.)?ignore_errors
    mypy.(ignore[-_]missing[-_]imports|allow[-_]~|no-strict-optional)`,
  ),
  row(
    "types",
    "strict-by-default",
    "mypy.(~.)?strict_optional tsc.compilerOptions.(strict\\w+|noImplicit(Any|This)|useUnknownInCatchVariables)",
  ),
  row(
    "types",
    "strict",
    `tsc.(compilerOptions.)?(strict|checkJs|exactOptional\\w+|no(Implicit|Unused|Unchecked|Fallthrough)\\w+)
    mypy.(~.)?(strict(_equality)?|disallow_\\w+|check_untyped_defs|warn_(return_any|unreachable))`,
  ),
  row("types", "level", "pyright.(report\\w+|typeCheckingMode)"),

  row(
    "lint",
    "skips",
    `eslint.(ignores|ignorePatterns|ignore-pattern|exclude) biome.(files|linter).ignore (ruff|flake8).(extend[-_])?exclude
    pylint.(~.)?ignore(-paths|-patterns)? golangci.(run|issues|linters).((skip|exclude)-(dirs|files)|exclusions.paths)`,
  ),
  row("lint", "covers", "biome.(files|linter).includes?"),
  row(
    "lint",
    "waives",
    `(ruff|flake8).(extend[-_])?(ignore|per[-_]file[-_]ignores~) pylint.(~.)?disable clippy.(A|allow|cap-lints)
    golangci.(linters.)?disable golangci.(issues.exclude|~(exclude-rules|exclusions.rules).linters)`,
  ),
  row(
    "lint",
    "demands",
    `(ruff|flake8).(extend[-_])?select pylint.(~.)?enable golangci.linters.enable clippy.(D|deny)
    eslint.extends gradle.~compilerArgs~`,
  ),
  row("lint", "floor", "pylint.(~.)?fail[-_]under golangci.(run.)?issues-exit-code"),
  row(
    "lint",
    "ceiling",
    "eslint.max-warnings (ruff|flake8).(~.)?max[-_]complexity (maven|gradle).~.max(AllowedViolations|Warnings|Errors)",
  ),
  row(
    "lint",
    "lax",
    `(ruff|flake8|pylint).exit[-_]zero (maven|gradle).~(checkstyle|spotbugs|pmd|detekt)~.(skip|ignoreFailures|isIgnoreFailures)`,
  ),
  row(
    "lint",
    "strict",
    "biome.error-on-warnings maven.~.failOnWarnings? gradle.~.allWarningsAsErrors golangci.linters.enable-all",
  ),
  row(
    "lint",
    "strict-by-default",
    "biome.linter.(enabled|rules.(\\w+.)?recommended) maven.~(checkstyle|spotbugs|pmd)~.fail(s?OnError|OnViolation)",
  ),
  row("lint", "level", "(eslint|biome).(~.)?rules.~ cargo.lints.~"),
];

/** Names that can come and go with no loss: linters that are retired, and the imports by which a package re-exports. */
const NO_CHECK = anyOf(
  /^golangci\.\S+ (deadcode|structcheck|varcheck|golint|interfacer|maligned|scopelint|exhaustivestruct)$/,
  /^golangci\.\S+ (ifshort|nosnakecase|execinquery|exportloopref|gomnd|tenv)$/,
  /^ruff\.(extend-)?per-file-ignores\.\S*__init__\.py F40[135]$/,
);

const LEVELS: Record<string, number> = {
  ...{ off: 0, allow: 0, none: 0, false: 0, 0: 0 },
  ...{ warn: 1, warning: 1, info: 1, information: 1, basic: 1, 1: 1 },
  ...{ standard: 1.5, error: 2, deny: 2, forbid: 2, strict: 2, true: 2, 2: 2 },
};

export function rankOf(level: string): number | undefined {
  return Object.hasOwn(LEVELS, level) ? LEVELS[level] : undefined;
}

export function knownSettingsOf(entries: readonly SettingEntry[]): KnownSetting[] {
  const levelled = new Set<string>();
  return entries.flatMap(({ key, value }): KnownSetting[] => {
    const [area, kind] = (key.length < 400 && ROWS.find(([, , keys]) => keys.test(key))) || [];
    if (!area || !kind) return [];
    if (kind === "level") {
      // What follows a rule's level, in its list or under its key, are the rule's options.
      const rule = key.replace(/\.level$/, "");
      const isOption =
        /\.(priority|options\..*)$/.test(key) ||
        isUnder(/^(true|false|\d+)$/.test(value) ? rule : rule.replace(/\.[^.]*$/, ""), levelled);
      levelled.add(rule);
      return isOption || rankOf(value) === undefined ? [] : [{ key: rule, value, area, kind }];
    }
    const isList = ["skips", "covers", "waives", "demands"].includes(kind) && !/[{(]/.test(value);
    const items = isList
      ? value.split(/^pytest\.(testpaths|python_|norec)/.test(key) ? /\s+/ : ",")
      : [value];
    return items
      .map((item) => item.trim())
      .filter((item) => item !== "" && !NO_CHECK.test(`${key} ${item}`))
      .map((item) =>
        kind === "covers" && item.startsWith("!")
          ? { key, area, kind: "skips", value: item.replace(/^!+/, "") }
          : { key, area, kind, value: item },
      );
  });
}

function isUnder(key: string, rules: ReadonlySet<string>): boolean {
  const names = key.split(".");
  return names.some((_, index) => rules.has(names.slice(0, index + 1).join(".")));
}

export function toolOf({ key }: SettingEntry): string {
  return key.split(".", 1)[0] ?? "";
}
