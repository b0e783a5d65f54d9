// Edits of JSON settings, as text, so that comments, order and layout stay.
import {
  applyEdits,
  getNodeValue,
  type JSONPath,
  modify,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";

const PRETTIER_WIDTH = 80;
/** A key whose value is a list with one string on each line. */
const TALL_LIST = /^(.*": )\[\n((?:[ \t]*"(?:[^"\\\n]|\\.)*",?\n)+)[ \t]*\]/gm;

export function withDefault(text: string, keys: string[], value: unknown): string {
  return valueAt(text, keys) === undefined ? withValue(text, keys, value) : text;
}

export function withValue(text: string, keys: JSONPath, value: unknown): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length, eol: "\n" };
  const source = treeOf(text) ? text : `${text.trim() === "" ? "" : `${text.trimEnd()}\n`}{}\n`;
  return withShortLists(applyEdits(source, modify(source, keys, value, { formattingOptions })), source);
}

/** Prettier puts a list on one line if it fits. A list that was tall before the edit stays so. */
function withShortLists(edited: string, original: string): string {
  return edited.replace(TALL_LIST, (tall, key: string, items: string, offset: number) => {
    const line = `${key}[${items.trim().replace(/\n\s*/g, " ")}]`;
    const comma = edited[offset + tall.length] === "," ? 1 : 0;
    return line.length + comma <= PRETTIER_WIDTH && !original.includes(tall) ? line : tall;
  });
}

export function valueAt(text: string, keys: string[]): unknown {
  const tree = treeOf(text);
  let value = tree && getNodeValue(tree);
  for (const [depth, key] of keys.entries()) {
    if (value === undefined) break;
    if (typeof value !== "object" || value === null || Array.isArray(value)) {
      throw new Error(`${depth === 0 ? "the file" : `"${keys.slice(0, depth).join(".")}"`} is not an object`);
    }
    value = value[key];
  }
  return value;
}

function treeOf(text: string): ReturnType<typeof parseTree> {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return tree;
  const line = text.slice(0, first.offset).split("\n").length;
  throw new Error(`line ${line} is not JSON (${printParseErrorCode(first.error)})`);
}
