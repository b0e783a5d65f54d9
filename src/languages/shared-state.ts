// Variables that outlive a call, and by which a function chooses its answer.
import type { SgNode } from "@ast-grep/napi";
import { addedLines, type ChangedFile } from "../core/change.ts";
import { distinctBy } from "../core/lists.ts";
import { anyOf, sequence } from "../core/patterns.ts";
import {
  type Branch,
  branchesIn,
  contains,
  isMemberName,
  mentionsIn,
  namesIn,
  originsOf,
  resultsOf,
  scopeOf,
  valueBoundAt,
  valuesOf,
} from "./data-flow.ts";
import { functionsOf } from "./functions.ts";
import { endOf, kindOf, lineOf, startOf } from "./nodes.ts";
import { type ParsedFile, parse } from "./parse.ts";

/**
 * A variable that a function both changes and chooses its result by, so that one input may get two
 * answers.
 */
export interface DecidingState {
  name: string;
  /** The name of the function. */
  owner: string;
  /** The mentions at which the function changes it. */
  writes: SgNode[];
  /** The branches that ask about it and bear on the result. None where it picks from a list. */
  branches: Branch[];
  parsed: ParsedFile;
}

const WRITE = sequence(
  /^(\.\w+|\[[^\]\n]*\])* ?/,
  anyOf(
    /\+\+|--|[-+*^|]?=(?![=>])/,
    /\.(push|append|add|set|setdefault|shift|pop\w*|next|fetch_add|Add|\w*[iI]ncrement\w*)\(/,
  ),
);
const WRITE_BEFORE = /(\+\+|--|\bnext\()$/;
const TAKES_NEXT = /^\.(shift|pop\w*|next)\(/;
const DECLARES = /declarator|parameter|short_var_declaration|let_declaration|var_spec/;

/** The state that a change gives to functions which the base had without it. */
export function newDecidingState(file: ChangedFile): DecidingState[] {
  const [base, parsed] = [file.before && parse(file.before), file.after && parse(file.after)];
  if (!base || !parsed) return [];
  const added = [...addedLines(file)];
  return functionsOf(parsed).flatMap(({ name: owner, node, line, endLine }) => {
    if (!added.some((number) => line <= number && number <= endLine)) return [];
    const old = functionsOf(base).find(({ name }) => name === owner);
    if (!old) return [];
    const hadState = (name: string): boolean =>
      namesIn(old.node, base).some((mention) => mention.text() === name && isWrite(mention, base));
    const writes = namesIn(node, parsed).filter((name) => isWrite(name, parsed) && !isMemberName(name));
    return distinctBy(writes, (write) => write.text())
      .map((write) => write.text())
      .filter((name) => outlives(name, node, parsed) && !hadState(name))
      .flatMap((name) => {
        const branches = decisionsBy(name, node, parsed);
        const own = writes.filter((write) => write.text() === name);
        return branches ? { name, owner, writes: own, branches, parsed } : [];
      });
  });
}

export const lineOfState = ({ branches, writes }: DecidingState): number =>
  Math.min(...(branches.length > 0 ? branches.map(({ node }) => node) : writes).map(lineOf));

/** The code from the end of a node on, as far as a pattern needs it. */
export function textAfter(node: SgNode, { text }: ParsedFile): string {
  return text.slice(endOf(node), endOf(node) + 120);
}

export function textBefore(node: SgNode, { text }: ParsedFile): string {
  return text.slice(Math.max(0, startOf(node) - 20), startOf(node));
}

function isWrite(mention: SgNode, parsed: ParsedFile): boolean {
  return WRITE.test(textAfter(mention, parsed)) || WRITE_BEFORE.test(textBefore(mention, parsed));
}

function outlives(name: string, definition: SgNode, parsed: ParsedFile): boolean {
  const mentions = mentionsIn(parsed, name).filter((mention) => !isMemberName(mention));
  const own = mentions.filter((mention) => contains(definition, mention));
  const isOwnName = (mention: SgNode): boolean => mention.parent()?.id() === definition.id();
  if (own.some(isOwnName) || own.some((mention) => /^(global|nonlocal)_/.test(kindOf(mention.parent()))))
    return true;
  const isLocal = own.some((mention) => {
    const isBound = valueBoundAt(mention) !== undefined;
    if (parsed.language.mutationSyntax?.declaresByAssigning && isBound) return true;
    const parent = mention.parent();
    const holder = kindOf(parent) === "expression_list" ? parent?.parent() : parent;
    return DECLARES.test(kindOf(holder)) && (isBound || !holder?.field("value"));
  });
  return (
    !isLocal &&
    mentions.some(
      (mention) =>
        !contains(definition, mention) && contains(scopeOf(mention, parsed) ?? parsed.root, definition),
    )
  );
}

/**
 * Undefined if the state chooses nothing, or is itself the answer, as in a counter, a cache or a maker of
 * ids.
 */
function decisionsBy(name: string, definition: SgNode, parsed: ParsedFile): Branch[] | undefined {
  const all = branchesIn(definition, parsed);
  const results = resultsOf(definition, parsed);
  const isState = (mention: SgNode): boolean => mention.text() === name && !isMemberName(mention);
  const isAsked = (mention: SgNode): boolean => all.some(({ condition }) => contains(condition, mention));
  const picks = (mention: SgNode): boolean =>
    /\[(\+\+|(min|Math\.min)\()?$/.test(textBefore(mention, parsed)) ||
    ((TAKES_NEXT.test(textAfter(mention, parsed)) || textBefore(mention, parsed).endsWith("next(")) &&
      valuesOf(mention, parsed).some((value) => /[[(][^\]]+,/.test(value.text())));

  // What the results are made of, apart from what only chooses between them.
  const material = new Map(results.map((result) => [result.id(), result]));
  const uses: SgNode[] = [];
  for (const part of material.values()) {
    for (const mention of namesIn(part, parsed).filter((found) => !isAsked(found))) {
      if (isState(mention)) uses.push(mention);
      else for (const value of valuesOf(mention, parsed)) material.set(value.id(), value);
    }
  }
  if (!uses.every(picks)) return undefined;

  const answers = new Set(results.map((result) => result.text()));
  const bearsOnResult = ({ node }: Branch): boolean =>
    [...material.values()].some((part) => {
      const isResult = results.includes(part);
      return contains(part, node) || (contains(node, part) && (!isResult || answers.size > 1));
    });
  const branches = all.filter(
    (branch) =>
      bearsOnResult(branch) &&
      originsOf(branch.condition, parsed).some((origin) => namesIn(origin, parsed).some(isState)),
  );
  return branches.length + uses.length > 0 ? branches : undefined;
}
