import type { SgNode } from "@ast-grep/napi";
import { attributesOf, contentOf } from "../../languages/rust/assertions.ts";

const FOR_TESTS = /^(cfg\((all\()?test\b|(\w+::)*(test|rstest|test_case)\b)/;

const servesTests = (item: SgNode): boolean =>
  attributesOf(item).some((attribute) => FOR_TESTS.test(contentOf(attribute)));

const bodyOf = (item: SgNode): SgNode | null => (item.kind() === "mod_item" ? item.field("body") : null);

function itemsOf(scope: SgNode | null | undefined): SgNode[] {
  return (
    scope?.namedChildren().filter((node) => !/^attribute_item$|comment$/.test(String(node.kind()))) ?? []
  );
}

const withAttributes = (item: SgNode, text = item.text()): string =>
  [...attributesOf(item).map((attribute) => attribute.text()), text].join("\n");

/** One Rust file's code with another's tests, module by module. Without `tests`, the code alone. */
export function graft(code: SgNode, tests?: SgNode | null): string {
  const own = itemsOf(code)
    .filter((item) => !servesTests(item))
    .map((item) => {
      const body = bodyOf(item);
      if (!body) return withAttributes(item);
      const name = item.field("name")?.text();
      const twin = itemsOf(tests).find((other) => bodyOf(other) && other.field("name")?.text() === name);
      const opening = item.text().slice(0, -body.text().length);
      return withAttributes(item, `${opening}{\n${graft(body, twin && bodyOf(twin))}}`);
    });
  const grafted = itemsOf(tests).filter(servesTests);
  return `${[...own, ...grafted.map((item) => withAttributes(item))].join("\n")}\n`;
}
