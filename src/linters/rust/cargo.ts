import { posix as path } from "node:path";
import { distinctBy } from "../../core/lists.ts";
import { isWithin } from "../../platform/folders.ts";
import type { Tree } from "../../platform/git/tree.ts";
import { cargoPackageIn, findCargoManifest } from "../../projects/build-tools.ts";
import { mention, table } from "../../projects/sections.ts";
import { cargoTargetOf } from "../../workspace/builds/build-cache.ts";
import { planCargoBuilds } from "../extra-builds.ts";
import type { LintDiagnostic, Linter, LinterOutput, LintJob } from "../linter.ts";
import { DOES_NOT_COMPILE, failedDownload, jsonObject, skippedFile, unexpected } from "../output.ts";

interface CargoEvent {
  reason?: string;
  target?: { kind: string[]; src_path: string };
  message?: Message;
}

interface Message {
  level: string;
  message: string;
  code: { code: string } | null;
  spans: Span[];
  children: Message[];
}

interface Span {
  file_name: string;
  line_start: number;
  column_start: number;
  is_primary: boolean;
  label: string | null;
  expansion: { span: Span } | null;
}

const CLIPPY = "clippy::";
const LEVEL_FLAG = /^(-[AWD]|--(allow|warn|deny))$/;
const EVENT_LINE = /^\{"reason".*/gm;

const DOWNLOAD_FAILURE = /(?<=^error: )failed to (download|get `).*/m;
const NEEDS_NIGHTLY = "E0554";

export const cargoCheck: Linter = {
  name: "cargo-check",
  covers: ["*.rs"],
  usedWhen: [{ file: "Cargo.toml", isOfOneProject: true }],
  settings: [
    { file: "Cargo.lock", isOfOneProject: true },
    { file: "rust-toolchain{,.toml}" },
    { file: ".cargo/config.toml" },
  ],
  scope: "project",
  findProject: findCargoManifest,
  findExcluded: findUntouchedFuzzers,
  planExtraBuilds: planCargoBuilds,
  program: "cargo",
  install: "rustup default stable",
  versionArgs: ["--version"],
  command: (run) => [run.program, "check", ...cargoArgs(run)],
  env: (run) => ({ CARGO_TARGET_DIR: cargoTargetOf(run, run.folder) }),
  ranWith: [0, 101],
  read: readCargo,
};

const packageLints = table("lints.clippy");
const workspaceLints = table("workspace.lints.clippy");
const asCommand = mention(/\bcargo( \+\S+)? clippy\b|\bid: *clippy\b/);

export const clippy: Linter = {
  ...cargoCheck,
  name: "clippy",
  usedWhen: [
    { file: "{,.}clippy.toml" },
    {
      file: "Cargo.toml",
      section: (text) => workspaceLints(text) ?? packageLints(text),
      isOfOneProject: true,
    },
    { file: "{Makefile,justfile,Justfile,.gitlab-ci.yml,.pre-commit-config.yaml}", section: asCommand },
    { file: ".github/workflows/*.{yml,yaml}", section: asCommand },
  ],
  scripted: {
    call: /cargo(?: \+\S+)? clippy/,
    values: ["-A", "-W", "-D", "--allow", "--warn", "--deny"],
    deniesWarnings: /(-D|--deny)[ =]?warnings\b/,
  },
  install: "rustup component add clippy",
  versionArgs: ["clippy", "--version"],
  missingWhen: /no such (sub)?command: `clippy`|'cargo-clippy' is not installed/,
  command: (run) => [run.program, "clippy", ...cargoArgs(run), "--", ...clippyLevels(run)],
  read: (output, job) => readCargo(output).flatMap((said) => clippysOwn(said, job)),
  subsumes: { name: cargoCheck.name, stdoutOf: withoutClippy },
};

/** Clippy's errors keep other crates from being checked, and the levels that it is given may be the compiler's own. */
function withoutClippy({ stdout }: LinterOutput, job: LintJob): string | undefined {
  if (clippyLevels(job).some((word) => !word.includes(CLIPPY) && !LEVEL_FLAG.test(word))) return undefined;
  const lines = stdout.match(EVENT_LINE) ?? [];
  const kept: string[] = [];
  for (const line of lines) {
    const { message: said } = jsonObject<CargoEvent>(line);
    const code = said?.code?.code ?? "";
    // The compiler words these, but only under Clippy does it know Clippy's lints.
    const isAboutClippy = code !== "" && said?.message.includes(`\`${CLIPPY}`);
    if (code === "unfulfilled_lint_expectations") return undefined;
    if (!code.startsWith(CLIPPY) && !isAboutClippy) kept.push(line);
    else if (said?.level !== "warning") return undefined;
  }
  return kept.join("\n");
}

