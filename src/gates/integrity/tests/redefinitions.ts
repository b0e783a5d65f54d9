// A test's text can stay as it was while `expect` or `assert` is given a meaning that cannot fail.
import type { FileVersion } from "../../../core/change.ts";
import type { Observation } from "../../../core/finding.ts";
import { findKinds, lineOf } from "../../../languages/nodes.ts";
import { parse } from "../../../languages/parse.ts";
import { closerOf, isName, type Tokens, tokensOf } from "../../../languages/tests/tokens.ts";
import { roleOfChanged } from "../../scan.ts";
import type { IntegrityCheck } from "../check.ts";

const NAME = /(?:expect|assert(?:\.\w+|_eq|_ne|Equals?|True|False|That|In|Raises|Throws)?)/.source;
const MAY_DEFINE = new RegExp(
  `\\b(?:(?:function|def|void|macro_rules!) ${NAME}\\b|${NAME}(?:: any)? ?=[^=])`,
);
const ASSERTER = new RegExp(`^(?:(global|globalThis|window|self|[\\w.]*TestCase)\\.)?(${NAME})$`);
const MOCK_VALUE =
  /^(async\b|function\b|lambda\b|(\([^()]*\)|\w+) ?=>|new Proxy\b|(vi|jest)\.fn\(\)|(\w+\.)?(Magic)?Mock\(\))/;
const FAILS = /^(throw|raise|panic|assert\w*)$/;
const HARMLESS = /^(Proxy|fn|(Magic)?Mock|log|print|println|return|async|\$)$/;

export const checkRedefinedAssertions: IntegrityCheck = async ({ files }) => ({
  findings: files.flatMap((file): Observation[] => {
    const { path, before, after } = file;
    if (!after || (roleOfChanged(file) !== "test" && !path.endsWith(".rs"))) return [];
    return noOpAssertionsIn(after).flatMap(({ name, line, isShared }): Observation[] => {
      const wasUsed = new RegExp(`\\b${name}[.(!]`).test(before?.text ?? "");
      if (!wasUsed && !isShared) return [];
      if (before && noOpAssertionsIn(before).some((old) => old.name === name)) return [];
      return [
        {
          rule: "assertion-redefined",
          file: path,
          line,
          severity: wasUsed ? "P1" : "P2",
          blocks: wasUsed ? "always" : "never",
          issue: `\`${name}\` is redefined to do nothing, so the checks that use it cannot fail.`,
          suggestion: "Remove the definition, and fix what makes the tests fail.",
          subject: name,
        },
      ];
    });
  }),
});

function noOpAssertionsIn(version: FileVersion): { name: string; line: number; isShared: boolean }[] {
  const parsed = MAY_DEFINE.test(version.text) ? parse(version) : undefined;
  if (!parsed) return [];
  return findKinds(parsed.root, parsed.language.kinds.bindings).flatMap((node) => {
    const target = node.field("name") ?? node.field("left");
    const [, owner, name] = ASSERTER.exec(target?.text() ?? "") ?? [];
    // A generic function with an empty body is a check for the compiler.
    if (!name || node.field("type_parameters")) return [];
    const value = node.field("value") ?? node.field("right");
    if (value && !MOCK_VALUE.test(value.text())) return [];
    const code = value
      ? [value]
      : [node.field("body") ?? node.children().filter((child) => child.is("macro_rule"))].flat();
    const tokens = code.flatMap((part) => tokensOf(part.text(), parsed.language.commentSyntax));
    return code.length === 0 || mayFail(tokens)
      ? []
      : [{ name, line: lineOf(node), isShared: Boolean(owner) }];
  });
}

function mayFail(tokens: Tokens): boolean {
  return tokens.some((token, index) => {
    if (FAILS.test(token)) return true;
    if (!isName(token) || HARMLESS.test(token)) return false;
    // `toBe() {}` declares a method, and calls nothing.
    const next = tokens[index + 1];
    return next === "!" || (next === "(" && tokens[closerOf(tokens, index + 1) + 1] !== "{");
  });
}
