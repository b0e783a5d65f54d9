import { anyOf } from "../../../core/patterns.ts";
import { systemInstallCommand } from "../../../platform/system-packages.ts";
import { runExternalParser } from "../external-parser.ts";
import type { ParseError, SyntaxParser } from "../parser.ts";

// The file is compiled alone, without the project's headers and flags. So most of what gcc says is about names
// that it has not been told of, and a macro that it does not know looks just like broken syntax.

const DIAGNOSTIC = /^source\.\w+:(?<line>\d+):(\d+:)? (fatal error|error|warning): (?<message>.*)/gm;
const UNKNOWN_NAME = anyOf(
  /unknown type name|undeclared|implicit declaration|defaults to 'int'|does not name a/,
  /not (been )?declared|is not a (member|template|class|type)|incomplete type/,
);
const MALFORMED = /^(expected |stray |missing terminating .* character$)/;
/** No macro can mend these. */
const UNTERMINATED = /^(unterminated (#|comment)|#(endif|else|elif) (without|after))/;
/** These do not follow from a name that was unknown further up. */
const UNFINISHED =
  /^expected (',' or )?';' before ('}'|'(return|if|for|while|int)')|at end of input$|^missing terminating/;
const MACRO = /\b([A-Z][A-Z0-9]*_\w*|(?!NULL\b|EOF\b)[A-Z]{3,}\d*|_\w+)\b/;

/** Keeps the system's headers where they exist, drops every other, and leaves each line its number. */
function withoutOwnHeaders(text: string): string {
  const replace = (line: string, index: number): string => {
    if (!/^\s*#\s*(include|import|embed|error)/.test(line) || line.endsWith("\\")) return line;
    const header = /^\s*#\s*include\s*(<\w[\w/+-]*(\.h)?>)/.exec(line)?.[1];
    const comment = /\/\*(?!.*\*\/)/.test(line) ? "/*" : "";
    if (!header) return comment;
    return `#if __has_include(${header})\n#include ${header}\n#endif\n#line ${index + 1}\n${comment}`;
  };
  // A `#line` in a branch that is not taken has no effect, so each branch ends with one too.
  const renumber = (line: string, index: number): string =>
    /^\s*#\s*(else|elif|endif)/.test(line) && !/\\$|\/\*(?!.*\*\/)/.test(line)
      ? `${line}\n#line ${index + 2}`
      : line;
  return text.split("\n").map(replace).map(renumber).join("\n");
}

function syntaxErrors(diagnostics: ParseError[], text: string): ParseError[] {
  const lines = text.split("\n");
  const unknown = diagnostics.filter(({ message }) => UNKNOWN_NAME.test(message)).map(({ line }) => line);
  const malformed = diagnostics.filter(({ message }) => MALFORMED.test(message));

  const isCertain = ({ line, message }: ParseError): boolean => {
    const nearby = lines.slice(Math.max(0, line - 3), line + 1).filter((code) => !code.startsWith("#"));
    if (MACRO.test(nearby.join("\n").replace(/"[^"\n]*"|\/\/.*/g, ""))) return false;
    const reach = UNFINISHED.test(message) ? line - 1 : 0;
    return !unknown.some((at) => reach <= at && at <= line);
  };
  const doubt = "it may rest on a macro or a type from the project's headers";
  // After one error gcc skips ahead, so those that follow prove nothing.
  const first = malformed.slice(0, 1).map((error) => (isCertain(error) ? error : { ...error, doubt }));
  return [...diagnostics.filter(({ message }) => UNTERMINATED.test(message)), ...first];
}

function compiler(name: string, file: string, standard: string): SyntaxParser {
  return {
    name,
    external: { install: systemInstallCommand(name) },
    async errorsIn({ text }, signal) {
      const args = ["-fsyntax-only", `-std=${standard}`, "-fno-diagnostics-color", file];
      const compile = (types: string[]): Promise<ParseError[]> => {
        const standIns = types.map((type) => `typedef int ${type};`).join(" ");
        const alone = `${standIns}\n#line 1\n${withoutOwnHeaders(text)}`;
        return runExternalParser({ program: name, args, file, text: alone, pattern: DIAGNOSTIC }, signal);
      };
      const diagnostics = await compile([]);
      // gcc passes over a whole function whose parameter has an unknown type, so declare those and ask again.
      const types = diagnostics.flatMap(
        ({ message }) => /^unknown type name '(\w+)'/.exec(message)?.[1] ?? [],
      );
      return syntaxErrors(types.length > 0 ? await compile(types) : diagnostics, text);
    },
  };
}

export const gcc = compiler("gcc", "source.c", "gnu17");
export const gxx = compiler("g++", "source.cpp", "gnu++2a");
