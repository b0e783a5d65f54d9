// Ways to write a long list of words or patterns so that it can be read.

/** The words of a list that has white space between them. */
export function wordSet(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

/** One pattern that matches any of several. They must all have the same flags, which it takes. */
export function anyOf(first: RegExp, ...others: RegExp[]): RegExp {
  return new RegExp([first, ...others].map(({ source }) => source).join("|"), first.flags);
}

/** One pattern that matches several, one after another. They too must all have the same flags. */
export function sequence(first: RegExp, ...others: RegExp[]): RegExp {
  return new RegExp([first, ...others].map(({ source }) => `(?:${source})`).join(""), first.flags);
}
