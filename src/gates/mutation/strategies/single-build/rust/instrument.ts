import fs from "node:fs";
import type { SgNode } from "@ast-grep/napi";
import { groupBy } from "../../../../../core/lists.ts";
import { enclosing, startOf } from "../../../../../languages/nodes.ts";
import { applyWraps, type TextWrap, wrapOf } from "../../../../../languages/wraps.ts";
import { shippedPath } from "../../../../../platform/package.ts";
import { constKeywordOf, loopBodiesIn, type Site } from "./sites.ts";

/** A switch reads the variable of this name and its id as it is compiled, and rustc lists each that was read. */
export const RECEIPT = "PROOFMARK_COMPILED_";

const ALLOW = "#[allow(unused_parens, unused_braces, unused_qualifications)]";
const LITERAL_OR_BREAK =
  /(\b[bc]?r(#*)"[\s\S]*?"\2|"(?:\\[\s\S]|[^"\\])*"|'(?:\\.|[^'\\])'|\/\*.*?\*\/)|\/\*[\s\S]*?\*\/|\/\/.*|\n/g;

/** A part of the instrumented file, in bytes, as the compiler counts. */
export interface Region {
  /** An item with switches in it, one switch with its original, or one mutant's arm of a switch. */
  kind: "item" | "switch" | "arm";
  start: number;
  end: number;
  sites: readonly Site[];
}

export interface InstrumentedFile {
  text: string;
  regions: Region[];
  /** The id of each mutant's switch, by its own. A switch has the id of its first mutant. */
  switches: Map<number, number>;
}

/** A region that is known by its first and last words, which occur nowhere else. */
type Landmark = Pick<Region, "kind" | "sites"> & Pick<TextWrap, "before" | "after">;

/** Puts a file's mutants into it, and keeps its line numbers. `strayTrail` is for code that runs without our variables. */
export function instrument(original: string, sites: readonly Site[], strayTrail: string): InstrumentedFile {
  if (sites.length === 0) return { text: original, regions: [], switches: new Map() };
  const module = `proofmark_switch_${idOf(sites)}`;
  const byItem = [...groupBy(sites, ({ item }) => item.id()).values()];
  const byNode = [...groupBy(sites, ({ node }) => node.id()).values()];
  const items = byItem.map(itemAround);
  const switches = byNode.map((group) => switchAround(group, module));
  const arms = sites.map(
    (site): Landmark => ({ kind: "arm", sites: [site], before: armOf(site), after: "" }),
  );
  const holders = byItem.flatMap(([first]) => first?.item ?? []);
  const unconst = holders.flatMap((item) => constKeywordOf(item) ?? []).map(commentedOut);
  const turns = holders
    .flatMap(loopBodiesIn)
    .map((body) => wrapOf(body, `{ ${pathTo(module, body)}::turn(); `, " }"));

  const code = applyWraps(original, [...items, ...switches, ...turns, ...unconst]);
  const harness = fs.readFileSync(shippedPath("dist/harness/rust/switch.rs"), "utf8");
  const text = `${code}\nmod ${module} {\n${harness}const STRAY_TRAIL: &str = ${JSON.stringify(strayTrail)};\n}\n`;
  const bytes = Buffer.from(text);
  return {
    text,
    regions: [...items, ...switches, ...arms].map((landmark) => locate(landmark, bytes)),
    switches: new Map(byNode.flatMap((group) => group.map(({ mutant }) => [mutant.id, idOf(group)]))),
  };
}

function idOf([first]: readonly Site[]): number {
  return first?.mutant.id ?? 0;
}

function pathTo(module: string, from: SgNode): string {
  return `self::${"super::".repeat(enclosing(from, "mod_item").length)}${module}`;
}

function itemAround(sites: readonly Site[]): Landmark & TextWrap {
  const [{ item, mutant }] = sites as [Site];
  const wrap = wrapOf(item, `/* item ${mutant.id} */ ${ALLOW} `, ` /* end of item ${mutant.id} */`);
  return { ...wrap, kind: "item", sites };
}

/** The original comes first, so that it decides the type and a mutant of another type gets the error. */
function switchAround(sites: readonly Site[], module: string): Landmark & TextWrap {
  const [{ node, mutant, isWholeBody }] = sites as [Site];
  const head = `match ${pathTo(module, node)}::pick(${mutant.id}, option_env!("${RECEIPT}${mutant.id}")) { 0 => `;
  const tail = `, ${sites.map(armOf).join(" ")} _ => loop {} }`;
  const isStatement = sites.some((site) => site.mutant.site === "statement");
  const [open, close] = isWholeBody ? "{}" : "()";
  const wrap =
    isStatement && !isWholeBody
      ? wrapOf(node, `${head}{ `, ` }${tail}`)
      : wrapOf(node, `${open}${head}`, `${tail}${close}`);
  return { ...wrap, kind: "switch", sites };
}

function armOf({ mutant: { id, start, end, replacement }, node }: Site): string {
  const [text, offset] = [node.text(), startOf(node)];
  const code = text.slice(0, start - offset) + replacement + text.slice(end - offset);
  return `/* mutant */ ${id} => ${code.replace(LITERAL_OR_BREAK, (_, kept) => kept ?? " ")},`;
}

/** Most `const fn` are only ever called at run time. The compiler objects where one is not. */
function commentedOut(keyword: SgNode): TextWrap {
  return wrapOf(keyword, "/*", "*/");
}

function locate({ kind, sites, before, after }: Landmark, bytes: Buffer): Region {
  const start = bytes.indexOf(before);
  const last = bytes.indexOf(after, start + Buffer.byteLength(before));
  return { kind, sites, start, end: last + Buffer.byteLength(after) };
}
