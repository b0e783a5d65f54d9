// Edits of HTML and XML that keep each element whole. Edits of single pieces mostly just break a tag.
import type { Weighted } from "./chance.ts";
import { type EditContext, someConstant } from "./edit.ts";

/** An element, and the text on both sides of it. One that is never closed has no content and no end tag. */
interface Element {
  before: string;
  name: string;
  attributes: string;
  content: string;
  isClosed: boolean;
  after: string;
}

/** Gives what takes the element's place. */
type ElementEdit = (element: Element, context: EditContext) => string;

const TAG = /<(\/?)([a-z][\w:.-]*)((?:\s[^<>]*|\/)?)>/gi;
const ATTRIBUTE = /\s+[\w:.-]+(?:="[^"]*"|='[^']*')?/g;
const NAME = /^[a-z][\w:-]*$/i;
const LONGEST_TEXT = 2000;
const SPACES = [" ", " ", "  ", "\n", "\n\n", "\t", "\u00a0"];
const NODES = "a &amp; &lt; &nbsp; &#233; &#x0; <!--a--> <![CDATA[a]]> <br> <b></b> * _ ` \\ | [a] # 1. - é";
const ATTRIBUTE_VALUES = ["", "", "0", "1", "2", "-1", "1.5", "a", "a b", "a&quot;b", "(a)", "é"];

export function elementsIn(text: string): Element[] {
  const found: Element[] = [];
  const open: { element: Element; end: number }[] = [];
  for (const { 0: tag, 1: slash, 2: name = "", 3: attributes = "", index } of text.matchAll(TAG)) {
    const end = index + tag.length;
    const [before, after] = [text.slice(0, index), text.slice(end)];
    if (!slash) {
      const element = { before, name, attributes, content: "", isClosed: false, after };
      found.push(element);
      if (!attributes.endsWith("/")) open.push({ element, end });
      continue;
    }
    const at = open.findLastIndex(({ element }) => element.name === name);
    const [start] = at < 0 ? [] : open.splice(at);
    if (start) Object.assign(start.element, { content: text.slice(start.end, index), isClosed: true, after });
  }
  return found;
}

export function markupOf({ name, attributes, content, isClosed }: Element): string {
  return `<${name}${attributes}>${content}${isClosed ? `</${name}>` : ""}`;
}

/** One edit, chosen by chance, for half of the texts that have a tag. */
export function editMarkup(text: string, context: EditContext): string | undefined {
  const { chance, touched, nearby } = context;
  const all = elementsIn(text);
  if (all.length === 0 || chance.oneIn(2)) return undefined;
  const named = [touched, nearby].map(({ strings }) => all.filter(({ name }) => strings.includes(name)));
  const element = chance.one(chance.one([...named, all].filter(({ length }) => length > 0)) ?? []) as Element;
  if (chance.oneIn(12)) return markupOf(element);
  const edited = element.before + (chance.weighted(EDITS) ?? rename)(element, context) + element.after;
  return edited.length > LONGEST_TEXT ? markupOf(element) : edited;
}

const rename: ElementEdit = (element, context) => markupOf({ ...element, name: someName(context) });

const wrap: ElementEdit = (element, context) => {
  const model = context.chance.oneIn(2) ? someElement(context) : undefined;
  const { name = someName(context), attributes = "" } = model?.isClosed ? model : {};
  const around = (content: string): string =>
    markupOf({ ...element, name, attributes, content, isClosed: true });
  return element.isClosed && context.chance.oneIn(2)
    ? markupOf({ ...element, content: around(element.content) })
    : around(markupOf(element));
};

const recount: ElementEdit = (element, { chance }) =>
  chance.one(["", element.content, markupOf(element).repeat(2), markupOf({ ...element, content: "" })]) ?? "";

/** Puts something beside the element, at either end of its content, or in place of that. */
const addNode: ElementEdit = (element, context) => {
  const [node, whole, { content }] = [someNode(context), markupOf(element), element];
  const contents = element.isClosed ? [node, node + content, content + node, node + content + node] : [];
  const inside = contents.map((other) => markupOf({ ...element, content: other }));
  return context.chance.one([node + whole, whole + node, ...inside]) ?? whole;
};

const changeAttribute: ElementEdit = (element, context) => {
  const { chance } = context;
  const own = chance.one(element.attributes.match(ATTRIBUTE) ?? []) ?? "";
  const isOwn = own !== "" && chance.oneIn(2);
  const name = isOwn ? own.trim().split("=")[0] : someName(context);
  const value = (chance.oneIn(3) && someConstant("strings", context)) || chance.one(ATTRIBUTE_VALUES);
  const borrowed = chance.one(someElement(context)?.attributes.match(ATTRIBUTE) ?? []) ?? "";
  const given = ` ${name}="${value}"`;
  const added = chance.one([given, given, given, ` ${name}`, borrowed]);
  const others = isOwn ? element.attributes.replace(own, "") : element.attributes;
  return markupOf({ ...element, attributes: added + others });
};

const EDITS: Weighted<ElementEdit> = [
  [2, rename],
  [3, wrap],
  [2, recount],
  [6, addNode],
  [3, changeAttribute],
];

function someElement({ chance, peers }: EditContext): Element | undefined {
  return chance.one(elementsIn(chance.one(peers.texts) ?? ""));
}

function someName(context: EditContext): string {
  const constant = someConstant("strings", context) ?? "";
  return NAME.test(constant) ? constant : (someElement(context)?.name ?? "a");
}

function someNode(context: EditContext): string {
  const { chance } = context;
  const other = chance.oneIn(3) ? someElement(context) : undefined;
  if (other) return markupOf(other);
  const constant = someConstant("strings", context) ?? "a";
  return chance.one([chance.one(SPACES), chance.one(NODES.split(" ")), constant]) ?? "";
}
