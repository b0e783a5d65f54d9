import { posix } from "node:path";
import { groupBy } from "../../core/lists.ts";
import { captures, type ImportReader } from "./reader.ts";

const TYPE_NAME = /\b([A-Z][a-z]\w*|[A-Z]+[a-z]\w*)/g;
const INCLUDED =
  /^\s*(?:#\s*include|require\w*|include\w*|load|source|\.)[ \t(].*?([\w-]+)(?:\.\w+)?["'>);\s]*$/gm;
const TESTED = /^tests?(?=.)|(?<=.)(tests?|spec)$/;

/** "OrderLine", "order_line.rb" and "order-line.h" are one name. */
const keyOf = (name: string): string => posix.parse(name).name.replace(/[_-]/g, "").toLowerCase();

/** A file is taken to load those named after what it mentions, and a test the file that it is named after. */
function readerByConvention(name: string, reads: RegExp): ImportReader {
  return {
    name,
    reads,
    scan: (text) => ({
      names: [...new Set([...captures(text, TYPE_NAME), ...captures(text, INCLUDED)].map(keyOf))],
      doubt: "is in a language whose imports are known only by convention",
    }),
    prepare(files) {
      const byKey = groupBy(files, keyOf);
      return (file, names) => ({
        targets: [...names, keyOf(file).replace(TESTED, "")]
          .map((key) => byKey.get(key))
          .filter((found) => !!found),
      });
    },
  };
}

export const jvmImports = readerByConvention("jvm", /\.(java|kt)$/);
export const cImports = readerByConvention("c", /\.(c|cc|cpp|cxx|h|hh|hpp|hxx)$/);
export const rubyImports = readerByConvention("ruby", /\.rb$/);
export const phpImports = readerByConvention("php", /\.php$/);
export const swiftImports = readerByConvention("swift", /\.swift$/);
export const shellImports = readerByConvention("shell", /\.(sh|bash|bats)$/);
