import { posix } from "node:path";
import { groupBy } from "../../core/lists.ts";
import { foldersAbove } from "../../platform/folders.ts";
import type { Tree } from "../../platform/git/tree.ts";
import {
  COMPUTES_IMPORTS,
  captures,
  type ImportReader,
  type ImportResolver,
  READS_FILES,
  type RoleOf,
  type ScannedImports,
  STARTS_PROGRAMS,
} from "../imports/reader.ts";

const IMPORT = /(?:^|[;:])[ \t]*import[ \t]+([^\n#;]+)/gm;
const FROM_IMPORT = /\bfrom[ \t]+([\w.]+)[ \t]+import[ \t]*(\([^)]*\)|[^\n#;]+)/g;
/** As `mock.patch`, `pytest_plugins` and settings name a module. */
const DOTTED_STRING = /["']([A-Za-z_]\w*(?:\.\w+)+)[:"']/g;

const DOUBTS: readonly [RegExp, string][] = [
  [/\b(import_module|__import__|importorskip|spec_from_file_location|runpy|pkgutil)\b/, COMPUTES_IMPORTS],
  [
    /\b(entry_points|pytest_plugins|load_tests)\b|(?<![\w.])exec\(|^\s*(from|import) django\b/m,
    COMPUTES_IMPORTS,
  ],
  [
    /\b(subprocess|pexpect|pytester|testdir|script_runner|os\.(system|popen|exec\w+|spawn\w+))\b/,
    STARTS_PROGRAMS,
  ],
];
/** Stands among the names of a file that finds other files from its own place. */
const OWN_PATH = "__file__";

function namesIn(list: string): string[] {
  return captures(list.replace(/#.*/g, ""), /(?:^|,)[\s(]*([\w.]+)/g);
}

function scan(source: string): ScannedImports {
  const text = source.replaceAll("\\\n", " ");
  const members = [...text.matchAll(FROM_IMPORT)].flatMap(([, module = "", list = ""]) => [
    module,
    ...namesIn(list).map((name) => (module.endsWith(".") ? module + name : `${module}.${name}`)),
  ]);
  const names = [...captures(text, IMPORT).flatMap(namesIn), ...members, ...captures(text, DOTTED_STRING)];
  if (text.includes(OWN_PATH)) names.push(OWN_PATH);
  return { names: [...new Set(names)], doubt: DOUBTS.find(([pattern]) => pattern.test(text))?.[1] };
}

/** "a/b/c.py" and "a/b/c/__init__.py" are both "a/b/c". */
const moduleOf = (file: string): string => file.replace(/(\/__init__)?\.py$/, "");

function prepare(files: readonly string[], _tree: Tree, roleOf: RoleOf): ImportResolver {
  const present = new Set(files);
  const byPath = groupBy(files, moduleOf);
  // Any folder may be on the path, so a module answers to each tail of its own path.
  const tails = files.flatMap((file) => {
    const parts = moduleOf(file).split("/");
    return parts.map((_, start) => ({
      file,
      name: parts.slice(start).join("."),
      isFromRoot: start === 0 || !present.has(`${parts.slice(0, start).join("/")}/__init__.py`),
    }));
  });
  const byName = groupBy(tails, ({ name }) => name);

  const absolute = (name: string): string[] => {
    const found = byName.get(name) ?? [];
    const likely = found.filter(({ isFromRoot }) => isFromRoot);
    if (found.length === 0 && name.includes(".")) return absolute(name.slice(0, name.lastIndexOf(".")));
    return (likely.length > 0 ? likely : found).map(({ file }) => file);
  };
  const relative = (name: string, file: string): string[] => {
    const depth = name.search(/[^.]|$/);
    const path = posix.join(file, ...Array(depth).fill(".."), ...name.slice(depth).split("."));
    return byPath.get(path) ?? [];
  };
  return (file, names) => {
    const isTest = roleOf(file) === "test";
    const implied = foldersAbove(file)
      .flatMap((dir) =>
        ["__init__.py", ...(isTest ? ["conftest.py"] : [])].map((name) => posix.join(dir, name)),
      )
      .filter((path) => present.has(path));
    const named = names.flatMap((name) => (name.startsWith(".") ? relative(name, file) : absolute(name)));
    return {
      targets: [...named, ...implied],
      doubt: isTest && names.includes(OWN_PATH) ? READS_FILES : undefined,
    };
  };
}

export const pythonImports: ImportReader = { name: "python", reads: /\.py$/, scan, prepare };
