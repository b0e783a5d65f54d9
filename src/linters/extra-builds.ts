// The builds that compile Go and Rust code which the usual one leaves out: those that CI makes, and those that
// the changed code asks for by its own conditions.
import { posix as path } from "node:path";
import { addedLines, type ChangedFile } from "../core/change.ts";
import { distinctBy } from "../core/lists.ts";
import { linesOf } from "../core/text.ts";
import { isCommentLine } from "../languages/blocks.ts";
import { goTagsIn, isGoFileCompiled, mayHold, rustConditionsAt } from "../languages/build-conditions.ts";
import { captures } from "../languages/imports/reader.ts";
import { foldersAbove } from "../platform/folders.ts";
import type { Tree } from "../platform/git/tree.ts";
import { type BuildFlags, cargoFeatureFlags, goTagFlags } from "../projects/build-flags.ts";
import {
  cargoFeaturesIn,
  cargoPackageIn,
  choosesOtherFeatures,
  withImpliedFeatures,
} from "../projects/build-tools.ts";
import { type CiCommand, readCiCommands } from "../projects/ci-commands.ts";
import type { BuildVariant, ExtraBuilds, LintJob } from "./linter.ts";

/** A matrix in CI may have dozens of builds, and each costs a run of the compiler. */
const MAX_CI_BUILDS = 3;
/** Every combination of a condition's tags or features is tried, so their number is bounded. */
const MAX_NAMES = 8;

/** Platforms that Go compiles for from any machine, the most common first. */
const GO_PORTS =
  `linux/amd64 darwin/arm64 windows/amd64 linux/arm64 darwin/amd64 windows/arm64 windows/386 freebsd/amd64
  openbsd/amd64 netbsd/amd64 dragonfly/amd64 solaris/amd64 illumos/amd64 aix/ppc64 plan9/amd64 android/arm64 js/wasm
  wasip1/wasm linux/386 linux/arm linux/riscv64 linux/s390x linux/ppc64le linux/ppc64 linux/loong64 linux/mips
  linux/mipsle linux/mips64 linux/mips64le`.split(/\s+/);
const GO_HOST = [process.platform, process.arch === "x64" ? "amd64" : process.arch, "unix"];
const GO_TARGETS = [
  { target: [...GO_HOST, "cgo"], env: {} },
  { target: GO_HOST, env: { CGO_ENABLED: "0" } },
  ...GO_PORTS.map((port) => {
    const [GOOS = "", GOARCH = ""] = port.split("/");
    return {
      target: [GOOS, GOARCH, ...(/windows|plan9|wasm/.test(port) ? [] : ["unix"])],
      env: { GOOS, GOARCH },
    };
  }),
];
/** By convention, these mark a file that is no part of its package: a generator, or a list of tools to download. */
const GO_NEVER_SET = /^(ignored?|never|none|tools?|generate|mage)$/;
/** The go command passes over such files and folders. */
const GO_HIDDEN = /(^|\/)[_.]/;

export async function planGoBuilds(
  changed: readonly ChangedFile[],
  jobs: readonly LintJob[],
  tree: Tree,
): Promise<ExtraBuilds> {
  const planned: ExtraBuilds = {
    jobs: await planCiBuilds(jobs, tree, goTagFlags, (args) => args),
    unchecked: [],
  };
  for (const { path: file, after } of changed) {
    const usual = jobFor(file, jobs);
    const name = usual && path.relative(`/${usual.folder}`, `/${file}`);
    if (!name || !after || GO_HIDDEN.test(name)) continue;
    const build = findGoBuild(file, after.text);
    if (build === "usual" || (!build && goTagsIn(after.text).some((tag) => GO_NEVER_SET.test(tag)))) continue;
    if (!build || (build.env?.GOOS && (await usesCgo(path.dirname(file), tree)))) {
      planned.unchecked.push({ file, reason: "has a build constraint that cannot be met here" });
      continue;
    }
    const same = planned.jobs.find((job) => job.folder === usual.folder && job.build?.title === build.title);
    if (same) same.files.push(`./${name}`);
    else planned.jobs.push({ ...usual, files: [`./${name}`], build });
  }
  return planned;
}

/** The build that compiles a file and is most like the usual one. */
function findGoBuild(file: string, text: string): BuildVariant | "usual" | undefined {
  const choices = subsetsOf(goTagsIn(text).filter((tag) => !GO_NEVER_SET.test(tag)));
  for (const { target, env } of GO_TARGETS) {
    const tags = choices.find((some) => isGoFileCompiled(file, text, some, target));
    if (!tags) continue;
    const args = tags.length > 0 ? [`-tags=${tags.toSorted().join(",")}`] : [];
    const settings = [...Object.entries(env).map((entry) => entry.join("=")), ...args];
    return settings.length === 0 ? "usual" : { title: `with ${settings.join(" ")}`, args, env };
  }
  return undefined;
}

