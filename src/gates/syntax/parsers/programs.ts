import { posix } from "node:path";
import { interpreterOf } from "../../../languages/index.ts";
import { kindOf, lineOf } from "../../../languages/nodes.ts";
import type { ParsedFile } from "../../../languages/parse.ts";
import { systemInstallCommand } from "../../../platform/system-packages.ts";
import { allowForNewerSyntax, runExternalParser } from "../external-parser.ts";
import type { ParseError, SyntaxParser } from "../parser.ts";

/** `source.java:3: error: ...`, with or without a column. */
const COMPILER_ERROR = /\bsource\.\w+:(?<line>\d+):(\d+:)? error: (?<message>.*)/g;

/** A grammar takes a keyword that is out of place for a name. */
const strayKeywords =
  (kind: string, keywords: string) =>
  (parsed: ParsedFile): number[] =>
    parsed.root.findAll({ rule: { kind, regex: `^(${keywords})$` } }).map(lineOf);

const TOP_LEVEL_GO = /^(comment|package_clause|(import|const|var|type|function|method)_declaration)$/;

export const gofmt: SyntaxParser = {
  name: "gofmt",
  external: {
    install: systemInstallCommand("go"),
    tolerated: (parsed) => [
      ...parsed.root.namedChildren().flatMap((node) => (TOP_LEVEL_GO.test(kindOf(node)) ? [] : lineOf(node))),
      ...strayKeywords("identifier", "else")(parsed),
    ],
  },
  errorsIn({ text }, signal) {
    const pattern = /^source\.go:(?<line>\d+):\d+: (?<message>.*)/gm;
    return runExternalParser(
      { program: "gofmt", args: ["-e", "-l", "source.go"], file: "source.go", text, pattern },
      signal,
    );
  },
};

export const rustfmt: SyntaxParser = {
  name: "rustfmt",
  external: { install: "rustup component add rustfmt" },
  async errorsIn({ text }, signal) {
    const pattern = /^error(\[\w+\])?: (?<message>.*)\n *--> <stdin>:(?<line>\d+)/gm;
    // From stdin, rustfmt does not go looking for the file's modules.
    const question = { program: "rustfmt", file: "source.rs", text, pattern };
    const asEdition = (edition: string): Promise<ParseError[]> =>
      runExternalParser({ ...question, args: ["--color=never", "--edition", edition] }, signal);
    const errors = await asEdition("2021");
    if (errors.length === 0 || (await asEdition("2015")).length === 0) return [];
    return errors.filter(({ message }) => !/Rust 2024/.test(message));
  },
};

