import path from "node:path";
import { linesOf } from "../core/text.ts";
import { specNamesOf } from "./artifacts.ts";
import { criteriaOf } from "./evidence/criteria.ts";
import { readText } from "./files.ts";
import type { BacklogItem } from "./formats.ts";
import type { Feature } from "./locate.ts";
import { citationsIn, keyOf, requirementsIn } from "./requirements.ts";
import { readState } from "./state.ts";

export interface TracedRequirement {
  id: string;
  text: string;
  /** In PRD.md. */
  line: number;
  /** The names of the specs that cite it, or that its row in TRACEABILITY.md points to. */
  specs: string[];
  /** The ids of the backlog items that carry it. */
  items: string[];
  /** The criteria that answer for it, each as its item's id and its number: "001.2". */
  criteria: string[];
}

/** Each requirement that a feature's PRD asks for, with the specs and the items that carry it. */
export function traceFeature(feature: Feature, items: readonly BacklogItem[]): TracedRequirement[] {
  const read = (name: string): string => readText(feature.project, path.join(feature.dir, name)) ?? "";
  const requirements = requirementsIn(read("PRD.md")).filter(({ isDropped }) => !isDropped);
  const rows = linesOf(read("TRACEABILITY.md"));
  const specs = specNamesOf(feature).map((name) => {
    const pointers = rows.filter((row) => row.includes(path.basename(name, ".md")));
    return { name, keys: keysIn([read(name), ...pointers]) };
  });
  const known = requirements.map(({ id }) => keyOf(id));
  const citedIn = (texts: readonly string[]): string[] =>
    [...keysIn(texts)].filter((key) => known.includes(key));
  const { keepsEvidence } = readState(feature);
  const criteria = items.flatMap((item) => {
    const named = citedIn(textsOf(item));
    // An item that names no requirement stands for the whole of the specs that it points to.
    const pointedTo = specs.filter(({ name }) => item.specReferences?.some((given) => given.includes(name)));
    const ofItem = named.length > 0 ? named : pointedTo.flatMap(({ keys }) => [...keys]);
    const isExact = keepsEvidence && citedIn(item.acceptanceCriteria).length > 0;
    return criteriaOf(item).map(({ number, text }) => ({
      item,
      number,
      keys: isExact ? citedIn([text]) : ofItem,
    }));
  });
  return requirements.map(({ id, text, line }) => {
    const own = criteria.filter(({ keys }) => keys.includes(keyOf(id)));
    return {
      id,
      text,
      line,
      specs: specs.filter(({ keys }) => keys.has(keyOf(id))).map(({ name }) => name),
      items: [...new Set(own.map(({ item }) => item.id))],
      criteria: own.map(({ item, number }) => `${item.id}.${number}`),
    };
  });
}

function textsOf({ title, description, acceptanceCriteria, specReferences, notes }: BacklogItem): string[] {
  return [title, description, ...acceptanceCriteria, ...(specReferences ?? []), notes ?? ""];
}

function keysIn(texts: readonly string[]): Set<string> {
  return new Set(texts.flatMap(citationsIn).map(({ id }) => keyOf(id)));
}
