// Packs the grammars' prebuilt libraries into dist/grammars. src/languages/grammars.ts unpacks them.
import { createHash } from "node:crypto";
import fs from "node:fs";
import { createRequire } from "node:module";
import { isDeepStrictEqual, promisify } from "node:util";
import zlib from "node:zlib";

const OUT = "dist/grammars";
const INDEX = `${OUT}/index.json`;
const VERSION = 1;
const PREFIX = "@ast-grep/lang-";

/** Node's name for each platform, and the packages' name for it. */
const PLATFORMS = {
  "linux-x64": "Linux-X64",
  "linux-arm64": "Linux-ARM64",
  "darwin-x64": "macOS-X64",
  "darwin-arm64": "macOS-ARM64",
  "win32-x64": "Windows-X64",
};

/** A grammar's tables are the same on every platform, so a window that spans two libraries stores them once. */
const BROTLI = {
  params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 5, [zlib.constants.BROTLI_PARAM_LGWIN]: 23 },
};

const load = createRequire(import.meta.url);

export const GRAMMAR_PACKAGES = Object.keys(load("../../package.json").devDependencies).filter((name) =>
  name.startsWith(PREFIX),
);
export const GRAMMARS = GRAMMAR_PACKAGES.map((name) => name.slice(PREFIX.length));

/** Does nothing if these releases are packed already. */
export async function packGrammars() {
  const releases = GRAMMAR_PACKAGES.map((name) => `${name}@${load(`${name}/package.json`).version}`);
  const packed = fs.existsSync(INDEX) ? JSON.parse(fs.readFileSync(INDEX, "utf8")) : {};
  if (packed.version === VERSION && isDeepStrictEqual(packed.releases, releases)) return;

  fs.rmSync(OUT, { recursive: true, force: true });
  fs.mkdirSync(OUT, { recursive: true });
  const grammars = await Promise.all(GRAMMARS.map(pack));
  fs.writeFileSync(INDEX, JSON.stringify({ version: VERSION, releases, grammars }));
}

async function pack(name) {
  const packageName = PREFIX + name;
  const libraries = [];
  const spans = {};
  let start = 0;
  for (const [platform, label] of Object.entries(PLATFORMS)) {
    const library = fs.readFileSync(load.resolve(`${packageName}/prebuilds/prebuild-${label}/parser.so`));
    libraries.push(library);
    spans[platform] = { start, size: library.length };
    start += library.length;
  }
  const archive = await promisify(zlib.brotliCompress)(Buffer.concat(libraries), BROTLI);
  fs.writeFileSync(`${OUT}/${name}.br`, archive);
  const hash = createHash("sha256").update(archive).digest("hex").slice(0, 16);
  const { extensions, languageSymbol, expandoChar } = load(packageName);
  return { name, hash, spans, settings: { extensions, languageSymbol, expandoChar } };
}
