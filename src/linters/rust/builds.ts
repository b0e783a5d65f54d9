// The builds that compile changed Rust code which a `cfg` attribute keeps out of the usual one.
import { posix as path } from "node:path";
import type { SgNode } from "@ast-grep/napi";
import { addedLines, type ChangedFile } from "../../core/change.ts";
import { endLineOf, findKinds, lineOf, nameOf } from "../../languages/nodes.ts";
import { parseText } from "../../languages/parse.ts";
import { attributesOf, contentOf } from "../../languages/rust/assertions.ts";
import { MOST_FLAGS, parseBuildCondition, subsetsOf } from "../../languages/tests/build-conditions.ts";
import { foldersAbove } from "../../platform/folders.ts";
import type { Tree } from "../../platform/git/tree.ts";
import { cargoFeaturesIn, withImpliedFeatures } from "../../projects/build-tools.ts";
import { table } from "../../projects/sections.ts";
import type { BuildVariant, ExtraBuilds, LintJob } from "../linter.ts";

const PLATFORM = /^(unix|windows|target_(os|family|arch)__\w+)$/;
const HOST = [
  "unix",
  "target_family__unix",
  `target_os__${process.platform === "darwin" ? "macos" : process.platform}`,
  `target_arch__${process.arch === "x64" ? "x86_64" : process.arch.replace("arm64", "aarch64")}`,
];

export async function planCargoBuilds(
  changed: readonly ChangedFile[],
  jobs: readonly LintJob[],
  tree: Tree,
): Promise<ExtraBuilds> {
  const planned: ExtraBuilds = { jobs: [], unchecked: [] };
  for (const change of changed) {
    const { path: file, after } = change;
    const folders = foldersAbove(file);
    const [usual] = folders.flatMap((folder) => jobs.filter((job) => job.folder === folder));
    if (!usual || !after) continue;
    const manifests = folders.map((folder) => path.join(folder, "Cargo.toml"));
    const texts = await tree.readAll(manifests);
    const manifest = manifests.map((name) => texts.get(name)).find(Boolean) ?? "";
    const inherited = await readModuleConditions(file, tree);

    for (const conditions of conditionsOnLines(file, after.text, addedLines(change))) {
      const all = [...inherited, ...conditions];
      const build = findBuild(`all(${all.join(", ")})`, manifest);
      if (build === "usual") continue;
      if (!build) {
        planned.unchecked.push({
          file,
          reason: `is compiled only under cfg(${all.join(", ")}), which cannot be built here`,
        });
      } else if (
        !planned.jobs.some((job) => job.folder === usual.folder && job.build?.title === build.title)
      ) {
        planned.jobs.push({ ...usual, build });
      }
    }
  }
  return planned;
}

function predicatesOf(attributes: readonly SgNode[]): string[] {
  return attributes.flatMap((attribute) => /^cfg\((.*)\)$/.exec(contentOf(attribute))?.[1] ?? []);
}

/** The predicates that a node is compiled under, within its file. */
function conditionsOn(node: SgNode): string[] {
  return [node, ...node.ancestors()]
    .reverse()
    .flatMap((outer) =>
      predicatesOf([
        ...attributesOf(outer),
        ...outer.children().filter((child) => child.is("inner_attribute_item")),
      ]),
    );
}

/** The distinct lists of predicates that these lines are compiled under. The first is that of the whole file. */
function conditionsOnLines(file: string, text: string, lines: ReadonlySet<number>): string[][] {
  const root = text.includes("[cfg(") ? parseText(file, text)?.root : undefined;
  if (!root) return [[]];
  const guarded = findKinds(root, ["attribute_item"]).flatMap((attribute) => {
    if (predicatesOf([attribute]).length === 0) return [];
    const item = attribute.nextAll().find((next) => !/^attribute_item$|comment$/.test(String(next.kind())));
    return item && [...lines].some((line) => lineOf(attribute) <= line && line <= endLineOf(item))
      ? item
      : [];
  });
  return [...new Map([root, ...guarded].map(conditionsOn).map((list) => [list.join(), list])).values()];
}

/** The predicates on the `mod` lines that lead to a file, and on the files that hold those. */
async function readModuleConditions(file: string, tree: Tree): Promise<string[]> {
  const module = file.replace(/(\/mod)?\.rs$/, "");
  const [folder, name] = [path.dirname(module), path.basename(module)];
  const parents = [`${folder}.rs`, ...["mod.rs", "lib.rs", "main.rs"].map((own) => path.join(folder, own))];
  for (const [parent, text] of await tree.readAll(/^(lib|main)$/.test(name) ? [] : parents)) {
    const root = text.includes(`mod ${name};`) ? parseText(parent, text)?.root : undefined;
    const declarations = (root ? findKinds(root, ["mod_item"]) : []).filter(
      (node) => nameOf(node) === name && !node.field("body"),
    );
    if (declarations.length === 0) continue;
    const ways = declarations.map((node) => conditionsOn(node).join(", "));
    const own = ways.length > 1 ? `any(${ways.map((way) => `all(${way})`).join(", ")})` : ways[0];
    return [...(await readModuleConditions(parent, tree)), ...(own ? [own] : [])];
  }
  return [];
}

/** The build that meets a predicate with the fewest features beyond the default ones. */
function findBuild(predicate: string, manifest: string): BuildVariant | "usual" | undefined {
  const { flags, isTooLong, holds } = parseBuildCondition(predicate);
  const flagOf = (feature: string): string => `feature__${feature.replace(/\W/g, "_")}`;
  const features = [
    ...new Set(Array.from(predicate.matchAll(/\bfeature ?= ?"([^"]+)"/g), ([, name = ""]) => name)),
  ];
  // A build script or a profile may set any other flag, so the usual build may well have it either way.
  const unknown = flags.filter((flag) => !PLATFORM.test(flag) && !flag.startsWith("feature__"));
  if (isTooLong || features.length + unknown.length > MOST_FLAGS) return undefined;

  const declared = cargoFeaturesIn(manifest);
  const isMetBy = (chosen: readonly string[]): boolean => {
    const set = [...HOST, ...[...withImpliedFeatures(chosen, declared)].map(flagOf)];
    return subsetsOf(unknown).some((others) => holds((flag) => set.includes(flag) || others.includes(flag)));
  };
  if (isMetBy(["default"])) return "usual";
  const added = subsetsOf(features).find((some) => isMetBy(["default", ...some]));
  const chosen = added ?? subsetsOf(features).find(isMetBy);
  const name = /^name *= *["'](.+?)["']/m.exec(table("package")(manifest) ?? "")?.[1];
  if (!chosen || !name) return undefined;
  const options = [
    `--package=${name}`,
    ...(added ? [] : ["--no-default-features"]),
    ...(chosen.length > 0 ? [`--features=${chosen.join(",")}`] : []),
  ];
  // Tests and examples often take the default features for granted.
  return { title: `with ${options.join(" ")}`, args: added ? [...options, "--all-targets"] : options };
}
