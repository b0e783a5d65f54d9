import type { SgNode } from "@ast-grep/napi";
import { lineOf } from "../nodes.ts";
import type { Parsed } from "../parse.ts";
import { truthOf } from "./conditions.ts";
import { DIALECTS } from "./dialects/index.ts";
import type { Mark, TestCase } from "./model.ts";
import { reachOf } from "./reach.ts";
import { tokensOf } from "./tokens.ts";

/** A mark that may apply. It has a condition only if that depends on something. */
export interface Hindrance extends Omit<Mark, "node"> {
  line: number;
}

const EXIT = /(process\.|os\._|System\.|(std::)?process::)exit\(0?\)|os\.Exit\(0\)/;
const exitsByScope = new WeakMap<Parsed, Map<number, Mark[]> | "none">();

/** All that may keep a test from running or counting: its marks, calls in its body, and the code around it. */
export function hindrancesOf(test: TestCase, parsed: Parsed): Hindrance[] {
  const { id } = parsed.language;
  const { body, node } = test;
  const called = (body ? (DIALECTS[id]?.marksIn?.(body) ?? []) : []).map((mark) => {
    const conditions = [mark.condition ?? [], reachOf(mark.node, body ?? node, parsed).conditions].flat();
    return { ...mark, condition: conditions.length > 0 ? allOf(conditions) : undefined };
  });
  const exits = [parsed.root, body].flatMap((scope) => (scope ? earlyExitsIn(scope, parsed) : []));
  const around = reachOf(node, parsed.root, parsed).conditions.map(
    (condition): Mark => ({ kind: "skip", node, condition: `!(${condition})` }),
  );
  return [...test.marks, ...called, ...exits, ...around].flatMap(({ kind, node, condition, subtest }) => {
    const applies = condition === undefined || truthOf(tokensOf(condition, id));
    return applies === false
      ? []
      : [{ kind, line: lineOf(node), condition: applies ? undefined : condition, subtest }];
  });
}

/** Ending the process with success, before the scope's last statement, passes whatever has yet to run. */
function earlyExitsIn(scope: SgNode, parsed: Parsed): Mark[] {
  const known = exitsByScope.get(parsed) ?? (EXIT.test(parsed.text) ? new Map<number, Mark[]>() : "none");
  exitsByScope.set(parsed, known);
  if (known === "none") return [];
  const marks =
    known.get(scope.id()) ??
    scope
      .namedChildren()
      .flatMap((child) => (child.kind() === "statement_list" ? child.namedChildren() : child))
      .slice(0, -1)
      .filter((statement) => statement.text().search(EXIT) === 0)
      .map((node): Mark => ({ kind: "skip", node }));
  known.set(scope.id(), marks);
  return marks;
}

function allOf(conditions: readonly string[]): string {
  return conditions.map((condition) => `(${condition})`).join(" && ");
}
