import { languageOf } from "../../../languages/index.ts";
import type { LanguageId } from "../../../languages/language.ts";
import type { ParseError, SourceText, SyntaxParser } from "../parser.ts";
import { toml, xml } from "./formats.ts";
import { gcc, gxx } from "./gcc.ts";
import { bash, gofmt, javac, kotlinc, php, ruby, rustfmt, swiftc } from "./programs.ts";
import { python } from "./python.ts";

/** A parser that is loaded when it is first asked, because most changes need few of them. */
function lazy(name: string, load: () => Promise<(source: SourceText) => ParseError[]>): SyntaxParser {
  return { name, errorsIn: async (source) => (await load())(source) };
}

const babel = lazy("Babel's parser", async () => (await import("./babel.ts")).errorsInScript);
const json = lazy("the JSON parser", async () => (await import("./json.ts")).errorsInJson);
const yaml = lazy("the YAML parser", async () => (await import("./yaml.ts")).errorsInYaml);

const BY_LANGUAGE: Record<LanguageId, SyntaxParser> = {
  javascript: babel,
  typescript: babel,
  python,
  go: gofmt,
  rust: rustfmt,
  java: javac,
  kotlin: kotlinc,
  c: gcc,
  "kernel-c": gcc,
  cpp: gxx,
  shell: bash,
  ruby,
  php,
  swift: swiftc,
};

const BY_NAME: [RegExp, SyntaxParser][] = [
  [/\.(json|jsonc|jsonl|ndjson|ipynb|webmanifest)$/, json],
  [/\.ya?ml$/, yaml],
  [/\.toml$/, toml],
  [/\.(xml|xsd|xslt?|svg|csproj)$/, xml],
];

export function parserFor({ path, text }: SourceText): SyntaxParser | undefined {
  const language = languageOf(path, text);
  return language ? BY_LANGUAGE[language.id] : BY_NAME.find(([name]) => name.test(path))?.[1];
}
