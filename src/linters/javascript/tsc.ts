import { posix as path } from "node:path";
import { foldersAbove, isWithin } from "../../platform/folders.ts";
import type { Tree } from "../../platform/git/tree.ts";
import { type NpmPackage, readPackages } from "../../projects/npm-packages.ts";
import { hasReferences, readTypeScriptProjects, type TypeScriptProject } from "../../projects/tsconfig.ts";
import type { LintDiagnostic, Linter, LintJob } from "../linter.ts";
import { unexpected } from "../output.ts";
import { findImporters } from "./importers.ts";

/** `src/a.ts(3,7): error TS2322: message`, where the place is optional and the message may go on, indented. */
const DIAGNOSTIC = /^(?:(.+?)\((\d+),(\d+)\): )?(error|warning) (TS\d+): (.*(?:\n[ \t].*)*)/gm;

const codes = (...numbers: number[]): Set<string> => new Set(numbers.map((number) => `TS${number}`));
const PARSE_ERRORS = codes(1002, 1003, 1005, 1109, 1110, 1127, 1128, 1131, 1136, 1160, 1161, 1434, 17008);
const NOT_INSTALLED = codes(2307, 2580, 2582, 2591, 2593, 2875, 7016, 7026);
/** What only `strict`, `noUnused...` and their like report. */
const STRICTNESS = codes(
  ...[2531, 2532, 2533, 2564, 2683, 2722, 4111, 4114, 6133, 6192, 6196],
  ...[7005, 7006, 7008, 7019, 7029, 7030, 7031, 7034, 7053, 18046, 18047, 18048, 18049],
);
const NO_INPUTS = "TS18003";

export const tsc: Linter = {
  name: "tsc",
  covers: ["*.{ts,tsx,mts,cts,js,jsx,mjs,cjs,json}"],
  usedWhen: [{ file: "tsconfig.json" }],
  settings: [{ file: "tsconfig.*.json" }],
  calledAs: /tsc|tsgo/,
  servesEditors,
  scope: "project",
  plan: planAffectedProjects,
  program: "tsc",
  readsBuiltTypes: true,
  install: "npm install --save-dev typescript",
  versionArgs: ["--version"],
  command: ({ program, config = "", configText, scratch }) => {
    const project = `./${path.basename(config)}`;
    if (hasReferences(configText)) return [process.execPath, "-e", CHECK_WITH_REFERENCES, program, project];
    // An incremental project writes its build information even under --noEmit.
    const buildInfo = ["--incremental", "--tsBuildInfoFile", path.join(scratch, "tsbuildinfo")];
    return [program, "--project", project, "--noEmit", "--pretty", "false", ...buildInfo];
  },
  ranWith: [0, 1, 2],
  read: ({ stdout }) => {
    const diagnostics = [...stdout.matchAll(DIAGNOSTIC)].map(diagnosticOf);
    // `listFiles` and `extendedDiagnostics` are the settings that make a clean run print something.
    if (diagnostics.length === 0 && stdout.trim() && !/\.d\.ts$|^Total time:/m.test(stdout)) {
      throw unexpected(stdout);
    }
    const checkedTypes = diagnostics.some(({ kind }) => kind !== "halt");
    return diagnostics.map((said) =>
      checkedTypes && said.kind === "halt" ? { ...said, kind: undefined } : said,
    );
  },
  isStandard: (rule) => STRICTNESS.has(rule),
};

/** A package in JavaScript that does not ask for TypeScript has it, if at all, only through another dependency. */
async function servesEditors({ folder, config }: LintJob, tree: Tree): Promise<boolean> {
  const packages = (await readPackages(tree)).filter(({ dir }) => isWithin(dir, folder));
  if (packages.length === 0 || packages.some(({ dependencies }) => dependencies.includes("typescript")))
    return false;
  return (await readTypeScriptProjects(tree)).find((project) => project.config === config)?.allowsJs ?? true;
}

function diagnosticOf([
  ,
  file,
  line,
  column,
  level,
  rule = "",
  message = "",
]: RegExpMatchArray): LintDiagnostic {
  const said: LintDiagnostic = {
    file,
    line: Number(line ?? 0),
    column: column ? Number(column) : undefined,
    level: level === "error" ? "error" : "warning",
    rule,
    message,
  };
  if (rule === NO_INPUTS) return { ...said, kind: "ignored", message: "it includes no files" };
  if (rule === "TS2307" && /\.(vue|svelte|astro)'/.test(message)) {
    return { ...said, kind: "ignored", message: "it cannot follow the file's imports of components" };
  }
  if (!file || file.endsWith(".json") || PARSE_ERRORS.has(rule)) return { ...said, kind: "halt" };
  return NOT_INSTALLED.has(rule) ? { ...said, kind: "unresolved" } : said;
}

const TYPESCRIPT = /\.[cm]?tsx?$/;
const JAVASCRIPT = /\.[cm]?jsx?$/;
const MANIFEST = /(^|\/)(package|tsconfig[^/]*)\.json$/;

