import type { ChangedFile } from "../core/change.ts";
import type { Tree } from "../platform/git/tree.ts";
import type { Environment } from "../platform/process/environment.ts";
import type { Command } from "../platform/process/run.ts";

/** One problem or notice that a tool reported. */
export interface LintDiagnostic {
  /** As printed: absolute, a `file:` URL, or relative to where the tool ran. Absent if it names no file. */
  file?: string;
  /** From 1. Absent or zero means the whole file. */
  line?: number;
  column?: number;
  /** Errors block. Warnings block under `strict`. */
  level: "error" | "warning";
  /** The tool's own name for the check: "F401". */
  rule: string;
  /** Lines after the first are shown as detail. */
  message: string;
  /** Shown too, but not compared with what the tool says of the base. */
  detail?: string;
  /** What the tool advises. */
  advice?: string;
  /**
   * - `halt`: the tool gave up here (a parse error), so its silence on the rest means nothing.
   * - `unresolved`: a dependency was not found, which may be the fault of the installation.
   * - `ignored`: no complaint; the tool passed over the file, and `message` says why.
   * - `unready`: no complaint; the tool lacks a download or a set-up step. A gap, with `advice` as the remedy.
   */
  kind?: "halt" | "unresolved" | "ignored" | "unready";
}

/** A file that shows that a project uses a tool, or that changes what the tool reports. */
export interface LinterMarker {
  /** A glob for the file's name, or for the end of its path: "ruff.toml", "config/detekt.{yml,yaml}". */
  file: string;
  /** For a file that serves other tools too: the part that concerns this one, or undefined if none does. */
  section?(text: string): string | undefined;
  /** Run in the nearest folder upward that holds one of these, in order of preference, and not beside the marker. */
  runsBeside?: readonly string[];
  /** In the folders below it, the tool does not read the markers that are listed after it. */
  supersedesLater?: boolean;
  /** It is a project's own file, which the separate projects in the folders below do not read. */
  isOfOneProject?: boolean;
}

/** One run of a tool. */
export interface LintJob {
  /** Where it runs, from the repository's root. The root itself is ".". */
  folder: string;
  /** The marker that was found, from the repository's root. */
  config?: string;
  /** From `folder`, each starting with "./" so that none can be taken for an option. Empty for a project. */
  files: string[];
  /** Options that the project's own scripts pass to the tool. */
  options?: string[];
  /** The project's own scripts fail on the tool's warnings, so those count as errors. */
  deniesWarnings?: boolean;
  /** The packages of the project that the run leaves out. */
  excluded?: string[];
  /** Set for a further build, which compiles code that the usual one leaves out. */
  build?: BuildVariant;
}

export interface BuildVariant {
  /** Follows the tool's name: "with GOOS=windows". */
  title: string;
  args: string[];
  env?: Environment;
  /** It takes the whole project, and not only the packages of the job's files. */
  isWhole?: boolean;
}

/** A changed file that a tool is responsible for and cannot check. It makes a gap. */
export interface UncheckedFile {
  file: string;
  /** Follows "it": "is compiled only for another platform". */
  reason: string;
}

export interface ExtraBuilds {
  jobs: LintJob[];
  unchecked: UncheckedFile[];
}

/** What to take over from the calls of a tool in the project's scripts. */
export interface ScriptedOptions {
  /** Matches the program, with its subcommand. */
  call: RegExp;
  /** Options whose value is a path. */
  paths?: readonly string[];
  /** Other options that take a value. */
  values?: readonly string[];
  switches?: readonly string[];
  /** Matches the arguments, joined by spaces, of a call that fails on warnings. */
  deniesWarnings?: RegExp;
}

/** How a tool's configuration takes in other files, which are then its settings too. */
export interface SettingsIncludes {
  /** The packages and the paths that a file names. A path starts with a dot, and may lack its extension. */
  namedIn(text: string): string[];
  /** Whether an included file is more than settings, so that its old version must not be used to judge new code. */
  isCode?(file: string, text: string): boolean;
}

export interface LintInvocation extends LintJob {
  /** The absolute path of the linter's `program`. */
  program: string;
  /** The program's version, if it tells and the linter has `readsVersion`. */
  version?: string;
  /** Where the add-ons of a pinned release lie, if that is what runs and it has any. */
  addOnFolder?: string;
  /** The text of `config`; empty if there is none. */
  configText: string;
  /** The absolute path of the copy of the repository. */
  root: string;
  /** The absolute path of the repository itself, for reading build settings that git ignores. */
  original: string;
  /** An empty folder outside the copy, for whatever the tool insists on writing. */
  scratch: string;
  /** A folder outside the copy that is kept between runs, for build caches. */
  cache: string;
  /** A path in `scratch`. What the tool writes there is handed to `read`. */
  report: string;
}

export interface LinterOutput {
  code: number;
  stdout: string;
  stderr: string;
  /** Empty unless the tool wrote to the invocation's `report`. */
  report: string;
}

