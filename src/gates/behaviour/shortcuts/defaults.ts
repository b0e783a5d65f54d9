// `?? 21`, `or 21` and `.get(key, 21)` absorb a failure too, when the value that they stand in for is
// never there.
import type { SgNode } from "@ast-grep/napi";
import { addedLines, type ChangedFile } from "../../../core/change.ts";
import { unquoted } from "../../../languages/data-flow.ts";
import type { LanguageId, NodePattern } from "../../../languages/language.ts";
import { endOf, lineOf, partsOf, startOf } from "../../../languages/nodes.ts";
import { parse } from "../../../languages/parse.ts";
import { roleOf } from "../../../languages/roles.ts";
import type { Tree } from "../../../platform/git/tree.ts";
import type { Fallback } from "./fallbacks.ts";

/** Zero, one and an empty text are everyone's defaults. */
const VALUE = String.raw`([2-9]|\d[\d.]+|["']\w[^"'\n]*["'])`;
const HINT = new RegExp(String.raw`(\?\?|\|\||\bor|\bget(attr)?\(.*,) ${VALUE}`);

interface DefaultSyntax {
  forms: NodePattern[];
  /** An expression that fails. */
  canary: string;
}

const SYNTAX: Partial<Record<LanguageId, DefaultSyntax>> = {
  javascript: {
    forms: [{ kind: "binary_expression", regex: String.raw`(\?\?|\|\|) ${VALUE}$` }],
    canary: '(() => { throw new Error("canary"); })()',
  },
  python: {
    forms: [
      { kind: "boolean_operator", regex: ` or ${VALUE}$` },
      { kind: "call", regex: String.raw`(\.get|^getattr)\([^()]*, ${VALUE}\)$` },
    ],
    // An argument is worked out whether or not it is needed, so this is a value that no test can accept.
    canary: "object()",
  },
};

/** The defaults that are put into existing code, and whose value an old test holds. */
export async function newDefaultsIn(file: ChangedFile, base: Tree): Promise<Fallback[]> {
  const { before, after } = file;
  const parsed = before && after && HINT.test(after.text) ? parse(after) : undefined;
  const syntax = parsed && SYNTAX[parsed.language.family];
  if (!before || !parsed || !syntax) return [];
  const written = addedLines(file);
  const broken = (node: SgNode): string =>
    parsed.text.slice(0, startOf(node)) + syntax.canary + parsed.text.slice(endOf(node));
  const defaults = syntax.forms
    .flatMap((rule) => parsed.root.findAll({ rule }))
    .filter((node) => written.has(lineOf(node)) && !/\benv(iron)?\b/.test(node.text()))
    .flatMap((node): Fallback | [] => {
      const answer = partsOf(node.field("arguments") ?? node).at(-1);
      if (!answer || before.text.includes(answer.text())) return [];
      return {
        file: file.path,
        answer,
        whenUsed: broken(answer),
        whenTried: broken(node),
        handles: "absence",
        value: "data",
      };
    });
  const textOf = ({ answer }: Fallback): string => unquoted(answer.text());
  const inTests = (await base.grep(defaults.map(textOf))).filter((match) => roleOf(match.file) === "test");
  return defaults.filter((one) => inTests.some(({ text }) => text.includes(textOf(one))));
}
