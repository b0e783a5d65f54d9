import { printParseErrorCode, visit } from "jsonc-parser";
import { lineAt, type ParseError, type SourceText } from "../parser.ts";

/** Files whose readers are known to take comments and trailing commas. */
const LENIENT_FILES = [
  /\.jsonc$/,
  /(^|\/)(tsconfig|jsconfig)[^/]*\.json$/,
  /(^|\/)(\.vscode|\.devcontainer|\.zed|tsconfigs?)\//,
  /(^|\/)\.?(eslintrc|babelrc|oxlintrc|devcontainer|deno|turbo|tslint|typedoc|pyrightconfig|cspell)\.json$/,
  /(^|\/)(appsettings|launchSettings)[^/]*\.json$/,
];
const STRICT_FILES = /(^|\/)(package|composer)\.json$|\.ipynb$/;

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function errorsInLines(text: string): ParseError[] {
  return text
    .split("\n")
    .flatMap((line, index) =>
      line.trim() === "" || isJson(line) ? [] : { line: index + 1, message: "Not a JSON value" },
    );
}

/** "CommaExpected" as "Comma expected". */
function inWords(code: string): string {
  return code.replace(/(?<=.)[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
}

function errorsInDocument(path: string, text: string): ParseError[] {
  const disallowComments = STRICT_FILES.test(path);
  // Nobody writes a comment by accident, so one marks the file as JSONC.
  let allowTrailingComma = LENIENT_FILES.some((name) => name.test(path));
  visit(text, { onComment: () => (allowTrailingComma = !disallowComments) });

  const errors: ParseError[] = [];
  const onError = (code: number, offset: number, _length: number, line: number): void => {
    const isClosing = errors.length === 0 && /[\]}]/.test(text.charAt(offset));
    const before = isClosing ? text.slice(0, offset).trimEnd() : "";
    if (before.endsWith(",")) errors.push({ line: lineAt(text, before.length), message: "Trailing comma" });
    else errors.push({ line: line + 1, message: inWords(printParseErrorCode(code)) });
  };
  visit(text, { onError }, { disallowComments, allowTrailingComma, allowEmptyContent: true });
  return errors;
}

export function errorsInJson({ path, text }: SourceText): ParseError[] {
  if (isJson(text)) return [];
  if (/\.(jsonl|ndjson)$/.test(path)) return errorsInLines(text);
  const isJsonLines = isJson(text.split("\n", 1)[0] ?? "") && errorsInLines(text).length === 0;
  return isJsonLines ? [] : errorsInDocument(path, text);
}
