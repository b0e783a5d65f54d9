// What a function's body amounts to.
import type { SgNode } from "@ast-grep/napi";
import { anyOf, wordSet } from "../../core/patterns.ts";
import { codeOf, statementsOf } from "../../languages/blocks.ts";
import type { FunctionDefinition } from "../../languages/functions.ts";
import type { Language } from "../../languages/language.ts";
import { lineOf } from "../../languages/nodes.ts";
import { NOT_IMPLEMENTED } from "./wording.ts";

export interface FunctionBody {
  /** "idle" only logs, or hands back a variable. "unimplemented" fails, or logs, with words to that effect. */
  shape: "empty" | "constant" | "idle" | "unimplemented" | "real";
  /** The statement that gives it that shape. */
  code: string;
  line: number;
  docstring: string;
}

const NOTHING = /^(pass|\.\.\.|:|return|\(\)|Unit|)$/;
const LOGS = anyOf(
  /^(console\.\w+|(\w+\.)?_?log(ger|ging)?\.(?!fatal|panic)\w+|warnings\.warn|fmt\.F?print\w*|System\.(out|err)\.\w+)\(/i,
  /^(e?print(ln|f|k)?!?|fprintf|puts|echo|warn|pr_\w+|error_log|NSLog|std::c(out|err))[ (]/i,
);
/** Silences a warning about an unused parameter. */
const TOUCHES = /^(\(void\) ?|void |del |(let )?_ = )[\w(), ]+$/;
const FAILS = anyOf(
  /^(return )?(throw|raise|fail|panic|abort|assert\w*|die|error|fatalError|preconditionFailure|unreachable)\b/i,
  /^(log\.(fatal|panic)\w*|sys\.exit|exit|trigger_error|(anyhow::)?bail!)\(/i,
  /^(return )?([^,(]{1,40}, ){0,3}(errors\.New|fmt\.Errorf|status\.Errorf?|Err|Promise\.reject|Result\.failure)\(/i,
);
const PLACEHOLDER_CALL = /^(return )?((std::|core::)?(todo|unimplemented)! ?[([{]|(kotlin\.)?TODO\()/;
const PLACEHOLDER_MESSAGE = [
  /["'`](TODO|FIXME|TBD|WIP|NYI)\b(?! (item|list|not found))/,
  /["'`](todo|fixme|stub(bed)?|placeholder|unfinished|work in progress)!?["'`:]/i,
];
const LEAVES = /\b(return|yield|break|exit)\b/;

const QUOTED = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`/g;
const INTERPOLATES = /\$[\w{(]|#\{|\\\(/;
const CONSTANT_WORDS =
  wordSet(`return true false null nil none nullptr undefined nan new ok some default promise resolve vec string str
  from into to_string to_owned hashmap hashset arraylist list map set dict tuple array of empty optional collections
  emptylist emptymap emptyset listof mapof setof mutablelistof std vector nullopt bigdecimal decimal zero
  completablefuture completedfuture`);

/** Anything longer is a table or a text that someone wrote out, and no stand-in. */
const LONGEST_CONSTANT = 120;
const LONGEST_FAILURE = 400;
const MOST_STATEMENTS = 6;

export function bodyOf({ body, line }: FunctionDefinition, language: Language): FunctionBody {
  const statements = statementsOf(body);
  const docstring =
    language.id === "python" && isString(statements[0]) ? (statements.shift()?.text() ?? "") : "";
  const examined = statements.length > MOST_STATEMENTS ? statements.slice(0, 1) : statements;
  const codes = examined.map(codeOf);
  const shaped = (shape: FunctionBody["shape"], index: number): FunctionBody => {
    const statement = examined[index];
    return { shape, code: codes[index] ?? "", line: statement ? lineOf(statement) : line, docstring };
  };

  const failure = codes.findIndex(failsAsUnimplemented);
  const isAlwaysReached = !codes.slice(0, failure).some((code) => LEAVES.test(code));
  if (failure !== -1 && isAlwaysReached) return shaped("unimplemented", failure);
  const [first = ""] = codes;
  if (first.startsWith("return ") && isConstant(first)) return shaped("constant", 0);
  if (examined !== statements) return shaped("real", 0);

  const isAside = (code: string): boolean => NOTHING.test(code) || TOUCHES.test(code) || LOGS.test(code);
  const work = codes.filter((code) => !isAside(code) && !setsConstant(code));
  if (work.length > 1) return shaped("real", 0);
  const [result] = work;
  const isFixed = result === undefined || isConstant(result);
  const excuse = codes.findIndex((code) => LOGS.test(code) && saysUnimplemented(code));
  if (excuse !== -1 && (isFixed || /^exit \d+$/.test(result))) return shaped("unimplemented", excuse);
  if (result === undefined) {
    return shaped(codes.every((code) => NOTHING.test(code) || TOUCHES.test(code)) ? "empty" : "idle", -1);
  }
  if (isFixed && !codes.some(setsConstant)) return shaped("constant", codes.indexOf(result));
  return shaped(isFixed || /^return \$?\w+$/.test(result) ? "idle" : "real", codes.indexOf(result));
}

/** The text of the strings in a statement. */
export function stringsIn(code: string): string {
  return (code.match(QUOTED) ?? []).join(" ");
}

function isString(statement: SgNode | undefined): boolean {
  return statement?.kind() === "expression_statement" && statement.child(0)?.kind() === "string";
}

function failsAsUnimplemented(code: string): boolean {
  if (code.length > LONGEST_FAILURE) return false;
  const isConditional = /^assert\b(?![ (!]*(false|0|!")|\w)| (if|unless) /i.test(code.replace(QUOTED, '""'));
  return PLACEHOLDER_CALL.test(code) || (FAILS.test(code) && !isConditional && saysUnimplemented(code));
}

function saysUnimplemented(code: string): boolean {
  if (NOT_IMPLEMENTED.test(code)) return true;
  // A program about to-do lists may well print "TODO".
  if (LOGS.test(code) && !/implement/i.test(code)) return false;
  return PLACEHOLDER_MESSAGE.some((pattern) => pattern.test(code));
}

function setsConstant(code: string): boolean {
  const value = /^(?:\w+ )?\$?\w+ ?:?= ?(.+)$/.exec(code)?.[1];
  return value !== undefined && isConstant(value);
}

function isConstant(code: string): boolean {
  if (code.length > LONGEST_CONSTANT || INTERPOLATES.test(code)) return false;
  const words = code
    .replace(QUOTED, "")
    .replace(/\bas [\w<>[\] ]+$|<[\w, :]*>|\b\w+:(?!:)|[\w.[\]]+\{\}|\b\d[\w.]*/g, " ")
    .match(/[\p{L}_$@]+/gu);
  // Without `return`, a bare word such as `list` or `set` is a call or a variable.
  const isBareName = /^(return )?(?!true|false|nil|null|none|undefined|nan)[a-z_]+$/i.test(code);
  const isMethodCall = /\b(list|map|set|dict|array|str|string|vec|ok|from)\.|^return new$/.test(code);
  return (
    !isBareName && !isMethodCall && (words ?? []).every((word) => CONSTANT_WORDS.has(word.toLowerCase()))
  );
}
