/** How mutants are written in one language, and what its compiler would refuse. */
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

/** Reads a list of "a:b", each of which swaps both ways. */
export function pairs(list: string): ReadonlyMap<string, string> {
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

export const BITWISE_SWAPS = { "&": "|", "|": "&", "|=": "&=", "&=": "|=" };
export const BITWISE_AND_SHIFT_SWAPS = { ...BITWISE_SWAPS, "<<": ">>", ">>": "<<" };

/** What most languages with braces have in common. */
export const C_LIKE = { true: "true", false: "false", not: "!", skip: "{}" };
