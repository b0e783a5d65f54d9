import { createRequire } from "node:module";
import vm from "node:vm";
import { type Transform, transform } from "sucrase";
import type { Callable } from "./objects.ts";
import { EXPOSE_SCOPE } from "./protocol.ts";

const PARAMETERS = "exports require module __filename __dirname __proofmarkMeta __proofmarkScope".split(" ");
/** Sucrase drops namespaces without a word, and leaves decorators to an engine that has none. */
const NEEDS_COMPILER = [
  /^(export )?namespace [\s\S]*?^\s+export (const|function|class|enum|let)/m,
  /^\s*@\w+(\(|$)/m,
];

/**
 * Compiles a file of any dialect to a function of `PARAMETERS`, which returns the body of a CommonJS module.
 */
export function compile(file: string, source: string): Callable {
  const text = source.replace(/^\uFEFF?#!.*/, "");
  // The inner function lets a module declare a `__dirname` of its own.
  const build = (code: string): Callable =>
    vm.compileFunction(`return function () {${code}\n;${EXPOSE_SCOPE}}`, PARAMETERS, {
      filename: file,
    }) as Callable;
  if (/\.c?js$/.test(file) && !/^export |\bimport\(/m.test(text)) {
    try {
      return build(text);
    } catch {
      // It is a module, or has JSX or types.
    }
  }
  // The transpiled imports need the name `require`.
  const ownsRequire = /\b(const|let|var) require\b/.test(text);
  const module = ownsRequire ? text.replace(/(?<![\w$."'])require(?=[ (.])/g, "__require") : text;
  return build(toCommonJs(file, module).replace(/(?<!["'`])\bimport\.meta\b/g, "__proofmarkMeta"));
}

function toCommonJs(file: string, text: string): string {
  const isTypeScript = /\.[cm]?tsx?$/.test(file);
  if (isTypeScript && NEEDS_COMPILER.some((sign) => sign.test(text))) {
    const compilerOptions = {
      module: "commonjs",
      target: "es2021",
      esModuleInterop: true,
      experimentalDecorators: true,
    };
    return createRequire(file)("typescript").transpileModule(text, { fileName: file, compilerOptions })
      .outputText;
  }
  const transforms: Transform[] = ["imports"];
  if (isTypeScript) transforms.push("typescript");
  else if (text.includes("@flow")) transforms.push("flow");
  if (!/\.[cm]?ts$/.test(file)) transforms.push("jsx");
  // In TypeScript, a field that is only declared must not overwrite what a base class gave it.
  const disableESTransforms = !isTypeScript;
  return transform(text, { transforms, disableESTransforms, jsxRuntime: "automatic", production: true }).code;
}