const RECENT_JAVA = [
  /preview feature|not supported in|'_' is a keyword/,
  /^import module /,
  /\b(case|instanceof) [\w.<>]+\(/,
  /\bcase .* when /,
  /^(static )?void main\(/,
];

export const javac: SyntaxParser = {
  name: "javac",
  external: { install: systemInstallCommand("javac") },
  async errorsIn({ text }, signal) {
    const parseOnly = ["-proc:none", "-XDshould-stop.ifError=PARSE", "-XDshould-stop.ifNoError=PARSE"];
    const args = [...parseOnly, "-J-Duser.language=en", "-encoding", "UTF-8", "source.java"];
    const errors = await runExternalParser(
      { program: "javac", args, file: "source.java", text, pattern: COMPILER_ERROR },
      signal,
    );
    return allowForNewerSyntax(errors, text, RECENT_JAVA);
  },
};

export const kotlinc: SyntaxParser = {
  name: "kotlinc",
  external: { install: systemInstallCommand("kotlin") },
  async errorsIn({ path, text }, signal) {
    const file = `source${posix.extname(path)}`;
    const errors = await runExternalParser(
      { program: "kotlinc", args: [file], file, text, pattern: COMPILER_ERROR },
      signal,
    );
    // kotlinc cannot stop after parsing, and goes on to miss the rest of the project.
    return errors.filter(({ message }) =>
      /^(syntax error|expecting|unexpected tokens|unclosed)/i.test(message),
    );
  },
};

export const swiftc: SyntaxParser = {
  name: "swiftc",
  external: { install: systemInstallCommand("swift") },
  errorsIn({ text }, signal) {
    const file = "source.swift";
    return runExternalParser(
      { program: "swiftc", args: ["-parse", file], file, text, pattern: COMPILER_ERROR },
      signal,
    );
  },
};

function isOtherShell(path: string, text: string): boolean {
  return (
    /\.(zsh|zshrc|ksh)$/.test(path) ||
    /^[zk]sh$/.test(interpreterOf(text) ?? "") ||
    text.startsWith("#compdef")
  );
}

export const bash: SyntaxParser = {
  name: "bash",
  external: {
    install: systemInstallCommand("bash"),
    tolerated: strayKeywords("command_name", "then|else|elif|fi|do|done|esac|\\}"),
  },
  async errorsIn({ path, text }, signal) {
    const pattern = /^source\.sh: line (?<line>\d+): (?!warning:|`)(?<message>.*)/gm;
    const script = text.replace(/^[ \t]*@test .*\{/gm, "bats_test() {");
    const args = ["--norc", "-O", "extglob", "-n", "source.sh"];
    const errors = await runExternalParser(
      { program: "bash", args, file: "source.sh", text: script, pattern },
      signal,
    );
    // A shell reads as it goes, so after it has left, a script may hold anything: an archive, another language.
    const lines = text.split("\n");
    const leaves = lines.findIndex((line) => /^(exit\b|exec [\w"$/])/.test(line)) + 1;
    const isTail = (line: number): boolean => leaves > 0 && leaves < line && line <= lines.length - 1;
    return errors.map((error) => {
      if (isOtherShell(path, text)) return { ...error, doubt: "the script is for another shell" };
      return isTail(error.line) ? { ...error, doubt: "the script ends before that line" } : error;
    });
  },
};

/** An operator that starts a line, and arguments passed on without a name. */
const RECENT_RUBY = [/^\s*(&&|\|\||and |or )/, /[(,[{] *(\*\*?|&) *[,)\]}]/];

export const ruby: SyntaxParser = {
  name: "ruby",
  external: {
    install: systemInstallCommand("ruby"),
    tolerated: ({ root }) =>
      root
        .findAll({ rule: { kind: "identifier", regex: "^end$", not: { inside: { kind: "call" } } } })
        .map(lineOf),
  },
  async errorsIn({ text }, signal) {
    // Since 3.4, Ruby only announces errors on this line, and explains them under an excerpt.
    const pattern =
      /\bsource\.rb:(?<line>\d+): (?!warning:)(syntax errors? found[\s\S]*?\n +\| +\^~* )?(?<message>.*)/g;
    // Even under -c, Ruby obeys a `-r` on the `#!` line, which would run a file.
    const script = text.replace(/^#!.*/, "");
    const args = ["--disable=gems,rubyopt", "-Ku", "-c", "source.rb"];
    const errors = await runExternalParser(
      { program: "ruby", args, file: "source.rb", text: script, pattern },
      signal,
    );
    return allowForNewerSyntax(errors, text, RECENT_RUBY);
  },
};

const RECENT_PHP = [
  /\bclone ?\(.*,|\(void\)|\|>/,
  /unexpected token "final", expecting variable/,
  /\b(public|protected|private)\(set\)|\b(public|protected|private) [^(]*\$\w+ \{/,
  /\bconst [?\w|\\]+ \w+ =|\bnew readonly\b|\bnew [\w\\]+\(.*\)(->|::)/,
];

export const php: SyntaxParser = {
  name: "php",
  external: { install: systemInstallCommand("php") },
  async errorsIn({ text }, signal) {
    const pattern = /(Parse|Fatal) error: +(?<message>.*) in source\.php on line (?<line>\d+)/g;
    const args = ["-n", "-d", "short_open_tag=0", "-l", "source.php"];
    const errors = await runExternalParser(
      { program: "php", args, file: "source.php", text, pattern },
      signal,
    );
    return allowForNewerSyntax(errors, text, RECENT_PHP);
  },
};
