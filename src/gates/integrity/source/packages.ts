// Whether a name is that of an outside package on which the source depends.
import { isBuiltin } from "node:module";
import { wordSet } from "../../../core/patterns.ts";
import { roleOf } from "../../../languages/roles.ts";
import type { Tree } from "../../../platform/git/tree.ts";
import { isTooling } from "./product.ts";

export interface PackageUsage {
  /** A source file that imports it. */
  importer: string;
  /** A manifest declares it, or it is too well known to be the project's own. */
  isKnown: boolean;
  isOptional: boolean;
}

const IMPORTS = [
  /^\s*(?:from (\w+)[\w.]* import |import (\w+)[\w.]*\s*(?:$|as |,|#|;))/g,
  /(?:\bfrom |^\s*import |\b(?:require|import)\()["']((?:@[\w.-]+\/)?\w[\w.-]*)[\w./-]*["']/g,
  // Go and Rust.
  /^\s*(?:import )?(?:\w+ )?"(\w+\.\w+\/[\w./-]+)"$|^\s*use (\w+)::/g,
];
const MANIFEST =
  /(^|\/)(package\.json|pyproject\.toml|setup\.(py|cfg)|Pipfile|requirements[\w/-]*\.(txt|in))$/;

/**
 * Python packages that are imported by another name than they are installed by, and so are in no manifest.
 */
const RENAMED =
  wordSet(`yaml bs4 PIL cv2 sklearn skimage dateutil dotenv jwt jose attr Crypto OpenSSL serial git
  magic docx pptx fitz MySQLdb psycopg2 slugify zmq`);
/** A stand-in for one of these serves an older Python, another system, or a build that lacks it. */
const STANDARD =
  wordSet(`asyncio collections contextlib dataclasses datetime enum functools importlib itertools math
  os shlex sys tomllib types typing typing_extensions warnings zoneinfo bz2 configparser contextvars ctypes curses
  dbm fcntl grp io ipaddress lzma msvcrt multiprocessing pathlib pickle posix pty pwd queue readline resource secrets
  select signal socket sqlite3 ssl subprocess termios threading time tkinter tty unittest urllib winreg zlib`);

export const isManifest = (path: string): boolean => MANIFEST.test(path);

/**
 * Whether a manifest names a package only after the start of its optional ones, which users may well lack.
 */
export function declaresOptional(manifest: string, name: string): boolean {
  const start = manifest.search(/optional-?dependencies|extras_require|poetry\.extras/i);
  return start !== -1 && manifest.indexOf(name) > start;
}

/** The outside packages that a line of code imports. */
export function packagesImportedBy(line: string): string[] {
  return IMPORTS.flatMap((pattern) =>
    [...line.matchAll(pattern)].flatMap(([, one, other]) => one ?? other ?? []),
  );
}

/** Undefined if no source of the tree imports the name, or if the tree has such a module itself. */
export async function usageOf(name: string, tree: Tree): Promise<PackageUsage | undefined> {
  if (!/^[@\w][\w@./-]*$/.test(name) || isBuiltin(name) || STANDARD.has(name)) return undefined;
  const mentions = await tree.grep([...new Set([name, name.replaceAll("_", "-")])]);
  const importer = mentions.find(
    ({ file, text }) =>
      roleOf(file) === "source" && !isTooling(file) && packagesImportedBy(text).includes(name),
  );
  if (!importer) return undefined;
  const declarations = mentions.filter(({ file }) => isManifest(file));
  const manifests = await tree.readAll(declarations.map(({ file }) => file));
  const isOptional = [...manifests.values()].some((text) => declaresOptional(text, name));
  const isOwn =
    declarations.some(({ text }) => /^\s*"?name"? ?[:=]|workspace:/.test(text)) ||
    [...(await tree.paths())].some((path) => providesModule(path, name));
  return isOwn
    ? undefined
    : { importer: importer.file, isOptional, isKnown: declarations.length > 0 || RENAMED.has(name) };
}

function providesModule(path: string, name: string): boolean {
  return path.endsWith(".py") && (`/${path}`.includes(`/${name}/`) || `/${path}`.endsWith(`/${name}.py`));
}
