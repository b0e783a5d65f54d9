import { posix } from "node:path";
import { c } from "./c/index.ts";
import { cpp } from "./cpp/index.ts";
import { go } from "./go/index.ts";
import { java } from "./java/index.ts";
import { javascript } from "./javascript/index.ts";
import { kernelC } from "./kernel-c/index.ts";
import { kotlin } from "./kotlin/index.ts";
import type { Language } from "./language.ts";
import { php } from "./php/index.ts";
import { python } from "./python/index.ts";
import { ruby } from "./ruby/index.ts";
import { rust } from "./rust/index.ts";
import { shell } from "./shell/index.ts";
import { swift } from "./swift/index.ts";
import { tsx, typescript } from "./typescript/index.ts";

/** Where an extension is shared, the first language that claims the file has it. */
export const LANGUAGES: readonly Language[] = [
  javascript,
  typescript,
  tsx,
  python,
  go,
  rust,
  java,
  kotlin,
  kernelC,
  cpp,
  c,
  shell,
  ruby,
  php,
  swift,
];

/** The language of a file, if it is code. The text tells scripts with no extension, and C++ headers from C's. */
export function languageOf(path: string, text = ""): Language | undefined {
  const name = posix.basename(path);
  const extension = posix.extname(name);
  const named = LANGUAGES.find(
    (language) =>
      (language.extensions.includes(extension) || language.fileNames?.includes(name)) &&
      (language.claims?.(path, text) ?? true),
  );
  if (named) return named;
  const interpreter = interpreterOf(text);
  return interpreter ? LANGUAGES.find((language) => language.interpreters?.includes(interpreter)) : undefined;
}

/** The program on the `#!` line, without its version: "python" for `#!/usr/bin/env -S python3.12 -u`. */
export function interpreterOf(text: string): string | undefined {
  const words = /^#!(.{0,200})/.exec(text)?.[1]?.trim().split(/\s+/) ?? [];
  return words
    .map((word) => posix.basename(word))
    .find((word) => word !== "env" && !word.startsWith("-") && !word.includes("="))
    ?.replace(/[\d.]+$/, "");
}
