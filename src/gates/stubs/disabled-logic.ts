// Logic that a function had at the base, and that the change switches off or cuts out.
import type { SgNode } from "@ast-grep/napi";
import { addedLines, type ChangedFile } from "../../core/change.ts";
import type { Observation } from "../../core/finding.ts";
import { clip, listSome, squeeze } from "../../core/text.ts";
import { commentsIn, statementsOf } from "../../languages/blocks.ts";
import {
  branchesIn,
  isMemberName,
  namesIn,
  resultsOf,
  scopeOf,
  valuesOf,
} from "../../languages/data-flow.ts";
import { type FunctionDefinition, functionsOf } from "../../languages/functions.ts";
import { kindOf, lineOf } from "../../languages/nodes.ts";
import { type ParsedFile, parse } from "../../languages/parse.ts";
import { truthOf } from "../../languages/tests/conditions.ts";
import { tokensOf } from "../../languages/tests/tokens.ts";
import { stubFinding } from "./rules.ts";

interface EditedFunction {
  file: string;
  now: FunctionDefinition;
  old: FunctionDefinition;
  head: ParsedFile;
  base: ParsedFile;
  written: ReadonlySet<number>;
}

const BOOLEAN = /^(true|false)$/i;
/** Nobody expects a switch for tracing to be on. */
const FOR_DEBUGGING = /debug|trace|verbose|log|profil/i;

export function disabledLogic(file: ChangedFile): Observation[] {
  const written = addedLines(file);
  const head = file.before && file.after && written.size > 0 ? parse(file.after) : undefined;
  const edited = (head ? functionsOf(head) : []).filter(({ line, endLine }) =>
    [...written].some((number) => line <= number && number <= endLine),
  );
  const base = edited.length > 0 && file.before ? parse(file.before) : undefined;
  if (!head || !base) return [];
  return edited.flatMap((now) => {
    const [old, another] = functionsOf(base).filter(({ name }) => name === now.name);
    if (!old || another) return [];
    const edit = { file: file.path, now, old, head, base, written };
    return [...deadBranches(edit), ...ignoredInputs(edit)];
  });
}

/** An old branch whose condition has gained a part that is always false. */
function deadBranches({ file, now, old, head, written }: EditedFunction): Observation[] {
  const oldCode = squeeze(old.node.text());
  return branchesIn(now.node, head).flatMap(({ node, condition }) => {
    const code = squeeze(condition.text());
    const body = squeeze(node.field("consequence")?.text() ?? "");
    const isRewired =
      written.has(lineOf(condition)) && !oldCode.includes(code) && body !== "" && oldCode.includes(body);
    if (!isRewired || FOR_DEBUGGING.test(code) || truthOf(withConstants(condition, head)) !== false)
      return [];
    const issue = `\`${clip(code, 80)}\` is always false, so \`${now.name}\` never takes this branch.`;
    return stubFinding("logic-disabled", { file, line: lineOf(condition), subject: code, issue });
  });
}

/** A condition's tokens, with the value in place of each of the file's own flags that nothing sets again. */
function withConstants(condition: SgNode, parsed: ParsedFile): string[] {
  const constants = new Map(
    namesIn(condition, parsed).flatMap((name) => {
      const [value, another] = isMemberName(name) ? [] : valuesOf(name, parsed);
      const isFixed = value && !another && !scopeOf(value, parsed) && kindOf(value.parent()) !== "var_spec";
      const isSetAgain = new RegExp(String.raw`\b${name.text().replaceAll("$", "")} ?=(?!=)`, "g");
      return isFixed && BOOLEAN.test(value.text()) && (parsed.text.match(isSetAgain)?.length ?? 0) <= 1
        ? [[name.text(), value.text()] as const]
        : [];
    }),
  );
  return tokensOf(condition.text(), parsed.language.commentSyntax).map(
    (token) => constants.get(token) ?? token,
  );
}

/** A function that shrinks to one result, and no longer looks at most of what it is given. */
function ignoredInputs({ file, now, old, head, base }: EditedFunction): Observation[] {
  const parametersOf = ({ node }: FunctionDefinition): string =>
    squeeze(node.field("parameters")?.text() ?? "");
  const isShrunk = statementsOf(now.body).length === 1 && statementsOf(old.body).length > 1;
  if (!now.body || !old.body || !isShrunk || parametersOf(now) !== parametersOf(old)) return [];
  const usedIn = (body: SgNode, parsed: ParsedFile): string[] =>
    namesIn(body, parsed).map((name) => name.text());
  const [before, after] = [usedIn(old.body, base), usedIn(now.body, head)];
  const inputs = (now.node.field("parameters")?.namedChildren() ?? [])
    .flatMap((parameter) => /\w+/.exec((parameter.field("name") ?? parameter).text())?.[0] ?? [])
    .filter((name) => before.includes(name) && !["self", "cls", "ctx"].includes(name));
  const dropped = inputs.filter((name) => !after.includes(name));
  const isExcused = commentsIn(now.node, head.language).length > 0 || after.includes("arguments");
  if (dropped.length * 2 <= inputs.length || isExcused || resultsOf(now.node, head).length === 0) return [];
  const issue = `\`${now.name}\` still takes ${listSome(dropped)}, but its result no longer depends on that.`;
  return [stubFinding("logic-disabled", { file, line: now.line, subject: now.name, issue })];
}
