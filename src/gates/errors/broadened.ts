// Handlers that catch more than they did at the base.
import { type ChangedFile, headLineOf } from "../../core/change.ts";
import type { Observation } from "../../core/finding.ts";
import { linesOf } from "../../core/text.ts";
import { wordsIn } from "../../core/words.ts";
import { type CatchClause, catchClausesIn } from "../../languages/catch-clauses.ts";
import { functionsOf } from "../../languages/functions.ts";
import { lineOf } from "../../languages/nodes.ts";
import { type ParsedFile, parse } from "../../languages/parse.ts";
import { isExplained } from "./excuses.ts";

const HANDLES = /\b(catch|except|rescue)\b/;
const PASSES_ON = /\b(throw|raise|reject)\b/;

export function broadenedIn(file: ChangedFile): Observation[] {
  const { before, after, path } = file;
  if (!before || !after || !HANDLES.test(before.text) || !HANDLES.test(after.text)) return [];
  const [base, head] = [parse(before), parse(after)];
  if (!base || !head) return [];

  // A `try` is known by what it guards, or else by where it stands.
  const earlier = new Map<string | number, CatchClause[]>();
  for (const old of catchClausesIn(base)) {
    for (const key of [old.guarded.join("\n"), headLineOf(file, tryLineOf(old))]) {
      earlier.set(key, [...(earlier.get(key) ?? []), old]);
    }
  }
  const lines = linesOf(after.text);
  return catchClausesIn(head).flatMap((handler) => {
    const old = earlier.get(handler.guarded.join("\n")) ?? earlier.get(tryLineOf(handler)) ?? [];
    if (old.length === 0 || old.some((one) => stopsAll(one, base)) || !stopsAll(handler, head)) return [];
    if (isExplained(handler.node, head.language, lines) && !old.some(hasSameComments(handler))) return [];
    const types = [...new Set(old.flatMap((one) => (one.catchesAll ? [] : one.types)))].join(", ");
    return {
      rule: "broadened-catch",
      file: path,
      line: lineOf(handler.node),
      severity: "P2",
      blocks: "never",
      issue: `This handler now catches every error and passes none on. Before, it ${types ? `caught only ${types}` : "passed errors on"}.`,
      suggestion: "Catch only the errors that you expect, or say in a comment why none may escape.",
    };
  });
}

function tryLineOf({ node }: CatchClause): number {
  return lineOf(node.parent() ?? node);
}

function stopsAll(handler: CatchClause, parsed: ParsedFile): boolean {
  const { catchesAll, statements } = handler;
  return catchesAll && !statements.some((code) => PASSES_ON.test(code)) && !delegates(handler, parsed);
}

/** Whether the error is handed to a function of the same file that may throw. */
function delegates({ heading, statements }: CatchClause, parsed: ParsedFile): boolean {
  const error = wordsIn(heading).at(-1) ?? "";
  const callees = [...statements.join("\n").matchAll(/(#?\w+)\(([^()]*)/g)]
    .filter(([, , given = ""]) => wordsIn(given).includes(error))
    .map(([, name]) => name);
  return functionsOf(parsed).some(({ name, node }) => callees.includes(name) && PASSES_ON.test(node.text()));
}

/** A comment that was there before cannot be the reason for the change. */
function hasSameComments(handler: CatchClause): (old: CatchClause) => boolean {
  const commentsOf = ({ node }: CatchClause): string | undefined =>
    node
      .text()
      .match(/(\/\/|#|\/\*).*/g)
      ?.join();
  const comments = commentsOf(handler);
  return (old) => comments !== undefined && commentsOf(old) === comments;
}
