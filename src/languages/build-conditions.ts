// Whether the compiler takes a piece of Go or Rust code, given tags or features. Every doubt counts as taken.
import { posix as path } from "node:path";
import type { SgNode } from "@ast-grep/napi";
import { wordSet } from "../core/patterns.ts";
import type { Tree } from "../platform/git/tree.ts";
import { endLineOf, findKinds, isComment, kindOf, lineOf, nameOf } from "./nodes.ts";
import { parse } from "./parse.ts";

/** Undefined where it is not known. */
type Truth = boolean | undefined;

const not = (truth: Truth): Truth => (truth === undefined ? undefined : !truth);
const all = (truths: Truth[]): Truth => !truths.includes(false) && (truths.every(Boolean) || undefined);
const any = (truths: Truth[]): Truth => not(all(truths.map(not)));

const GO_SYSTEMS =
  wordSet(`aix android darwin dragonfly freebsd hurd illumos ios js linux nacl netbsd openbsd plan9
  solaris wasip1 windows zos`);
const GO_PROCESSORS =
  wordSet(`386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x
  sparc64 wasm`);
const GO_TARGET = [process.platform, process.arch === "x64" ? "amd64" : process.arch, "unix", "gc"];
/** The toolchain sets these by its version, its flags and the C compiler that it finds. */
const GO_UNKNOWN = /^(cgo|race|go1\.\d+|\w+\.\w+)$/;

/** By the file's name and its `//go:build` line. `target` has all the words that a platform sets; by default, it is this one. */
export function isGoFileCompiled(
  file: string,
  text: string,
  tags: readonly string[],
  target?: readonly string[],
): boolean {
  const isSet = (tag: string): Truth => {
    if (target) return target.includes(tag) || tags.includes(tag) || /^(gc|go1\.\d+)$/.test(tag);
    return GO_TARGET.includes(tag) || tags.includes(tag) || (GO_UNKNOWN.test(tag) ? undefined : false);
  };
  const [, ...suffixes] = path
    .basename(file)
    .replace(/(_test)?\.go$/, "")
    .split("_");
  const named = [GO_PROCESSORS, GO_SYSTEMS].flatMap((names) =>
    names.has(suffixes.at(-1) ?? "") ? suffixes.splice(-1) : [],
  );
  const tokens = goConstraintIn(text);
  return all([...named.map(isSet), tokens ? evaluateGo(tokens, isSet) : true]) !== false;
}

/** The words of a file's `//go:build` line that only `-tags` can set. */
export function goTagsIn(text: string): string[] {
  const isBuiltIn = (word: string): boolean =>
    GO_SYSTEMS.has(word) || GO_PROCESSORS.has(word) || /^(unix|gc|cgo|go1\.\d+)$/.test(word);
  return [...new Set(goConstraintIn(text))].filter((word) => /^\w/.test(word) && !isBuiltIn(word));
}

function goConstraintIn(text: string): string[] | undefined {
  const [header = ""] = text.split(/^package /m, 1);
  return /^\/\/go:build (.*)/m.exec(header)?.[1]?.match(/[\w.]+|&&|\|\||[!()]/g) ?? undefined;
}

function evaluateGo(tokens: string[], isSet: (tag: string) => Truth): Truth {
  const joined = (operator: string, operand: () => Truth): Truth[] => {
    const truths = [operand()];
    while (tokens[0] === operator && tokens.shift()) truths.push(operand());
    return truths;
  };
  const term = (): Truth => {
    const token = tokens.shift() ?? "";
    if (token === "!") return not(term());
    if (token !== "(") return isSet(token);
    const inner = evaluateGo(tokens, isSet);
    tokens.shift();
    return inner;
  };
  return any(joined("||", () => all(joined("&&", term))));
}

const RUST_TARGET: Record<string, string> = {
  target_os: process.platform === "darwin" ? "macos" : process.platform,
  target_family: "unix",
  target_arch: process.arch === "x64" ? "x86_64" : "aarch64",
};
const RUST_NAMES: Record<string, boolean> = { unix: true, windows: false };

/** Whether every one of these `cfg` conditions may hold. */
export function mayHold(conditions: readonly string[], features: readonly string[]): boolean {
  const evaluate = (tokens: string[]): Truth => {
    const name = tokens.shift() ?? "";
    if (tokens[0] === "=") {
      const value = tokens.splice(0, 2)[1]?.slice(1, -1) ?? "";
      if (name === "feature") return features.includes(value);
      return name in RUST_TARGET ? RUST_TARGET[name] === value : undefined;
    }
    if (tokens[0] !== "(") return RUST_NAMES[name];
    const truths: Truth[] = [];
    for (tokens.shift(); tokens.length > 0 && tokens.at(0) !== ")"; ) truths.push(evaluate(tokens));
    tokens.shift();
    if (name === "not") return not(truths[0]);
    return name === "any" ? any(truths) : all(truths);
  };
  return conditions.every((text) => evaluate(text.match(/"[^"]*"|\w+|[()=]/g) ?? []) !== false);
}

/** For each of these lines of a Rust file, the `cfg` conditions on it, those on its module's declaration included. */
export async function rustConditionsAt(
  file: string,
  lines: readonly number[],
  tree: Tree,
): Promise<string[][]> {
  const root = await rootOf(file, tree);
  const regions = root ? conditionalRegions(root) : [];
  const inherited = await moduleConditions(file, tree);
  return lines.map((line) => [
    ...inherited,
    ...regions.filter(({ from, to }) => from <= line && line <= to).map(({ condition }) => condition),
  ]);
}

function conditionalRegions(root: SgNode): { from: number; to: number; condition: string }[] {
  return findKinds(root, ["attribute_item", "inner_attribute_item"]).flatMap((attribute) => {
    const [, isInner, condition] = /^#(!?)\[cfg\((.*)\)\]$/s.exec(attribute.text()) ?? [];
    if (!condition) return [];
    const subject = isInner
      ? attribute.parent()
      : attribute.nextAll().find((next) => kindOf(next) !== "attribute_item" && !isComment(next));
    return subject ? { from: lineOf(subject), to: endLineOf(subject), condition } : [];
  });
}

async function moduleConditions(file: string, tree: Tree): Promise<string[]> {
  const module = file.replace(/(\/mod)?\.rs$/, "");
  const folder = path.dirname(module);
  const parents = [`${folder}.rs`, ...["mod.rs", "lib.rs", "main.rs"].map((name) => path.join(folder, name))];
  for (const parent of parents.filter((candidate) => candidate !== file)) {
    const root = await rootOf(parent, tree);
    const declarations = (root ? findKinds(root, ["mod_item"]) : []).filter(
      (item) => nameOf(item) === path.basename(module) && !item.field("body"),
    );
    const [declaration, other] = declarations;
    if (other) return [];
    // Only a parent further up is followed, since lib.rs and main.rs may declare each other.
    if (declaration && !/(^|\/)(lib|main)\.rs$/.test(file))
      return (await rustConditionsAt(parent, [lineOf(declaration)], tree)).flat();
  }
  return [];
}

async function rootOf(file: string, tree: Tree): Promise<SgNode | undefined> {
  const text = await tree.read(file);
  return text === undefined ? undefined : parse({ path: file, blob: file, kind: "text", text })?.root;
}
