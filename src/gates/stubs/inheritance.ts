// Many base classes do not say that they are. Their subclasses give them away.
import type { Tree } from "../../platform/git/tree.ts";
import type { StubFunction } from "./functions.ts";

/** What follows a class's own name in its heading, or a Ruby `include`. */
const PARENTS = /(?:\b(?:class|struct|object) \w+ ?(?=[(<:]|extends|final)|^\s*include )([^{]*)/;

/** The stubs whose class is extended, anywhere in the tree, by one that has a method of the same name. */
export async function findOverridden(stubs: readonly StubFunction[], tree: Tree): Promise<StubFunction[]> {
  const ownerOf = ({ candidate }: StubFunction): string =>
    candidate.context.owner?.name.match(/\w+/)?.[0] ?? "";
  const mentions = await tree.grep([...new Set(stubs.map(ownerOf))].filter(Boolean));
  const subclasses = mentions.flatMap(({ file, line, text }) => {
    const parents = PARENTS.exec(text.slice(0, 300))?.[1];
    return parents ? { file, line, parents: new Set(parents.match(/\w+/g)) } : [];
  });
  const texts = await tree.readAll(subclasses.map(({ file }) => file));
  const classes = subclasses.map(({ file, line, parents }) => {
    const below = (texts.get(file) ?? "").split("\n").slice(line - 1);
    return { parents, words: new Set(below.join("\n").match(/\w+[?!]?/g)) };
  });
  return stubs.filter((stub) =>
    classes.some(
      ({ parents, words }) => parents.has(ownerOf(stub)) && words.has(stub.candidate.definition.name),
    ),
  );
}

/**
 * A library's users write its subclasses, so none need be here. A new method may be theirs to supply
 * if it raises the conventional error, and its class either calls it or documents it as its only job.
 */
export function mayBeExtensionPoint({ candidate }: StubFunction, baseText: string): boolean {
  const { body, definition, context } = candidate;
  const { name } = definition;
  const owner = context.owner?.node.text() ?? "";
  const defined = (code: string): string[] => code.match(/(?<=\bdef )(?!__init__|initialize)\w+/g) ?? [];
  if (!/^raise NotImplementedError\b/.test(body.code) || defined(baseText).includes(name)) return false;
  const isDocumented = `${body.docstring}${context.preface}${context.owner?.preface}`.trim() !== "";
  return (
    /type\(self\)|self\.(__class__|class\b)/.test(body.code) ||
    owner.includes(`self.${name}(`) ||
    (isDocumented && defined(owner).length === 1)
  );
}