/** A cargo-fuzz member compiles libFuzzer, which takes longer than checking most crates. */
async function findUntouchedFuzzers(root: string, touched: readonly string[], tree: Tree): Promise<string[]> {
  const manifests = await tree.readAll(
    [...(await tree.paths())].filter((file) => file !== root && path.basename(file) === "Cargo.toml"),
  );
  const names: string[] = [];
  for (const [manifest, text] of manifests) {
    if (!/^cargo-fuzz *= *true/m.test(text) || touched.some((file) => isWithin(path.dirname(manifest), file)))
      continue;
    const name = cargoPackageIn(text);
    if (name && (await findCargoManifest(manifest, tree)) === root) names.push(name);
  }
  return names;
}

function cargoArgs({ build, excluded = [] }: LintJob): string[] {
  const args = build?.args ?? ["--workspace", "--all-targets"];
  const isWorkspace = args.includes("--workspace") || args.includes("--all");
  const exclusions = isWorkspace ? excluded.map((name) => `--exclude=${name}`) : [];
  return [...args, ...exclusions, "--keep-going", "--message-format=json"];
}

/** Without `-D warnings`, under which one old warning would keep Cargo from checking the crates that depend on it. */
function clippyLevels({ options = [] }: LintJob): string[] {
  return options.filter((word, index) => word !== "warnings" && options[index + 1] !== "warnings");
}

/** Clippy repeats all that the compiler says. Its warnings count here only where Clippy's run would fail on them. */
function clippysOwn(said: LintDiagnostic, { deniesWarnings }: LintJob): LintDiagnostic[] {
  if (said.rule.startsWith(CLIPPY)) return [{ ...said, rule: said.rule.slice(CLIPPY.length) }];
  if (said.level === "error") return [DOES_NOT_COMPILE];
  return said.kind || deniesWarnings ? [said] : [];
}

/** Reads what Cargo prints under `--message-format=json`. */
function readCargo({ stdout, stderr }: LinterOutput): LintDiagnostic[] {
  const offline = failedDownload(stderr, DOWNLOAD_FAILURE, "cargo fetch");
  if (offline) return offline;
  const entries = (stdout.match(EVENT_LINE) ?? []).map(jsonObject<CargoEvent>);
  if (!entries.some(({ reason }) => reason === "build-finished")) throw unexpected(stdout);
  if (/^error: failed to run custom build command/m.test(stderr)) throw unexpected(stderr);
  const said = entries.flatMap(diagnosticsOf);
  // A library is compiled twice, with and without its tests.
  return distinctBy(said, JSON.stringify);
}

function diagnosticsOf({ message: said, target }: CargoEvent): LintDiagnostic[] {
  if (!said || !/^(error|warning)/.test(said.level)) return [];
  if (/^aborting due to|^\d+ warnings? emitted/.test(said.message)) return [];
  const rule = said.code?.code ?? "compile";
  if (rule === NEEDS_NIGHTLY && target?.kind.includes("bench")) {
    return [skippedFile(target.src_path, "it needs a nightly compiler")];
  }
  const primary = said.spans.find((span) => span.is_primary);
  const span = primary && callSiteOf(primary);
  const isError = said.level !== "warning";
  return [
    {
      file: span?.file_name,
      line: span?.line_start,
      column: span?.column_start,
      level: isError ? "error" : "warning",
      rule,
      message: [said.message, primary?.label].filter(Boolean).join("\n"),
      advice: said.children.find(({ level, message }) => level === "help" && !isBoilerplate(message))
        ?.message,
      // The crates that depend on this one are not compiled.
      kind: isError ? "halt" : undefined,
    },
  ];
}

/** An error inside a macro belongs where the macro is used. */
function callSiteOf(span: Span): Span {
  return span.expansion ? callSiteOf(span.expansion.span) : span;
}

function isBoilerplate(help: string): boolean {
  return /^(for further information|to override|try$)/.test(help);
}
