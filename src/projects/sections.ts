/** For a marker's `section`: the value of a top-level key of a JSON file. */
export function jsonKey(key: string): (text: string) => string | undefined {
  return (text) => {
    try {
      return JSON.stringify(JSON.parse(text)[key]);
    } catch {
      // A broken manifest is for the syntax gate to report.
      return undefined;
    }
  };
}

/** For a marker's `section`: a TOML or INI table, such as "tool.ruff", with its sub-tables. */
export function table(name: string): (text: string) => string | undefined {
  return (text) => {
    const tables = text.split(/^[ \t]*(?=\[+[\w."' :-]+\]+[ \t]*(?:#.*)?$)/m).filter((part) => {
      const header = /^\[+([^\]]+)\]/.exec(part)?.[1]?.replace(/["' ]/g, "");
      return header === name || header?.startsWith(`${name}.`);
    });
    return tables.length > 0 ? tables.map((part) => part.trim()).join("\n") : undefined;
  };
}

/** For a marker's `section`: the first match of a pattern, such as a dependency's name. */
export function mention(pattern: RegExp): (text: string) => string | undefined {
  return (text) => text.match(pattern)?.[0];
}

const STRING_OR_COMMENT = /"([^"\n]*)"|'([^'\n]*)'|(?:\/\/|#).*|\/\*[\s\S]*?\*\/|(\])/g;

/** The strings that are listed under a key, in JSON, JavaScript, TOML or YAML. */
export function listUnder(key: string, text: string): string[] {
  const [, rest = ""] = new RegExp(`^[^#/\\n]*\\b${key}["']?\\s*[:=]([\\s\\S]*)`, "m").exec(text) ?? [];
  const block = /^(\s*(- |#).*)+/.exec(rest)?.[0];
  if (block) return [...block.matchAll(/^\s*- +["']?([^"'\s]+)/gm)].flatMap(([, item]) => item ?? []);
  const tokens = /^\s*\[/.test(rest) ? [...rest.matchAll(STRING_OR_COMMENT)] : [];
  const end = tokens.findIndex(([, , , bracket]) => bracket);
  return tokens.slice(0, end).flatMap(([, double, single]) => double ?? single ?? []);
}

/** A plain glob as .gitignore would have it, where one with no slash matches at any depth. */
export function fromRoot(glob: string): string {
  return glob.replace(/^(!?)(\.?\/)?/, "$1/");
}
