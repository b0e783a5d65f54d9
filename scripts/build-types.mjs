// Writes the library's type declarations to dist/types: those of src/index.ts, and those that it refers to.
import fs from "node:fs";
import path from "node:path";
import ts from "typescript";

const ENTRY = "src/index.ts";
const OUT = "dist/types";

const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
const { options } = ts.parseJsonConfigFileContent(config, ts.sys, ".");
const program = ts.createProgram([ENTRY], {
  ...options,
  noEmit: false,
  // Checking is `npm run typecheck`'s job, and would slow every install from git.
  noCheck: true,
  declaration: true,
  emitDeclarationOnly: true,
});

fs.rmSync(OUT, { recursive: true, force: true });
const files = new Set([ENTRY]);
for (const file of files) {
  const declaration = declarationOf(file);
  for (const imported of importsOf(file, declaration)) files.add(imported);
  const target = path.join(OUT, path.relative("src", file).replace(/\.ts$/, ".d.ts"));
  fs.mkdirSync(path.dirname(target), { recursive: true });
  // A project may lack Node's types. Only internal signatures mention Buffer.
  const portable = declaration.replace(/\bBuffer\b/g, "Uint8Array");
  fs.writeFileSync(target, portable.replace(/("\.\.?\/[^"]+)\.ts"/g, '$1.js"'));
}
// This merges with the real type, and stands in for it where a project has neither the DOM's types nor Node's.
fs.appendFileSync(path.join(OUT, "index.d.ts"), "declare global {\n  interface AbortSignal {}\n}\n");
// The rest of dist/ is CommonJS, and these describe an ES module.
fs.writeFileSync(path.join(OUT, "package.json"), '{ "type": "module" }\n');

function declarationOf(file) {
  let text;
  program.emit(program.getSourceFile(file), (_name, written) => {
    text = written;
  });
  if (text === undefined)
    throw new Error(`${file} has no declaration. Run "npx tsc --declaration" to see why.`);
  return text;
}

function importsOf(file, declaration) {
  const names = ts.preProcessFile(declaration).importedFiles.map((each) => each.fileName);
  return names.filter((name) => name.startsWith(".")).map((name) => path.join(path.dirname(file), name));
}
