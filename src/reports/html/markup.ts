// The only way to make HTML. Whatever is put into the template is text, unless the template made it.
const ENTITIES: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&#39;",
  // The page may be printed to a CI log, whose runner obeys `::` after a line break, and `##[` anywhere.
  "\n": "&#10;",
  "#": "&#35;",
};

/** A joiner or a selector that is part of an emoji comes first, so that it is passed over. */
const UNSEEN = /\p{ExtPict}\p{EMod}?\uFE0F?\u200D?|(?![\t\n])([\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{DI}])/gu;
const SPELLED_OUT = /(⟨U\+[0-9A-F]{4,6}⟩)/;

class Markup {
  readonly #source: string;

  constructor(source: string) {
    this.#source = source;
  }

  toString(): string {
    return this.#source;
  }
}

export type { Markup };

/** `false` and `undefined` leave nothing, so that `condition && html` reads well. */
export type HtmlContent = Markup | string | number | false | undefined | readonly HtmlContent[];

const unindented = new WeakMap<TemplateStringsArray, string[]>();

/** Safe between tags, and in an attribute that is in quotes and is neither a URL nor a handler. */
export function html(template: TemplateStringsArray, ...values: HtmlContent[]): Markup {
  const parts = unindented.get(template) ?? template.map(unindent);
  unindented.set(template, parts);
  return new Markup(parts.map((part, index) => part + sourceOf(values[index])).join(""));
}

/** Text in which each character that would hide, or reorder its neighbours, stands out. */
export function revealed(text: string): HtmlContent {
  return spellOut(text)
    .split(SPELLED_OUT)
    .map((part, index) => (index % 2 === 1 ? html`<span class="unseen">${part}</span>` : part));
}

function unindent(part: string): string {
  return part.replace(/\n *(<)?/g, (_, tag?: string) => (tag ? "\n<" : " "));
}

function sourceOf(content: HtmlContent): string {
  if (content instanceof Markup) return content.toString();
  if (Array.isArray(content)) return content.map(sourceOf).join("");
  if (content === false || content === undefined) return "";
  return spellOut(String(content)).replace(/[&<>"'\n]|#(?=#)/g, (found) => ENTITIES[found] ?? "");
}

function spellOut(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(UNSEEN, (found, unseen?: string) => {
    const code = unseen?.codePointAt(0)?.toString(16).toUpperCase();
    return code === undefined ? found : `⟨U+${code.padStart(4, "0")}⟩`;
  });
}