/** A build for another platform leaves out the files that call C, and the rest would miss what those define. */
async function usesCgo(folder: string, tree: Tree): Promise<boolean> {
  const files = [...(await tree.paths())].filter(
    (file) => path.dirname(file) === folder && file.endsWith(".go"),
  );
  return [...(await tree.readAll(files)).values()].some((text) => /^import "C"/m.test(text));
}

export async function planCargoBuilds(
  changed: readonly ChangedFile[],
  jobs: readonly LintJob[],
  tree: Tree,
): Promise<ExtraBuilds> {
  const roots = await tree.readAll(jobs.map(({ folder }) => path.join(folder, "Cargo.toml")));
  const otherFeatures = (commands: readonly CiCommand[], folder: string): BuildFlags[] =>
    cargoFeatureFlags(commands, folder).filter(({ args }) =>
      choosesOtherFeatures(args, roots.get(path.join(folder, "Cargo.toml"))),
    );
  const planned: ExtraBuilds = {
    jobs: await planCiBuilds(jobs, tree, otherFeatures, asCargoCheck),
    unchecked: [],
  };
  for (const change of changed) {
    const { path: file, after } = change;
    const usual = jobFor(file, jobs);
    if (!usual || !after) continue;
    const manifests = await tree.readAll(foldersAbove(file).map((folder) => path.join(folder, "Cargo.toml")));
    const [manifest = ""] = manifests.values();
    const texts = linesOf(after.text);
    const lines = [...addedLines(change)].filter(
      (line) => texts[line - 1]?.trim() && !isCommentLine(texts[line - 1]),
    );
    // Code that is only taken out can break the code around it.
    const cuts = change.hunks.flatMap(({ added }) => (added.count === 0 ? added.start : []));

    for (const conditions of distinctBy(await rustConditionsAt(file, [...lines, ...cuts], tree), String)) {
      const build = findCargoBuild(conditions, manifest);
      if (build === "usual") continue;
      if (build) planned.jobs.push({ ...usual, build });
      else
        planned.unchecked.push({
          file,
          reason: `is under cfg(${conditions.join(", ")}), which cannot be met here`,
        });
    }
  }
  return { ...planned, jobs: distinctBy(planned.jobs, ({ folder, build }) => `${folder} ${build?.title}`) };
}

/** `cargo check` cannot take doctests, and by default takes fewer targets than `cargo test` does. */
function asCargoCheck(args: string[]): string[] {
  const own = args.map((arg) => (arg === "--doc" ? "--lib" : arg));
  return own.some((arg) => /^--(lib|bins|tests)$/.test(arg)) ? own : [...own, "--tests", "--examples"];
}

/** The build that meets these conditions with the fewest features beyond the default ones. */
function findCargoBuild(conditions: readonly string[], manifest: string): BuildVariant | "usual" | undefined {
  const declared = cargoFeaturesIn(manifest);
  const isMetBy = (features: readonly string[]): boolean =>
    mayHold(conditions, [...withImpliedFeatures(features, declared)]);
  if (isMetBy(["default"])) return "usual";
  const choices = subsetsOf(captures(conditions.join(), /\bfeature\s*=\s*"([^"]+)"/g));
  const added = choices.find((some) => isMetBy(["default", ...some]));
  const chosen = added ?? choices.find(isMetBy);
  const name = cargoPackageIn(manifest);
  if (!chosen || !name) return undefined;
  const options = [
    `--package=${name}`,
    ...(added ? [] : ["--no-default-features"]),
    ...(chosen.length > 0 ? [`--features=${chosen.join(",")}`] : []),
  ];
  // Tests and examples often take the default features for granted.
  return { title: `with ${options.join(" ")}`, args: added ? [...options, "--all-targets"] : options };
}

/** These also compile the unchanged code behind a tag or a feature, which the change may have broken. */
async function planCiBuilds(
  jobs: readonly LintJob[],
  tree: Tree,
  flagsFor: (commands: readonly CiCommand[], folder: string) => BuildFlags[],
  adapt: (args: string[]) => string[],
): Promise<LintJob[]> {
  const commands = jobs.length > 0 ? await readCiCommands(tree) : [];
  return jobs.flatMap((job) =>
    flagsFor(commands, job.folder)
      .slice(0, MAX_CI_BUILDS)
      .map(({ args }) => ({
        ...job,
        files: [],
        build: { title: `with ${args.join(" ")}`, args: adapt(args), isWhole: true },
      })),
  );
}

/** The job of the nearest project above a file. */
function jobFor(file: string, jobs: readonly LintJob[]): LintJob | undefined {
  return foldersAbove(file).flatMap((folder) => jobs.filter((job) => job.folder === folder))[0];
}

/** Every subset, the smallest first. */
function subsetsOf(all: readonly string[]): string[][] {
  const names = all.slice(0, MAX_NAMES);
  const subsets = Array.from({ length: 2 ** names.length }, (_, bits) =>
    names.filter((_name, index) => bits & (1 << index)),
  );
  return subsets.sort((a, b) => a.length - b.length);
}
