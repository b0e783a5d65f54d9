// Other names for a skip: `const maybe = online ? it : it.skip`, or such a choice made in place.
import type { SgNode } from "@ast-grep/napi";
import type { SyntaxTree } from "../nodes.ts";
import { findKinds, nameOf } from "../nodes.ts";
import type { TestMarker } from "../tests/dialect.ts";

export interface SkipAlias {
  /** What it stands for: `it`, `test` or `describe`. */
  name: string;
  skip: TestMarker;
}

const DECLARER = /^(x?)(it|test|describe)(\.skip)?$/;

export function aliasesIn({ root, text }: SyntaxTree): Map<string, SkipAlias> {
  if (!/[=?:]\s*(x(it|test|describe)|(it|test|describe)\.skip)\b/.test(text)) return new Map();
  return new Map(
    findKinds(root, ["variable_declarator"]).flatMap((node): [string, SkipAlias][] => {
      const [name, alias] = [nameOf(node), aliasOf(node.field("value"))];
      return alias && /^\w+$/.test(name) ? [[name, alias]] : [];
    }),
  );
}

export function aliasOf(expression: SgNode | null): SkipAlias | undefined {
  const node = expression?.is("parenthesized_expression") ? expression.child(1) : expression;
  if (!node) return undefined;
  const condition = node.field("condition")?.text();
  const branches = condition ? [node.field("consequence"), node.field("alternative")] : [node];
  const declarers = branches.map((branch) => DECLARER.exec(branch?.text() ?? ""));
  const skips = declarers.map((found) => Boolean(found?.[1] || found?.[3]));
  const name = declarers[0]?.[2];
  if (!name || !skips.includes(true)) return undefined;
  if (!skips.includes(false)) return { name, skip: { kind: "skip", node } };
  return { name, skip: { kind: "skip", node, condition: skips[0] ? condition : `!(${condition})` } };
}
