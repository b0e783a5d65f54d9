import { isBuiltin } from "node:module";
import { posix } from "node:path";
import { anyOf, wordSet } from "../../core/patterns.ts";
import type { Tree } from "../../platform/git/tree.ts";
import {
  COMPUTES_IMPORTS,
  captures,
  type ImportReader,
  type ImportResolver,
  type ImportTarget,
  READS_FILES,
  type ResolvedImports,
  type RoleOf,
  type ScannedImports,
  STARTS_PROGRAMS,
} from "../imports/reader.ts";
import { type ModuleResolutionSettings, readResolutionSettings } from "./module-resolution.ts";

const IMPORTED = /(?:\bfrom\s*|\bimport\s*|\b(?:import|require)\s*\(\s*)["'`]([^"'`\s$]+|\$[\w/.-]+)["'`]/g;
/** Mocks, workers and loaders such as proxyquire take a path too. Marked, since it need not be a module's. */
const RELATIVE_STRING = /["'`](\.\.?\/[^"'`\n]*)["'`]/g;
const MAYBE = "?";
const COMPUTED = anyOf(
  /(?<![\w$])(import|require(Actual)?|importActual)\((?!\s*("[^"\n]*"|'[^'\n]*'|`[^`$]*`)\s*[,)]|\))/,
  /\bimport\.meta\.glob|\brequire\.context|\bcreateRequire\b/,
);

const PROCESS_PACKAGES =
  wordSet(`child_process worker_threads cluster vm execa cross-spawn tinyexec nano-spawn zx shelljs
  node-pty puppeteer playwright @playwright/test esbuild vite webpack rollup @nestjs/cli @fastify/autoload`);
const FILE_PACKAGES = wordSet("fs fs-extra graceful-fs glob globby fast-glob tinyglobby");
const BUILT = /(^|\/)(dist|build|out)\//;
const ENDINGS = ["ts", "tsx", "js", "jsx", "mts", "mjs", "cts", "cjs", "d.ts", "json", "vue", "svelte"];

function scan(text: string): ScannedImports {
  const imported = captures(text, IMPORTED);
  const mentioned = captures(text, RELATIVE_STRING).filter((name) => !imported.includes(name));
  return {
    names: [...imported, ...mentioned.map((name) => MAYBE + name)],
    doubt: COMPUTED.test(text) ? COMPUTES_IMPORTS : undefined,
  };
}

/** Every file that a path may mean: tools differ on which of "a.js" and "a.ts" comes first. */
function filesAt(path: string, paths: ReadonlySet<string>): string[] {
  const stem = path.replace(/\.[cm]?jsx?$|\/$/, "");
  const candidates = ENDINGS.flatMap((ending) => [`${stem}.${ending}`, posix.join(stem, `index.${ending}`)]);
  return [...new Set([path, ...candidates])].filter((candidate) => paths.has(candidate));
}

function resolve(file: string, name: string, project: ModuleResolutionSettings): ResolvedImports {
  const unknown = `imports "${name}", which is not in the repository`;
  if (name.startsWith(".")) {
    const path = posix.join(posix.dirname(file), name.replace(/\?.*/, ""));
    const files = filesAt(path, project.paths);
    const whole = project.packageAt(path.replace(/\/$/, ""));
    const targets: ImportTarget[] = whole ? [...files, whole] : files;
    if (files.some((found) => BUILT.test(found))) return { targets, doubt: "imports the output of a build" };
    return { targets, doubt: targets.length === 0 ? unknown : undefined };
  }
  const packageName = /^(?:node:)?((@[^/]*\/)?[^/]*)/.exec(name)?.[1] ?? name;
  const targets: ImportTarget[] = [
    ...project.aliasesOf(name, file).flatMap((path) => filesAt(path, project.paths)),
    ...project.packagesNamed(packageName),
  ];
  if (targets.length > 0) return { targets };
  if (PROCESS_PACKAGES.has(packageName)) return { targets, doubt: STARTS_PROGRAMS };
  // A test may read source as text. Other code that reads files is taken to read data.
  if (FILE_PACKAGES.has(packageName) && project.isTest(file)) return { targets, doubt: READS_FILES };
  const isOutside = name.startsWith("node:") || isBuiltin(name) || project.dependencies.has(packageName);
  return { targets, doubt: isOutside ? undefined : unknown };
}

async function prepare(files: readonly string[], tree: Tree, roleOf: RoleOf): Promise<ImportResolver> {
  const project = await readResolutionSettings(files, tree, roleOf);
  return (file, names) => {
    const links = names.map((name): ResolvedImports => {
      if (!name.startsWith(MAYBE)) return resolve(file, name, project);
      return { targets: filesAt(posix.join(posix.dirname(file), name.slice(1)), project.paths) };
    });
    const mock = posix.join(posix.dirname(file), "__mocks__", posix.basename(file));
    return {
      targets: [...links.flatMap(({ targets }) => targets), ...(project.paths.has(mock) ? [mock] : [])],
      doubt: links.find(({ doubt }) => doubt)?.doubt,
    };
  };
}

export const javascriptImports: ImportReader = {
  name: "javascript",
  reads: /\.([cm]?[jt]sx?|vue|svelte|astro)$/,
  scan,
  prepare,
};
