import type { SgNode } from "@ast-grep/napi";
import { attributesOf, contentOf } from "./assertions.ts";

const FOR_TESTS = /^(cfg\((all\()?test\b|(\w+::)*(test|rstest|test_case)\b)/;

const servesTests = (item: SgNode): boolean =>
  attributesOf(item).some((attribute) => FOR_TESTS.test(contentOf(attribute)));

const bodyOf = (item: SgNode): SgNode | null => (item.kind() === "mod_item" ? item.field("body") : null);

const isPreamble = (node: SgNode): boolean => /^attribute_item$|comment$/.test(String(node.kind()));

function itemsOf(scope: SgNode | null | undefined): SgNode[] {
  return scope?.namedChildren().filter((node) => !isPreamble(node)) ?? [];
}

const withAttributes = (item: SgNode): string =>
  [...attributesOf(item), item].map((node) => node.text()).join("\n");

/** `text` under the item's attributes and comments, which may hold doctests. */
function withPreamble(item: SgNode, text = item.text()): string {
  const lines = [text];
  for (let node = item.prev(); node && isPreamble(node); node = node.prev())
    lines.unshift(node.text().trimEnd());
  return lines.join("\n");
}

/** The items that are compiled only for tests. */
export function testItemsIn(scope: SgNode | null): SgNode[] {
  return itemsOf(scope).flatMap((item) => (servesTests(item) ? [item] : testItemsIn(bodyOf(item))));
}

/** One Rust file's code with another's tests, module by module. Without `tests`, the code alone. */
export function graft(code: SgNode, tests?: SgNode | null): string {
  const own = itemsOf(code)
    .filter((item) => !servesTests(item))
    .map((item) => {
      const body = bodyOf(item);
      if (!body) return withPreamble(item);
      const name = item.field("name")?.text();
      const twin = itemsOf(tests).find((other) => bodyOf(other) && other.field("name")?.text() === name);
      const opening = item.text().slice(0, -body.text().length);
      return withPreamble(item, `${opening}{\n${graft(body, twin && bodyOf(twin))}}`);
    });
  const grafted = itemsOf(tests).filter(servesTests);
  return `${[...own, ...grafted.map(withAttributes)].join("\n")}\n`;
}
