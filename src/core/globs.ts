import picomatch from "picomatch";

/**
 * Tests paths from the repository's root against globs as people write them in .gitignore: one without
 * a slash matches at any depth, a folder covers what is in it, and a later `!glob` takes paths back out.
 */
export function matcher(globs: readonly string[]): (path: string) => boolean {
  const rules = globs.map((written) => {
    const isException = written.startsWith("!");
    const glob = written
      .slice(isException ? 1 : 0)
      .replace(/\/+$/, "")
      .replace(/^\.$/, "**");
    const fromRoot = glob.includes("/") ? glob.replace(/^\.?\//, "") : `**/${glob}`;
    return { isException, matches: picomatch([fromRoot, `${fromRoot}/**`], { dot: true }) };
  });
  return (path) => rules.findLast((rule) => rule.matches(path))?.isException === false;
}
