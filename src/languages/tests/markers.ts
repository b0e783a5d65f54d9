import type { SgNode } from "@ast-grep/napi";
import { lineOf } from "../nodes.ts";
import type { ParsedFile } from "../parse.ts";
import { truthOf } from "./conditions.ts";
import type { ParsedTest, TestMarker } from "./dialect.ts";
import { reachabilityOf } from "./reachability.ts";
import { tokensOf } from "./tokens.ts";

/** A mark that may apply. It has a condition only if that depends on something. */
export interface ActiveMarker extends Omit<TestMarker, "node"> {
  line: number;
}

const EXIT = /(process\.|os\._|System\.|(std::)?process::)exit\(0?\)|os\.Exit\(0\)/;
const exitsByScope = new WeakMap<ParsedFile, Map<number, TestMarker[]> | "none">();

/** All that may keep a test from running or counting: its marks, calls in its body, and the code around it. */
export function activeMarkersOf(test: ParsedTest, parsed: ParsedFile): ActiveMarker[] {
  const { language } = parsed;
  const { body, node } = test;
  const called = (body ? (language.testDialect?.markersIn?.(body) ?? []) : []).map((mark) => {
    const conditions = [
      mark.condition ?? [],
      reachabilityOf(mark.node, body ?? node, parsed).conditions,
    ].flat();
    return { ...mark, condition: conditions.length > 0 ? allOf(conditions) : undefined };
  });
  const exits = [parsed.root, body].flatMap((scope) => (scope ? earlyExitsIn(scope, parsed) : []));
  const around = reachabilityOf(node, parsed.root, parsed).conditions.map(
    (condition): TestMarker => ({ kind: "skip", node, condition: `!(${condition})` }),
  );
  return [...test.marks, ...called, ...exits, ...around].flatMap(({ kind, node, condition, subtest }) => {
    const applies = condition === undefined || truthOf(tokensOf(condition, language.commentSyntax));
    return applies === false
      ? []
      : [{ kind, line: lineOf(node), condition: applies ? undefined : condition, subtest }];
  });
}

/** Ending the process with success, before the scope's last statement, passes whatever has yet to run. */
function earlyExitsIn(scope: SgNode, parsed: ParsedFile): TestMarker[] {
  const known =
    exitsByScope.get(parsed) ?? (EXIT.test(parsed.text) ? new Map<number, TestMarker[]>() : "none");
  exitsByScope.set(parsed, known);
  if (known === "none") return [];
  const marks =
    known.get(scope.id()) ??
    scope
      .namedChildren()
      .flatMap((child) => (child.kind() === "statement_list" ? child.namedChildren() : child))
      .slice(0, -1)
      .filter((statement) => statement.text().search(EXIT) === 0)
      .map((node): TestMarker => ({ kind: "skip", node }));
  known.set(scope.id(), marks);
  return marks;
}

function allOf(conditions: readonly string[]): string {
  return conditions.map((condition) => `(${condition})`).join(" && ");
}