/** A job for each TypeScript project that holds a touched file, or that depends on one that does. */
async function planAffectedProjects(touched: readonly string[], tree: Tree): Promise<LintJob[]> {
  const projects = await readTypeScriptProjects(tree);
  if (projects.length === 0) return [];
  const files = [...touched, ...(await findImporters(touched, tree))];
  const isDependent = await findDependentPackages(files, tree);
  const affected = new Set(
    projects.filter(
      (project) =>
        project.configs.some((config) => touched.includes(config)) ||
        files.some((file) => reads(project, file, projects)) ||
        isDependent(project.config),
    ),
  );
  for (const { config } of affected) {
    for (const project of projects) if (project.references.includes(config)) affected.add(project);
  }
  // A solution only lists other projects, and has no files of its own to check.
  return [...affected]
    .filter(({ inputs }) => inputs?.length !== 0)
    .filter((project) => !isSharedSettings(project, projects) || ownsSource(project, files, projects))
    .map(({ folder, config }) => ({ folder, config, files: [] }));
}

function reads(project: TypeScriptProject, file: string, projects: readonly TypeScriptProject[]): boolean {
  if (file === path.join(project.folder, "package.json")) return true;
  if (!isSourceOf(project, file)) return false;
  if (isSharedSettings(project, projects)) return isNearest(project, file, projects);
  return [...(project.inputs ?? [project.folder]), ...project.aliased].some(
    (place) => isWithin(place, file) || file.startsWith(`${place}.`),
  );
}

function isSourceOf({ allowsJs }: TypeScriptProject, file: string): boolean {
  return TYPESCRIPT.test(file) || (allowsJs && JAVASCRIPT.test(file));
}

function ownsSource(
  project: TypeScriptProject,
  files: readonly string[],
  projects: readonly TypeScriptProject[],
): boolean {
  return files.some((file) => isSourceOf(project, file) && isNearest(project, file, projects));
}

function isNearest(
  project: TypeScriptProject,
  file: string,
  projects: readonly TypeScriptProject[],
): boolean {
  const nearest = foldersAbove(file).find((folder) => projects.some((other) => other.folder === folder));
  return nearest === project.folder;
}

/** A monorepo's top tsconfig that lists no files is there to be extended. Run, it would misjudge every package. */
function isSharedSettings(project: TypeScriptProject, projects: readonly TypeScriptProject[]): boolean {
  return !project.inputs && projects.some(({ configs }) => configs.indexOf(project.config) > 0);
}

/** Returns a test for whether a file's package depends, at any remove, on a package that holds one of `files`. */
async function findDependentPackages(
  files: readonly string[],
  tree: Tree,
): Promise<(file: string) => boolean> {
  const packages = new Map((await readPackages(tree)).map((one) => [one.dir, one]));
  const packageOf = (file: string): NpmPackage | undefined =>
    foldersAbove(file)
      .map((folder) => packages.get(folder))
      .find(Boolean);
  const reached = new Set(
    files.filter((file) => TYPESCRIPT.test(file) || MANIFEST.test(file)).map(packageOf),
  );
  const dependents = new Set<NpmPackage | undefined>();
  for (const changed of reached) {
    for (const candidate of packages.values()) {
      if (!candidate.dependencies.some((name) => name === changed?.name)) continue;
      reached.add(candidate);
      dependents.add(candidate);
    }
  }
  return (file) => dependents.has(packageOf(file));
}

/**
 * A script for `node -e`, given the path of `tsc` and of a tsconfig. It prints what `tsc --project` would.
 *
 * `tsc` reads a referenced project through its built declarations, which a fresh copy lacks or has stale, and
 * `tsc --build` writes them. This has the project's own TypeScript read the referenced sources, as editors do.
 */
const CHECK_WITH_REFERENCES = `
const path = require("node:path");
const [tsc, project] = process.argv.slice(1);
const paths = [process.cwd(), path.dirname(require("node:fs").realpathSync(tsc))];
const ts = require(require.resolve("typescript", { paths }));
const finish = (diagnostics) => {
  const format = { getCurrentDirectory: process.cwd, getCanonicalFileName: String, getNewLine: () => "\\n" };
  process.stdout.write(ts.formatDiagnostics(diagnostics, format));
  process.exitCode = diagnostics.length > 0 ? 1 : 0;
};
const reader = { ...ts.sys, onUnRecoverableConfigFileDiagnostic: (fatal) => finish([fatal]) };
const parsed = ts.getParsedCommandLineOfConfigFile(path.resolve(project), { noEmit: true }, reader);
if (parsed) {
  const program = ts.createProgram({
    rootNames: parsed.fileNames,
    options: parsed.options,
    projectReferences: parsed.projectReferences,
    configFileParsingDiagnostics: ts.getConfigFileParsingDiagnostics(parsed),
    host: { ...ts.createCompilerHost(parsed.options), useSourceOfProjectReferenceRedirect: () => true },
  });
  finish(ts.getPreEmitDiagnostics(program));
}
`;
