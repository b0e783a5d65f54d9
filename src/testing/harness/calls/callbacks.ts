import { wordSet } from "../../../core/patterns.ts";
import { sourceOf } from "./objects.ts";

const KNOWN_WORDS = wordSet(`arguments async await break case catch class const constructor continue
  default delete do else extends false finally for function get if in instanceof let new null of return
  set static super switch this throw true try typeof undefined var void while yield isFinite isNaN
  parseFloat parseInt setTimeout encodeURIComponent decodeURIComponent`);
const LONGEST = 400;

const TEXT = /"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|(?<=[(,=:>]\s*)\/(?![/*])(\\.|[^/\\\n])+\/[a-z]*/g;
const TEMPLATE = /`(\\.|[^`\\])*`/g;
const COMMENT = /(?<=^|\s)\/\/.*|\/\*[\s\S]*?\*\//gm;
/** Neither a property nor a key. */
const VARIABLE = /(?<![\w$#]|[^.]\.)(?!(?<=[{,]\s*)[\w$]+\s*:)[A-Za-z_$][\w$]*/g;
const PARAMETERS = /(?<![\w$])[\w$]*\s*(?<!\b(?:if|for|while|switch)\s*)\([^()]*\)\s*(?:=>|\{)|[\w$]+\s*=>/g;
const DECLARATIONS = /\b(?:const|let|var|class)\s+(?:[[{][^=]*|[\w$]+)/g;

/** An expression on one line for a function that uses no variable from around it. Undefined for any other. */
export function standaloneSource(callable: { name: string }): string | undefined {
  const source = sourceOf(callable);
  if (source.includes("[native code]")) return isGlobal(callable.name) ? callable.name : undefined;
  if (source.length > LONGEST || hasFreeVariables(source.replace(COMMENT, ""))) return undefined;
  const line = source.replace(COMMENT, "").replace(/\s*\n\s*/g, " ");
  // A method's source lacks the keyword.
  return [line, line.replace(/^(async )?/, "$1function ")].find(isExpression);
}

/**
 * It goes by the look of the text. One that it misses throws alike in both versions, and so shows no
 * difference.
 */
function hasFreeVariables(source: string): boolean {
  const code = source
    .replace(TEMPLATE, (template) => template.match(/(?<=\$)\{[^}]*\}/g)?.join(";") ?? "0")
    .replace(TEXT, "0");
  const bindings = [PARAMETERS, DECLARATIONS].flatMap((pattern) => code.match(pattern) ?? []);
  const bound = new Set(bindings.join(" ").match(/[\w$]+/g));
  return (code.match(VARIABLE) ?? []).some((name) => !bound.has(name) && !isGlobal(name));
}

/** Test runners add globals of their own, such as `expect`, and those are in lower case. */
function isGlobal(name: string): boolean {
  return KNOWN_WORDS.has(name) || (/^[A-Z]/.test(name) && name in globalThis);
}

function isExpression(source: string): boolean {
  try {
    return Boolean(new Function(`return (${source});`));
  } catch {
    return false;
  }
}
