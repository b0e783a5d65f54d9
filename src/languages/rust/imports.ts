import { posix } from "node:path";
import { groupBy } from "../../core/lists.ts";
import { foldersAbove } from "../../platform/folders.ts";
import type { Tree } from "../../platform/git/tree.ts";
import {
  captures,
  type ImportReader,
  type ImportResolver,
  readManifests,
  type ScannedImports,
} from "../imports/reader.ts";

const PACKAGE_NAME = /^\[package\][^[]*?^name\s*=\s*["']([^"']+)/m;
const LEAF = /^(tests|benches|examples)\/[^/]+$/;

function scan(text: string): ScannedImports {
  const reachesOut = /\binclude!|#\[path\b|\bprocess::Command\b|\bassert_cmd\b/.test(text);
  return { names: [], doubt: reachesOut ? "includes or starts other code" : undefined };
}

/** By package: a file sees all of its own, and of those that its manifest mentions. */
async function prepare(files: readonly string[], tree: Tree): Promise<ImportResolver> {
  const manifests = await readManifests(tree, "Cargo.toml");
  const packageOf = (file: string): string => foldersAbove(file).find((dir) => manifests.has(dir)) ?? ".";
  const members = groupBy(
    files.filter((file) => !LEAF.test(posix.relative(packageOf(file), file))),
    packageOf,
  );
  const dirsByName = groupBy(manifests, ([, text]) => PACKAGE_NAME.exec(text)?.[1]);
  const needs = new Map(
    [...manifests].map(([dir, text]) => [
      dir,
      captures(text, /([\w-]+)/g).flatMap((word) => dirsByName.get(word)?.map(([other]) => other) ?? []),
    ]),
  );
  return (file) => {
    const own = packageOf(file);
    return {
      targets: [own, ...(needs.get(own) ?? [])].map((dir) => members.get(dir)).filter((found) => !!found),
    };
  };
}

export const rustImports: ImportReader = { name: "rust", reads: /\.rs$/, scan, prepare };
