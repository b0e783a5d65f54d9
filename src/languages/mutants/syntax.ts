import type { LanguageId } from "../language.ts";

/** How one language spells a break, and what its compiler would refuse. */
export interface MutationSyntax {
  true: string;
  false: string;
  /** Stands before a condition in brackets. */
  not: string;
  /** A statement that does nothing. */
  skip: string;
  /** A value that any function may return. Absent where types are checked before the tests run. */
  nothing?: string;
  /** Operators that it swaps, beyond those that all languages have. */
  swaps?: Readonly<Record<string, string>>;
  /** Functions and methods that take the same arguments and do the opposite. */
  opposites: ReadonlyMap<string, string>;
  /** Matches a condition that declares a name or narrows a type, which the code below it then needs. */
  binds?: RegExp;
  /** An unused variable or import does not compile, so dropped code has to stay in sight. */
  rejectsUnused?: boolean;
  /** The first assignment to a name is its declaration. */
  declaresByAssigning?: boolean;
  /** A function's last expression is its result. */
  returnsLast?: boolean;
  /** The grammar groups `a && b > c` wrongly, so an operand in the tree may not be one in the program. */
  misgroups?: boolean;
}

/** "a:b" swaps both ways. */
function pairs(list: string): ReadonlyMap<string, string> {
  return new Map(
    list.split(/\s+/).flatMap((pair): [string, string][] => {
      const [one = "", other = ""] = pair.split(":");
      return [
        [one, other],
        [other, one],
      ];
    }),
  );
}

const BITS = { "&": "|", "|": "&", "|=": "&=", "&=": "|=" };
const SHIFTS = { ...BITS, "<<": ">>", ">>": "<<" };
const BRACES = { true: "true", false: "false", not: "!", skip: "{}" };

const javascript: MutationSyntax = {
  ...BRACES,
  nothing: "undefined",
  swaps: SHIFTS,
  opposites: pairs(`min:max floor:ceil some:every startsWith:endsWith toLowerCase:toUpperCase
    trimStart:trimEnd padStart:padEnd pop:shift`),
};

const c: MutationSyntax = {
  ...BRACES,
  true: "1",
  false: "0",
  swaps: SHIFTS,
  opposites: pairs("fmin:fmax floor:ceil tolower:toupper"),
};

export const SYNTAXES: Record<LanguageId, MutationSyntax> = {
  javascript,
  typescript: javascript,
  python: {
    true: "True",
    false: "False",
    not: "not ",
    skip: "pass",
    nothing: "None",
    swaps: { ...SHIFTS, "//": "*", "//=": "*=" },
    opposites: pairs("min:max any:all startswith:endswith lower:upper lstrip:rstrip"),
    binds: /:=/,
    declaresByAssigning: true,
  },
  go: {
    ...BRACES,
    swaps: SHIFTS,
    opposites: pairs("Floor:Ceil HasPrefix:HasSuffix TrimPrefix:TrimSuffix ToLower:ToUpper min:max"),
    rejectsUnused: true,
  },
  rust: {
    ...BRACES,
    swaps: SHIFTS,
    opposites: pairs(`min:max floor:ceil any:all starts_with:ends_with to_lowercase:to_uppercase
      trim_start:trim_end saturating_add:saturating_sub checked_add:checked_sub`),
    binds: /\blet\b/,
    returnsLast: true,
  },
  java: {
    ...BRACES,
    swaps: SHIFTS,
    opposites: pairs("min:max floor:ceil anyMatch:allMatch startsWith:endsWith toLowerCase:toUpperCase"),
    binds: /\binstanceof\s+(final\s+)?[\w.]+(<.*>|\[\])?\s*[\w(](?<=[\s>\]].|\()|[^=!<>]=[^=]/,
  },
  kotlin: {
    ...BRACES,
    skip: "Unit",
    opposites: pairs("minOf:maxOf any:all first:last startsWith:endsWith lowercase:uppercase"),
    binds: /\bis\b|[!=]=\s*null\b|\bisNullOr/,
    misgroups: true,
  },
  swift: {
    ...BRACES,
    skip: "_ = 0",
    opposites: pairs("min:max floor:ceil hasPrefix:hasSuffix lowercased:uppercased"),
    binds: /^(let|var|case|#(un)?available)\b/,
    misgroups: true,
  },
  c,
  "kernel-c": { ...c, opposites: pairs("min:max min_t:max_t round_up:round_down") },
  // `<<` is more often a stream than a shift.
  cpp: { ...BRACES, swaps: BITS, opposites: pairs("min:max floor:ceil any_of:all_of front:back") },
  ruby: {
    ...BRACES,
    skip: "nil",
    nothing: "nil",
    opposites: pairs(
      "min:max floor:ceil any?:all? first:last select:reject start_with?:end_with? upcase:downcase",
    ),
    declaresByAssigning: true,
    returnsLast: true,
  },
  php: {
    ...BRACES,
    nothing: "null",
    swaps: SHIFTS,
    opposites: pairs("min:max floor:ceil str_starts_with:str_ends_with strtolower:strtoupper ltrim:rtrim"),
    declaresByAssigning: true,
  },
  shell: { ...BRACES, not: "! ", skip: ":", opposites: new Map(), declaresByAssigning: true },
};
