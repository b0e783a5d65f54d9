import { type ParserOptions, type ParserPlugin, parse } from "@babel/parser";
import { languageOf } from "../../../languages/index.ts";
import type { ParseError, SourceText } from "../parser.ts";

/** Whatever some runtime or bundler allows. */
const LENIENT: ParserOptions = {
  errorRecovery: true,
  attachComment: false,
  allowAwaitOutsideFunction: true,
  allowReturnOutsideFunction: true,
  allowNewTargetOutsideFunction: true,
  allowUndeclaredExports: true,
};

const PROPOSALS: ParserPlugin[] = [
  "decoratorAutoAccessors",
  "deferredImportEvaluation",
  "deprecatedImportAssert",
  "doExpressions",
  "explicitResourceManagement",
  "exportDefaultFrom",
  "functionBind",
  "sourcePhaseImports",
  "throwExpressions",
  "v8intrinsic",
];

/** TypeScript merges declarations in ways that Babel does not follow. Judging those is for `tsc`. */
const NEEDS_TYPES = new Set([
  "VarRedeclaration",
  "DuplicateExport",
  "DuplicateDefaultExport",
  "DuplicateConstructor",
]);

interface BabelError extends SyntaxError {
  reasonCode: string;
  loc: { line: number };
}

const isTypeScript = ({ path, text }: SourceText): boolean => languageOf(path, text)?.id === "typescript";

/** The ways in which a file may be meant, the likeliest first. */
function dialectsOf(source: SourceText): ParserOptions[] {
  const typescript: ParserPlugin = ["typescript", { dts: /\.d\.([\w-]+\.)?[cm]?ts$/.test(source.path) }];
  const typed: ParserPlugin[] = source.path.endsWith(".tsx") ? [typescript, "jsx"] : [typescript];
  const bases: ParserPlugin[][] = isTypeScript(source)
    ? [typed]
    : [["jsx"], ["jsx", ["flow", { all: true }]]];
  const extensions = bases.flatMap((base): ParserPlugin[][] => [
    [...base, ...PROPOSALS, "decorators"],
    [...base, ...PROPOSALS, "decorators-legacy"],
  ]);
  const sourceTypes = /\.m[jt]s$/.test(source.path) ? (["module"] as const) : (["module", "script"] as const);
  return extensions.flatMap((plugins) => sourceTypes.map((sourceType) => ({ plugins, sourceType })));
}

function errorsAs(source: SourceText, dialect: ParserOptions): ParseError[] {
  let errors: BabelError[];
  try {
    errors = (parse(source.text, { ...LENIENT, ...dialect }).errors ?? []) as unknown as BabelError[];
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    errors = [error as BabelError];
  }
  return errors
    .filter(({ reasonCode }) => !(NEEDS_TYPES.has(reasonCode) && isTypeScript(source)))
    .map(({ loc, message }) => ({ line: loc.line, message: message.replace(/\.? \(\d+:\d+\)$/, "") }));
}

/** Bundled, so that JSX, Flow and TypeScript are checked in a project with nothing installed. */
export function errorsInScript(source: SourceText): ParseError[] {
  let furthest: ParseError[] = [];
  for (const dialect of dialectsOf(source)) {
    const errors = errorsAs(source, dialect);
    if (!errors[0]) return [];
    if (errors[0].message.includes("sourceType")) continue;
    if (errors[0].line > (furthest[0]?.line ?? 0)) furthest = errors;
  }
  // Flow's own parser has gone on growing: components, hooks, `as` casts, conditional types.
  const isFlow = /@flow\b/.test(source.text.slice(0, 2000));
  return isFlow ? furthest.map((error) => ({ ...error, doubt: "it may be recent Flow syntax" })) : furthest;
}
