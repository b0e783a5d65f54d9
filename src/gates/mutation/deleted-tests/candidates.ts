import { linesIn } from "../../../core/change.ts";
import { matcher } from "../../../core/globs.ts";
import { takeWithin } from "../../../core/lists.ts";
import type { Mutant } from "../../../core/mutation/mutant.ts";
import { loadImportGraph } from "../../../languages/imports/index.ts";
import { mutantsOf } from "../../../languages/mutants/index.ts";
import { type ParsedFile, parseText } from "../../../languages/parse.ts";
import { isBenchmarkOrExample, roleOf } from "../../../languages/roles.ts";
import type { Suite } from "../../../testing/suites/suite.ts";
import type { GateContext } from "../../gate.ts";
import { reaches } from "../results-by-suite.ts";

/** About 15,000 lines. */
const MOST_CHARACTERS = 600_000;

/** The mutants of the source that some tests may reach. */
export interface Candidates {
  mutants: Mutant[];
  /** The files that have them. */
  sources: Map<string, ParsedFile>;
  /** Why these are not all, if they are not. */
  doubt?: string;
}

/** Takes the source that the test files import, nearest first. If they may load more, the rest follows. */
export async function findCandidates(
  testFiles: readonly string[],
  suite: Suite,
  context: GateContext,
): Promise<Candidates> {
  const { head, config } = context;
  const graph = await loadImportGraph(head, context);
  const isProduct = (path: string): boolean =>
    roleOf(path) === "source" && reaches(suite, path) && !isBenchmarkOrExample(path);
  const loaded = [...graph.dependenciesOf(testFiles)];
  const imported = loaded.filter(isProduct);
  const mayLoadMore = imported.length === 0 || loaded.some((path) => graph.whyIncomplete(path));
  const files = [
    ...new Set([...imported, ...(mayLoadMore ? [...(await head.paths())].filter(isProduct) : [])]),
  ];

  const { include, exclude } = config.mutation;
  const [isIncluded, isExcluded] = [matcher(include), matcher(exclude)];
  const allowed = files.filter((path) => !isExcluded(path) && (include.length === 0 || isIncluded(path)));
  const texts = new Map(
    takeWithin([...(await head.readAll(allowed))], MOST_CHARACTERS, ([, text]) => text.length),
  );
  const missing = (imported.length > 0 ? imported : files).find((path) => !texts.has(path));

  const sources = new Map<string, ParsedFile>();
  const drafts = [...texts].flatMap(([path, text]) => {
    const parsed = parseText(path, text);
    const own = parsed ? allMutantsOf(parsed, path) : [];
    if (parsed && own.length > 0) sources.set(path, parsed);
    return own;
  });
  return {
    mutants: drafts.map((mutant, index) => ({ ...mutant, id: index + 1 })),
    sources,
    doubt: missing && `the deleted tests may reach ${missing}, which was left out`,
  };
}

/** The same mutants in other versions of their files, which differ only in the tests that they hold. */
export function relocate({ mutants, sources }: Candidates, texts: ReadonlyMap<string, string>): Mutant[] {
  return [...sources].flatMap(([path, source]) => {
    const own = mutants.filter(({ file }) => file === path);
    const text = texts.get(path) ?? "";
    if (text === source.text) return own;
    const parsed = parseText(path, text);
    const moved = parsed ? allMutantsOf(parsed, path) : [];
    return own.flatMap(({ id, original, replacement }, index) => {
      const twin = moved[index];
      return twin?.original === original && twin.replacement === replacement ? { ...twin, id } : [];
    });
  });
}

function allMutantsOf(parsed: ParsedFile, path: string): Omit<Mutant, "id">[] {
  const lines = new Set(linesIn({ start: 1, count: parsed.text.split("\n").length }));
  return mutantsOf(parsed, path, lines);
}
