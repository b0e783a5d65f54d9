// Writes mutants into Go source without knowing any type, so that untyped constants and generics need no care.
import type { SgNode } from "@ast-grep/napi";
import { distinctBy } from "../../../../../core/lists.ts";
import { applyMutant, type Mutant } from "../../../../../core/mutation/mutant.ts";
import { parseWith } from "../../../../../languages/grammars.ts";
import { endOf, kindOf, lineOf, startOf } from "../../../../../languages/nodes.ts";
import type { ParsedFile } from "../../../../../languages/parse.ts";
import { applyWraps, type TextWrap, wrapOf } from "../../../../../languages/wraps.ts";
import {
  isDeclaration,
  keepAssignments,
  nodeAround,
  renameLabels,
  restOfBlock,
  statementAround,
} from "./regions.ts";

export const HARNESS = "proofmarkswitch";

const TRUTH_OPERATOR = /^([<>]=?|[=!]=|&&|\|\||!)$/;
const TRUTH_REPLACEMENT = /^(!|\((true \|\||false &&) )/;
const DECLARES = /:=|\b(var|const|type)\b/;
const STRING = /^"[^"]*"$/;
const TRACED_ERROR = /^(?!\s).*?proofmark-(plain|switch|around)-(\d+)\.go:\d/gm;

export interface Switch {
  mutant: Mutant;
  /** The top-level declaration that it is in. */
  owner: SgNode;
  /** The code that the mutated copy stands beside. */
  original: SgNode[];
  copy: string;
  form: "truth" | "text" | "statements";
  /** Its statements hold labels or declarations, so the original too may fail to compile within a branch. */
  isDelicate: boolean;
}

/** Where a compiler's complaint lies: in a plain copy, in a switch's copy, or elsewhere in a switch's declaration. */
export interface TracedError {
  place: string;
  id: number;
}

/** Undefined for a mutant that cannot be switched, as in `var timeout = 5 * time.Second`. */
export function switchFor(mutant: Mutant, { root, text }: ParsedFile): Switch | undefined {
  const { start, end, site, replacement } = mutant;
  const node = nodeAround(root, start, end);
  const owner = [node, ...node.ancestors()].at(-2);
  if (!owner || mayOrphanImport(mutant, text)) return undefined;
  const inPlace = { mutant, owner, original: [node], copy: replacement, isDelicate: false };
  const isWhole = site === "expression" && startOf(node) === start && endOf(node) === end;
  if (isWhole && (isTruth(node) || TRUTH_REPLACEMENT.test(replacement))) return { ...inPlace, form: "truth" };

  const first = statementAround(node);
  if (!first) {
    const isText = isWhole && STRING.test(node.text()) && STRING.test(replacement);
    return isText ? { ...inPlace, form: "text" } : undefined;
  }
  const declares = isDeclaration(first) || (site !== "expression" && DECLARES.test(replacement));
  const original = declares ? restOfBlock(first) : [first];
  const isDelicate = declares || renameLabels(original, "").length > 0;
  const range = { start: startOf(first), end: endOf(original.at(-1) ?? first) };
  const copy = isDelicate ? adaptedCopy(mutant, owner, range) : mutatedSlice(mutant, text, range);
  return { mutant, owner, original, copy, form: "statements", isDelicate };
}

/**
 * The wraps that put a file's switches in. Line directives keep each line's number. In a traced build they give each
 * piece of code a file name of its own instead, which `readTracedErrors` finds in what Go says.
 */
export function wrapsFor(switches: readonly Switch[], text: string, isTraced: boolean): TextWrap[] {
  const mark = (place: string, { mutant }: Switch, line: number): string =>
    `/*line ${isTraced ? `proofmark-${place}-${mutant.id}.go` : ""}:${line}:1*/`;
  const checks = switches
    .filter((each) => isTraced || lostWords(each.mutant).length > 0)
    .flatMap((each) => {
      const plain = plainCopy(each, text);
      return plain ? `\n${mark("plain", each, 1)}${plain}\n` : [];
    });
  const branches = switches.map((each) => {
    const [first = each.owner, last = first] = [each.original[0], each.original.at(-1)];
    const line = lineOf(first);
    const copy = `${mark("switch", each, line)}${each.copy}${mark("around", each, line)}`;
    return { start: startOf(first), end: endOf(last), ...branchesOf(each, copy) };
  });
  const moved = switches.flatMap(({ original, isDelicate }) => (isDelicate ? original : []));
  return [
    ...(isTraced ? switches : []).map((each) =>
      wrapOf(each.owner, mark("around", each, lineOf(each.owner)), ""),
    ),
    ...branches,
    ...distinctBy(moved, startOf).flatMap(keepAssignments),
    { start: text.length, end: text.length, before: checks.join(""), after: "" },
  ];
}

