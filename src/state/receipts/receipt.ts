import type { TreeId } from "../../core/change.ts";
import { UsageError } from "../../core/errors.ts";
import { PROFILES, type Profile, type ToolUse } from "../../core/gates.ts";
import { tryParseJson } from "../../core/json.ts";
import type { Route } from "../../core/route.ts";
import type { GateRow, Verdict } from "../../core/verdict.ts";

const STATEMENT_TYPE = "https://in-toto.io/Statement/v1";
const PREDICATE_FAMILY = "urn:proofmark:receipt:v";
const PREDICATE_TYPE = `${PREDICATE_FAMILY}1`;

export interface TreeRange {
  base: TreeId;
  tree: TreeId;
}

/** A program, a folder of dependencies or a package manager's record of one, as a run found it. */
export interface EnvironmentEntry {
  kind: "program" | "dependencies";
  /** Its path from the repository's root or, if it lies outside, its file name. */
  name: string;
  digest: string;
  /** A path, or the name of a program on PATH. It never leaves the machine that earned the receipt. */
  location?: string;
}

/** An in-toto statement that the change from one tree to another passed. */
export interface Receipt {
  _type: typeof STATEMENT_TYPE;
  subject: [{ name: "tree"; digest: { gitTree: TreeId } }];
  predicateType: typeof PREDICATE_TYPE;
  predicate: {
    base: TreeId;
    /** The base and the subject without Proofmark's bookkeeping. Receipts are found and chained by these. */
    code: TreeRange;
    profile: Profile;
    route: Route;
    gates: (Pick<GateRow, "gate" | "result" | "reason" | "gaps"> & { off?: true })[];
    tools: ToolUse[];
    /** What the gates ran with. The first release did not record it. */
    environment?: EnvironmentEntry[];
    /** Present when the verdict was merged from the files of so many shards. */
    shards?: number;
    models: string[];
    selfReviewed: boolean;
    /** The ids of the findings that would have counted but for a waiver. */
    waivers: string[];
    proofmark: string;
    issuedAt: string;
  };
}

/** What a receipt states that the verdict does not. */
export interface ReceiptDetails {
  code: TreeRange;
  gatesOff: readonly string[];
  waivers: string[];
  environment: EnvironmentEntry[];
  shards?: number;
  proofmark: string;
  issuedAt: string;
}

export function receiptFor(verdict: Verdict, { gatesOff, ...details }: ReceiptDetails): Receipt {
  const { change, profile, route, gates, review } = verdict;
  const tools = new Map(gates.flatMap((row) => row.tools ?? []).map((tool) => [JSON.stringify(tool), tool]));
  return {
    _type: STATEMENT_TYPE,
    subject: [{ name: "tree", digest: { gitTree: change.tree } }],
    predicateType: PREDICATE_TYPE,
    predicate: {
      base: change.base,
      profile,
      route,
      gates: gates.map(({ gate, result, reason, gaps }) => ({
        gate,
        result,
        reason,
        gaps,
        ...(gatesOff.includes(gate) && { off: true }),
      })),
      tools: [...tools.values()],
      models: review?.models ?? [],
      selfReviewed: review?.selfReviewed ?? false,
      ...details,
    },
  };
}

/** Text that is no whole receipt proves nothing, and gives undefined. `source` names it to the user. */
export function parseReceipt(text: string, source: string): Receipt | undefined {
  const receipt = tryParseJson(text) as Receipt | undefined;
  const type = String(receipt?.predicateType);
  if (type !== PREDICATE_TYPE && type.startsWith(PREDICATE_FAMILY)) {
    throw new UsageError(`${source} holds a receipt from a newer Proofmark.`, "Upgrade Proofmark.");
  }
  return receipt && type === PREDICATE_TYPE && isWhole(receipt) ? receipt : undefined;
}

/** A note may come from anyone, and its tree ids become file names. */
function isWhole({ subject, predicate }: Partial<Receipt>): boolean {
  if (!predicate) return false;
  const { base, code, profile, route, gates, tools, models, waivers, issuedAt, environment = [] } = predicate;
  const ids = [subject?.[0]?.digest?.gitTree, base, code?.base, code?.tree];
  return (
    ids.every((id) => typeof id === "string" && /^[0-9a-f]{40,64}$/.test(id)) &&
    PROFILES.includes(profile) &&
    [models, waivers, [route, issuedAt]].every((list) => isListOf(list, isText)) &&
    isListOf(tools, (tool) => typeof tool?.name === "string") &&
    isListOf(environment, (entry) => typeof entry?.name === "string") &&
    isListOf(
      gates,
      (row) => isListOf([row?.gate, row?.reason ?? ""], isText) && isListOf(row.gaps ?? [], isText),
    )
  );
}

function isText(value: unknown): boolean {
  return typeof value === "string";
}

function isListOf<Item>(list: Item[], isValid: (item: Item) => boolean): boolean {
  return Array.isArray(list) && list.every(isValid);
}
