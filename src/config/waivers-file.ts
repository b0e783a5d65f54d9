import { type Document, isMap, isSeq, parseDocument, YAMLSeq } from "yaml";
import * as z from "zod";
import { WAIVERS_FILE } from "../core/bookkeeping.ts";
import { UsageError } from "../core/errors.ts";
import { SEVERITIES } from "../core/severity.ts";
import type { Waiver } from "../core/waiver.ts";
import { parseYamlFile, withoutLoneReturns } from "./yaml-file.ts";

const VERSION = 1;
const BLANK = `# Findings that this project has rejected. Remove an entry, and its finding counts again.\nversion: ${VERSION}\n`;

const filled = z.string().trim().min(1, "must not be empty");
const WAIVER = {
  id: z.string("must be a finding's id, in quotes if it looks like a number").trim().toLowerCase(),
  gate: z.string().optional(),
  rule: z.string().optional(),
  file: z.string().optional(),
  severity: z.enum(SEVERITIES).optional(),
  issue: z.string().optional(),
  reason: filled,
  why: filled,
  constraint: z.boolean().optional(),
  date: z.string().optional(),
  claims: z.array(z.string()).optional(),
};

function mapping<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const keys = `The keys here are ${Object.keys(shape).join(", ")}.`;
  return z.strictObject(shape, { error: ({ code }) => (code === "unrecognized_keys" ? keys : undefined) });
}

const versioned = z.object({ version: z.int().min(1).default(VERSION) });
const contents = mapping({ ...versioned.shape, waivers: z.array(mapping(WAIVER)).default([]) });

export function parseWaivers(text: string): Waiver[] {
  const { version } = parseYamlFile(WAIVERS_FILE, text, versioned);
  if (version > VERSION) {
    throw new UsageError(
      `${WAIVERS_FILE} is of version ${version}, from a newer Proofmark.`,
      "Upgrade Proofmark.",
    );
  }
  return parseYamlFile(WAIVERS_FILE, text, contents).waivers;
}

/** The file's text with `waiver` added, or brought up to date. Comments stay. */
export function withWaiver(text: string, waiver: Waiver): string {
  return edited(text.trim() ? text : BLANK, waiver.id, (list, [index], document) => {
    const node = index === undefined ? undefined : list.items[index];
    if (!isMap(node)) return list.add(document.createNode(waiver));
    for (const key of Object.keys(WAIVER) as (keyof Waiver)[]) {
      if (waiver[key] === undefined) node.delete(key);
      else node.set(key, waiver[key]);
    }
  });
}

/** The same text if it has no such waiver. */
export function withoutWaiver(text: string, id: string): string {
  if (!parseWaivers(text).some((waiver) => waiver.id === id)) return text;
  return edited(text, id, (list, indexes) => {
    list.items = list.items.filter((_, index) => !indexes.includes(index));
  });
}

function edited(
  text: string,
  id: string,
  edit: (list: YAMLSeq, indexes: number[], document: Document) => void,
): string {
  const indexes = parseWaivers(text).flatMap((waiver, index) => (waiver.id === id ? [index] : []));
  const document: Document = parseDocument(withoutLoneReturns(text));
  if (!isMap(document.contents)) document.contents = document.createNode({});
  if (!document.has("version")) document.set("version", VERSION);

  const found = document.get("waivers", true) as YAMLSeq | undefined;
  // Under a key with no value there may still be entries that are commented out.
  const list = isSeq(found) ? found : Object.assign(new YAMLSeq(), { commentBefore: commentsOf(found) });
  document.set("waivers", list);
  edit(list, indexes, document);
  list.flow = list.items.length === 0;
  return document.toString({ lineWidth: 0 });
}

function commentsOf(node: Pick<YAMLSeq, "comment" | "commentBefore"> | undefined): string {
  return [node?.commentBefore, node?.comment].filter(Boolean).join("\n");
}