export function readTracedErrors(output: string): TracedError[] {
  return [...output.matchAll(TRACED_ERROR)].map(([, place = "", id]) => ({ place, id: Number(id) }));
}

function branchesOf({ mutant: { id }, form }: Switch, copy: string): Pick<TextWrap, "before" | "after"> {
  const on = `${HARNESS}.On(${id})`;
  if (form === "statements") return { before: `if ${on} { ${copy} } else { `, after: " }" };
  if (form === "text") return { before: `${HARNESS}.Text(${id}, ${copy}, `, after: ")" };
  // A comparison has no type of its own, so this also fits where a named boolean type is wanted.
  return { before: `(${on} == true && (${copy}) || ${on} == false && (`, after: "))" };
}

function isTruth(node: SgNode): boolean {
  return /^(true|false)$/.test(kindOf(node)) || TRUTH_OPERATOR.test(node.field("operator")?.text() ?? "");
}

type Range = Pick<TextWrap, "start" | "end">;

function mutatedSlice(mutant: Mutant, text: string, { start, end }: Range): string {
  return text.slice(start, mutant.start) + mutant.replacement + text.slice(mutant.end, end);
}

/** The mutated statements of a range, fit to stand in a branch beside the original. */
function adaptedCopy(mutant: Mutant, owner: SgNode, range: Range): string {
  const offset = startOf(owner);
  const text = applyMutant(owner.text(), {
    ...mutant,
    start: mutant.start - offset,
    end: mutant.end - offset,
  });
  const [start, rest] = [range.start - offset, endOf(owner) - range.end];
  const first = statementAround(nodeAround(parseWith("go", text), start, start + 1));
  const statements = (first ? restOfBlock(first) : []).filter((each) => endOf(each) <= text.length - rest);
  const wraps = [...renameLabels(statements, `_${mutant.id}`), ...statements.flatMap(keepAssignments)];
  return applyWraps(text, wraps).slice(start, -rest);
}

/**
 * The mutated function under the name `_`, which Go checks and vets but makes no code for. In a switch, the original
 * branch would hide that the mutant leaves a variable unused.
 */
function plainCopy({ mutant, owner, original: [first] }: Switch, text: string): string | undefined {
  const name = owner.field("name");
  const literal = first?.ancestors().findLast((outer) => kindOf(outer) === "func_literal");
  if (name) {
    const rest = mutatedSlice(mutant, text, { start: endOf(name), end: endOf(owner) });
    return `${text.slice(startOf(owner), startOf(name))}_${rest}`;
  }
  if (!literal) return undefined;
  return `func _${mutatedSlice(mutant, text, { start: startOf(literal) + "func".length, end: endOf(literal) })}`;
}

function lostWords({ original, replacement }: Mutant): string[] {
  const wordsOf = (code: string): string[] => code.match(/[\p{L}_][\p{L}\p{N}_]*/gu) ?? [];
  return wordsOf(original).filter((word) => !wordsOf(replacement).includes(word));
}

/** No copy within the file can show that an import has lost its last use. */
function mayOrphanImport(mutant: Mutant, text: string): boolean {
  const qualifiers = lostWords(mutant).filter((word) => mutant.original.includes(`${word}.`));
  if (qualifiers.length === 0) return false;
  const root = parseWith("go", applyMutant(text, mutant));
  const any = [{ kind: "identifier" }, { kind: "package_identifier" }];
  const isUsed = (name: string): boolean =>
    root.findAll({ rule: { any, regex: `^${name}$` } }).some((use) => kindOf(use.parent()) !== "import_spec");
  return qualifiers.some(
    (name) => new RegExp(`(^|[^.\\w])${name}\\.`).test(mutant.original) && !isUsed(name),
  );
}
