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
  wordSet(`abc aifc annotationlib argparse array ast asynchat asyncio asyncore atexit audioop base64 bdb
  binascii bisect builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd code codecs codeop
  collections colorsys compileall compression concurrent configparser contextlib contextvars copy
  copyreg crypt csv ctypes curses dataclasses datetime dbm decimal difflib dis distutils doctest email
  encodings ensurepip enum errno faulthandler fcntl filecmp fileinput fnmatch fractions ftplib
  functools gc genericpath getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac html http
  imaplib imghdr imp importlib inspect io ipaddress itertools json keyword lib2to3 linecache locale
  logging lzma mailbox mailcap marshal math mimetypes mmap modulefinder msilib msvcrt multiprocessing
  netrc nis nntplib nt ntpath nturl2path numbers opcode operator optparse os ossaudiodev pathlib pdb
  pickle pickletools pipes pkgutil platform plistlib poplib posix posixpath pprint profile pstats pty
  pwd py_compile pyclbr pydoc pyexpat queue quopri random re readline reprlib resource rlcompleter
  runpy sched secrets select selectors shelve shlex shutil signal site smtpd smtplib sndhdr socket
  socketserver spwd sqlite3 sre_compile sre_constants sre_parse ssl stat statistics string stringprep
  struct subprocess sunau symtable sys sysconfig syslog tabnanny tarfile telnetlib tempfile termios
  textwrap threading time timeit tkinter token tokenize tomllib trace traceback tracemalloc tty turtle
  types typing typing_extensions unicodedata unittest urllib uu uuid venv warnings wave weakref
  webbrowser winreg winsound wsgiref xdrlib xml xmlrpc zipapp zipfile zipimport zlib zoneinfo`);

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
