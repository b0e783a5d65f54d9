import Module from "node:module";
import { compileFunction } from "node:vm";

interface Compiler {
  _compile(text: string, file: string, ...rest: unknown[]): unknown;
}

const PARAMETERS = ["exports", "require", "module", "__filename", "__dirname"];
/** Only Node's own compiler provides for these. */
const NEEDS_NODE = /\bimport\s*[(/]|sourceMappingURL=/;
const BODY = "__proofmarkBody";
/** Node compiles this in the file's place, and so still makes its `require` and `module`. */
const STAND_IN = `const body = module.${BODY}; delete module.${BODY}; return body.apply(this, arguments);`;

/** Compiles a CommonJS file once, however often it is loaded afresh, which also keeps what V8 has optimised. */
export function keepCompiled(isReloaded: (file: string) => boolean): void {
  const compiler = Module.prototype as unknown as Compiler;
  const { _compile } = compiler;
  const known = new Map<string, { text: string; body: unknown }>();
  compiler._compile = function (text, file, ...rest) {
    const isPlain = isReloaded(file) && (rest[0] ?? "commonjs") === "commonjs";
    if (isPlain && known.get(file)?.text !== text) known.set(file, { text, body: compile(text, file) });
    const body = isPlain && known.get(file)?.body;
    if (body) Reflect.set(this, BODY, body);
    return _compile.call(this, body ? STAND_IN : text, file, ...rest);
  };
}

function compile(text: string, filename: string): unknown {
  try {
    return NEEDS_NODE.test(text) ? undefined : compileFunction(text, PARAMETERS, { filename });
  } catch {
    // Node will say what is wrong with it, or load it as an ES module.
    return undefined;
  }
}