/** A compiler, type checker or linter. CONTRIBUTING.md says how to add one. */
export interface Linter {
  /** Also the prefix of its findings' rules: "ruff/F401". */
  name: string;
  /** Globs for the files that it checks. One with no slash matches a name in any folder. */
  covers: readonly string[];
  /** Narrows `covers` by content, such as to the YAML files that are Kubernetes manifests. */
  accepts?(file: string, text: string): boolean;
  /** It checks a file only if one of these lies beside or above it. The nearest counts, then the first listed. */
  usedWhen: readonly LinterMarker[] | "always";
  /** Set by `lint.tools`: it also checks the files that no marker governs, from the root. */
  everywhere?: boolean;
  /** It comes from `lint.tools`, and is not built in. */
  isCustom?: boolean;
  /** It runs only if no other linter does. */
  isFallback?: boolean;
  /** For a checker whose settings may be there for editors alone: matches its name in a script that runs it. */
  calledAs?: RegExp;
  /** Whether, if no script runs it, a job is known without running to serve only editors. */
  servesEditors?(job: LintJob, tree: Tree): Promise<boolean>;
  /** Other files that change what it reports, such as an ignore file. */
  settings?: readonly LinterMarker[];
  includes?: SettingsIncludes;
  scripted?: ScriptedOptions;
  /** What one run checks: many files, a single file, all covered files of one folder, or all under a marker. */
  scope: "files" | "file" | "folder" | "project";
  /** The manifest of the build that holds a file. The tool runs beside that, and not beside its marker. */
  findProject?(file: string, tree: Tree): Promise<string | undefined>;
  /** The packages of the project at `config` that are not worth checking unless they hold a touched file. */
  findExcluded?(config: string, touched: readonly string[], tree: Tree): Promise<string[]>;
  /** Untouched files in which a change to `touched` can cause a diagnostic. */
  findDependents?(touched: readonly string[], tree: Tree): Promise<string[]>;
  /** Replaces the usual choice of jobs, for a tool whose projects refer to each other. */
  plan?(touched: readonly string[], tree: Tree): Promise<LintJob[]>;
  /** Further jobs for the changed code that `jobs` do not compile, such as code behind a build tag. */
  planExtraBuilds?(
    changed: readonly ChangedFile[],
    jobs: readonly LintJob[],
    tree: Tree,
  ): Promise<ExtraBuilds>;

  /** Looked for among the project's dependencies, then on PATH. */
  program: string;
  /** Its results depend on files under `original`, so they are never cached. */
  readsOriginal?: boolean;
  /** It reads the types of imported packages, so those of the repository may have to be built first. */
  readsBuiltTypes?: boolean;
  /** Replaces `program` where it depends on the project. The first that is found runs. */
  programs?(job: LintJob): string[];
  /** The command that installs it. One that names a package of pip or npm lets a pinned version be installed. */
  install: string;
  /** For a tool whose pinned version is built with `go install`: that version's package. */
  goPackage?(version: string): string;
  /** Matches the names of its plug-ins and stubs, which are installed with a pinned version. */
  addOns?: RegExp;
  /** The arguments that make `program` print its version. */
  versionArgs: readonly string[];
  /** Its invocation needs the version. Other tools start without waiting for it. */
  readsVersion?: boolean;
  /** What `program` prints when the tool is a plug-in of it that is not installed. */
  missingWhen?: RegExp;
  /** Why this version of the program cannot check the project, as a diagnostic of the kind `unready`. */
  misfit?(invocation: LintInvocation): LintDiagnostic | undefined;
  /** Must not fix or write anything in the copy. */
  command(invocation: LintInvocation): Command;
  env?(invocation: LintInvocation): Environment;
  /** The exit codes of a run that finished. Any but 0 must come with a diagnostic. */
  ranWith: readonly number[];
  /** Parses the output, with no I/O. It throws on output that it does not understand. */
  read(output: LinterOutput, job: LintJob): LintDiagnostic[];
  /** For a tool that does another's work too, as Clippy does the compiler's. It runs first, and spares that one its run. */
  subsumes?: {
    name: string;
    /** What that tool would have printed for the same job. Undefined if this run does not tell. */
    stdoutOf(output: LinterOutput, job: LintJob): string | undefined;
  };
  /** For a tool that passes over ignored files in silence: how to learn which it took. The rest are left out. */
  checkedFiles?: {
    /** Lists them, where the report does not. */
    command?(invocation: LintInvocation): Command;
    /** Their paths as printed, or undefined if the output does not tell. */
    read(output: LinterOutput): string[] | undefined;
    /** Why it leaves the rest, if not for its configuration. */
    reason?: string;
  };
  /** For a tool that will not say, or that checks any file that is named: what it is set to ignore, as in .gitignore. */
  ignores?: { file?: string; inConfig?(text: string): string[] };
  /** For a tool that checks any file that is named: whether the project's own runs of it take a path from `folder`. */
  readFileFilter?(job: LintJob, tree: Tree): Promise<(file: string) => boolean>;
  /**
   * Whether a rule is a standard that a project chooses, as opposed to a fact about its set-up (globals, paths,
   * language version). With this, a change that edits the tool's settings is also held to the base's standards.
   */
  isStandard?(rule: string): boolean;
}
