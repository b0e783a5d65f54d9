import { javascript } from "../javascript/index.ts";
import type { Language } from "../language.ts";

export const typescript: Language = {
  ...javascript,
  id: "typescript",
  name: "TypeScript",
  extensions: [".ts", ".mts", ".cts"],
  interpreters: ["ts-node", "tsx", "deno", "bun"],
  // Qt keeps its translations as XML in .ts files.
  claims: (_path, text) => !/^\s*<(\?xml|!DOCTYPE TS)/.test(text),
  grammar: "TypeScript",
  kinds: {
    ...javascript.kinds,
    strings: ["string", "template_string", "regex"],
    identifiers: [...javascript.kinds.identifiers, "type_identifier"],
  },
};

/** A grammar of its own, because `<T>value` is a cast in one and an element in the other. */
export const tsx: Language = {
  ...typescript,
  extensions: [".tsx"],
  interpreters: [],
  grammar: "Tsx",
  kinds: { ...typescript.kinds, strings: javascript.kinds.strings },
};
