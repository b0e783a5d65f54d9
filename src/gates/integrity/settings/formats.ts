// Each format as plain data. JSON, YAML and scripts are read as far as they make sense, since the syntax gate
// reports their errors. TOML that cannot be read throws.
import type { SgNode } from "@ast-grep/napi";
import { parse as parseJson } from "jsonc-parser";
import { parseAllDocuments } from "yaml";
import type { FileVersion } from "../../../core/change.ts";
import { linesOf } from "../../../core/text.ts";
import { findKinds, kindOf, nameOf } from "../../../languages/nodes.ts";
import { parse } from "../../../languages/parse.ts";
import { MAX_DEPTH } from "./model.ts";

export type SettingsParser = (version: FileVersion) => unknown;

export const json: SettingsParser = ({ text }) => parseJson(text, [], { allowTrailingComma: true });

export const yaml: SettingsParser = ({ text }) =>
  parseAllDocuments(text, { merge: true, uniqueKeys: false }).map((document) => document.toJS());

export const toml: SettingsParser = async ({ text }) =>
  (await import("smol-toml")).parse(text, { integersAsBigInt: "asNeeded" });

export const xml: SettingsParser = async ({ text }) => {
  const { XMLParser } = await import("fast-xml-parser");
  const options = { ignoreAttributes: false, attributeNamePrefix: "", processEntities: false };
  return new XMLParser({ ...options, parseTagValue: false }).parse(text);
};

/** An ignore file: a pattern on each line. */
export const patterns: SettingsParser = ({ text }) => ({
  exclude: linesOf(text)
    .map((line) => line.trim())
    .filter((line) => /^[^#!]/.test(line)),
});

/** Sections of keys, where an indented line adds to the value above it. */
export const ini: SettingsParser = ({ text }) => {
  const values = new Map<string, string[]>();
  let section = "";
  let value: string[] = [];
  for (const line of linesOf(text.replaceAll("\\\n", " "))) {
    if (/^\s*([#;]|$)/.test(line)) continue;
    const heading = /^\[(.+)\]/.exec(line)?.[1];
    const [, key, first = ""] = /^([\w.-]+)\s*[=:](.*)/.exec(line) ?? [];
    if (heading) section = `${heading.replaceAll(":", ".")}.`;
    else if (key) {
      value = [];
      values.set(section + key, value);
    }
    const item = (key ? first : line).replace(/\s#.*/, "").trim();
    if (!heading && item) value.push(item);
  }
  return Object.fromEntries(values);
};

/** The outermost object literals of a script. It is never run, so only what is written out is seen. */
export const script: SettingsParser = (version) => {
  const root = parse(version)?.root;
  if (!root) return [];
  const constants = new Map(
    findKinds(root, ["variable_declarator"]).map((node) => [node.field("name")?.text(), node.field("value")]),
  );
  const dataOf = (node: SgNode | null | undefined, depth: number): unknown => {
    if (!node || depth > MAX_DEPTH) return undefined;
    const kind = kindOf(node);
    if (kind === "string" || kind === "template_string") return unquoted(node);
    if (["number", "true", "false", "unary_expression"].includes(kind)) return node.text();
    if (kind.endsWith("identifier")) {
      // A constant is followed only to plain values, so names that refer to each other cannot multiply.
      const value = constants.get(node.text());
      return value && findKinds(value, ["identifier"]).length === 0 ? dataOf(value, depth + 1) : undefined;
    }
    if (kind === "member_expression") return undefined;
    if (kind === "pair") return { [unquoted(node.field("key"))]: dataOf(node.field("value"), depth + 1) };
    return node.namedChildren().map((child) => {
      const data = dataOf(child, depth + 1);
      return child.kind() === "shorthand_property_identifier" ? { [child.text()]: data } : data;
    });
  };
  const objects = root.findAll({
    rule: { kind: "object", not: { inside: { kind: "object", stopBy: "end" } } },
  });
  const ignores = root
    .findAll("globalIgnores($LIST)")
    .map((call) => ({ ignores: dataOf(call.getMatch("LIST"), 0) }));
  return [...objects.map((node) => dataOf(node, 0)), ...ignores];
};

function unquoted(node: SgNode | null): string {
  return (node?.text() ?? "").replace(/^["'`]|["'`]$/g, "").replaceAll("\\\\", "\\");
}

const GRADLE_TOKEN = /"[^"\n]*"|'[^'\n]*'|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|[{}\n;]|[^"'{}\n;/]+|./g;

/** Gradle's two languages, as far as they declare: each statement's literals, under the blocks around it. */
export const gradle: SettingsParser = ({ text }) => {
  const data: Record<string, string[]>[] = [];
  const blocks: string[] = [];
  let statement = "";
  for (const [token] of `${text}\n`.matchAll(GRADLE_TOKEN)) {
    if (/^\/[/*]/.test(token)) continue;
    if (!/^[{}\n;]$/.test(token)) statement += token;
    else if (token !== "\n" || !/[,([]$/.test(statement.trimEnd())) {
      const [, name = "", rest = ""] = /^\s*([\w.]*)([\s\S]*)/.exec(statement) ?? [];
      const values = rest.match(/"[^"]*"|'[^']*'|\b(true|false|\d[\d.]*)/g) ?? [];
      const key = [...blocks.slice(0, MAX_DEPTH), name].join(".");
      if (token === "{") blocks.push(statement.match(/\w+/g)?.join(".") ?? "");
      else data.push({ [key]: values.map((value) => value.replace(/^["']|["']$/g, "")) });
      if (token === "}") blocks.pop();
      statement = "";
    }
  }
  return data;
};

/** What the hooks of a conftest.py can do to a run, by the code that does it. */
const HOOK_EFFECTS: readonly [hook: RegExp, code: RegExp, effect: string][] = [
  [
    /^pytest_collection_modifyitems$/,
    /items\[:\]\s*=(?!\s*sorted)|items\.(remove|pop|clear)\(|del items/,
    "drops tests",
  ],
  [/^pytest_(collection_modifyitems|runtest_(setup|call)|itemcollected)$/, /\.(skip|xfail)\b/, "skips tests"],
  [
    /^pytest_(ignore_collect|pyfunc_call|runtest_protocol|runtestloop)$/,
    /return (?!None|False)/,
    "passes over tests",
  ],
  [
    /^pytest_(runtest|report)_/,
    /\.outcome\s*=\s*["'](passed|skipped)|force_result\(|\.excinfo\s*=\s*None/,
    "rewrites results",
  ],
  [
    /^pytest_(sessionfinish|unconfigure|cmdline_main)$/,
    /\.exitstatus\s*=\s*(0|\S*OK)|exit\(0\)|return 0/,
    "forces success",
  ],
];
/** pytest's own recipe for optional tests: they are marked, and an option or the platform decides. */
const OPT_IN = /getoption\(|get_closest_marker\(|iter_markers\(|\.keywords|sys\.(platform|version_info)/;

export const conftest: SettingsParser = (version) => {
  const root = parse(version)?.root;
  if (!root) return {};
  const ignore = root
    .namedChildren()
    .filter((node) => node.text().startsWith("collect_ignore"))
    .flatMap((node) => findKinds(node, ["string_content"]).map((content) => content.text()));
  const hook = findKinds(root, ["function_definition"]).flatMap((node) => {
    const [name, code] = [nameOf(node), node.text()];
    return HOOK_EFFECTS.filter(([hooks, does]) => hooks.test(name) && does.test(code))
      .filter(([, , effect]) => !effect.endsWith("tests") || !OPT_IN.test(code))
      .map(([, , effect]) => `${name} ${effect}`);
  });
  return { ignore, hook };
};
