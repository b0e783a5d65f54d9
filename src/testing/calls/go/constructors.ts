// A value with private fields can be an argument if one of its package's constructors made it. See harness/go/made.go.
import { posix } from "node:path";
import { endOf, kindOf, partsOf, startOf } from "../../../languages/nodes.ts";
import { parseText } from "../../../languages/parse.ts";
import type { BackendRequest, Entry } from "../backend.ts";
import type { Insertion } from "../compiled/source.ts";
import { entriesIn, ownerOf } from "../entries.ts";
import { packageOf, parametersOf, resultsOf, whyUncallable } from "./signature.ts";

const RESULT = "proofmarkResult";

/** The exported functions of the entries' packages that return a type which one of the entries takes. */
export async function findConstructors({ entries, tree }: BackendRequest): Promise<Entry[]> {
  const placeOf = ({ file, parsed }: Entry): string => `${posix.dirname(file)} ${packageOf(parsed)}`;
  const taken = new Set(
    entries.flatMap((entry) =>
      parametersOf(entry).map(({ type }) => `${placeOf(entry)} ${/[\w.]*$/.exec(type.text())}`),
    ),
  );
  const dirs = new Set(entries.map(({ file }) => posix.dirname(file)));
  const files = [...(await tree.paths())].filter(
    (file) => /(?<!_test)\.go$/.test(file) && dirs.has(posix.dirname(file)),
  );
  const isConstructor = (entry: Entry): boolean => {
    const made = /^\*?(\p{Lu}\w*)$/u.exec(resultsOf(entry)[0] ?? "")?.[1];
    const isFunction = entry.definition.isPublic && !ownerOf(entry);
    return isFunction && taken.has(`${placeOf(entry)} ${made}`) && !whyUncallable(entry);
  };
  return [...(await tree.readAll(files))].flatMap(([file, text]) => {
    const parsed = parseText(file, text);
    return parsed ? entriesIn(file, parsed).filter(isConstructor) : [];
  });
}

/** Names a constructor's results if it does not, so that a deferred call can see the first. */
export function nameResults({ definition: { node } }: Entry): { name: string; insertions: Insertion[] } {
  const result = node.field("result") ?? node;
  if (kindOf(result) !== "parameter_list") {
    const insertions = [
      { offset: startOf(result), text: `(${RESULT} ` },
      { offset: endOf(result), text: ")" },
    ];
    return { name: RESULT, insertions };
  }
  const results = partsOf(result);
  const [first] = results;
  const own = first?.field("name")?.text();
  if (first && own === "_")
    return { name: `${RESULT}_`, insertions: [{ offset: startOf(first), text: RESULT }] };
  if (own) return { name: own, insertions: [] };
  const insertions = results.map((one, at) => ({
    offset: startOf(one),
    text: at === 0 ? `${RESULT} ` : "_ ",
  }));
  return { name: RESULT, insertions };
}
