import type { SgNode } from "@ast-grep/napi";
import { enclosing, findCode, findKinds, kindOf, nameOf, type SyntaxTree } from "../nodes.ts";
import { argumentsOf } from "../tests/assertion-readers.ts";
import type { DeclaredTest, TestDialect, TestMarker } from "../tests/dialect.ts";
import { skipAt } from "../tests/skip-calls.ts";
import { unquote } from "../tests/tokens.ts";

const EXAMPLE = /^([xf]?(it|specify|example|scenario)|its|test|should|focus|skip|pending)$/;
const GROUP = /^[xf]?(describe|context|feature|shared_examples(_for)?)$/;
const METADATA: Record<string, TestMarker["kind"]> = { focus: "focus", pending: "expected-failure" };

type MarksOf = (owner: SgNode) => TestMarker[];

export const rubyTests: TestDialect = {
  tests,
  markersIn: marksIn,
};

function tests({ root }: SyntaxTree): DeclaredTest[] {
  const known = new Map<number, TestMarker[]>();
  const inherited = (owner: SgNode): TestMarker[] => {
    const marks = known.get(owner.id()) ?? [...setupMarks(owner), ...declaredMarks(owner)];
    known.set(owner.id(), marks);
    return marks;
  };
  return findKinds(root, ["method", "call"]).flatMap((node) =>
    (node.is("method") ? testMethod : example)(node, inherited),
  );
}

function testMethod(node: SgNode, inherited: MarksOf): DeclaredTest[] {
  const name = nameOf(node);
  if (!name.startsWith("test_")) return [];
  const owners = enclosing(node, "class", "module");
  const suites = owners.map((owner) => nameOf(owner));
  return [{ name, suites, node, body: node.field("body") ?? node, marks: owners.flatMap(inherited) }];
}

function example(node: SgNode, inherited: MarksOf): DeclaredTest[] {
  if (!EXAMPLE.test(verbOf(node))) return [];
  const block = node.field("block");
  const isAnnounced = /^x?it$/.test(verbOf(node)) && node.field("arguments") !== null;
  if (node.field("receiver") || !(block || isAnnounced)) return [];
  const groups = enclosing(node, "call").filter((call) => GROUP.test(verbOf(call)));
  const marks = [...groups.flatMap(inherited), ...declaredMarks(node)];
  if (!block) marks.push({ kind: "skip", node });
  return [{ name: titleOf(node), suites: groups.map(titleOf), node, body: block ?? undefined, marks }];
}

function verbOf(call: SgNode): string {
  return call.field("method")?.text() ?? "";
}

function titleOf(call: SgNode): string {
  return unquote((argumentsOf(call)[0] ?? call.field("block")?.field("body"))?.text() ?? "");
}

/** What the verb and the metadata say: `xit`, `:focus`, `skip: "why"`. */
function declaredMarks(node: SgNode): TestMarker[] {
  const verb = verbOf(node);
  if (/^(x|skip)/.test(verb)) return [{ kind: "skip", node }];
  if (verb === "pending") return [{ kind: "expected-failure", node }];
  if (verb.startsWith("f") && verb !== "feature") return [{ kind: "focus", node }];
  return argumentsOf(node).flatMap((operand): TestMarker[] => {
    const [, key, value = "true"] =
      /^:?(skip|pending|focus|if|unless)(?:(?::|\s*=>)\s*(.+))?$/s.exec(operand.text()) ?? [];
    if (key === undefined || value === (key === "if" ? "true" : "false")) return [];
    const kind = METADATA[key] ?? "skip";
    if (/^(true$|false$|["'])/.test(value)) return [{ kind, node }];
    return [{ kind, node, condition: key === "if" ? `!(${value})` : value }];
  });
}

/** A skip in `before` or `setup` applies to every test beside it. */
function setupMarks(owner: SgNode): TestMarker[] {
  const members = (owner.field("block") ?? owner).field("body");
  return (members?.children() ?? [])
    .filter((member) => /^(setup|before)$/.test(verbOf(member) || nameOf(member)))
    .flatMap(marksIn);
}

function marksIn(scope: SgNode): TestMarker[] {
  return findCode(scope, ["call", "identifier"], /^(skip|pending|omit)($|[ (])/)
    .filter((node) =>
      /^(body_statement|block_body|then|else|(if|unless)_modifier)$/.test(kindOf(node.parent())),
    )
    .map((node) => skipAt(node, scope, node.text().startsWith("pending") ? "expected-failure" : "skip"));
}
