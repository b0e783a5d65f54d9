// Functions that exist in name only.
import type { SgNode } from "@ast-grep/napi";
import type { Observation } from "../../core/finding.ts";
import { linesOf } from "../../core/text.ts";
import { commentsIn, commentTextOf } from "../../languages/blocks.ts";
import { type FunctionDefinition, functionsOf } from "../../languages/functions.ts";
import { endLineOf, findKinds, kindOf, lineOf } from "../../languages/nodes.ts";
import type { ParsedFile } from "../../languages/parse.ts";
import { isBenchmarkOrExample } from "../../languages/roles.ts";
import { bodyOf, type FunctionBody, stringsIn } from "./body.ts";
import {
  contextOf,
  type FunctionContext,
  isForOverriding,
  isOverride,
  mayBeEmpty,
  needsNoBody,
} from "./function-context.ts";
import { asAdvisory, stubFinding } from "./rules.ts";
import {
  ADMISSION,
  asksForWork,
  EMPTY_ON_PURPOSE,
  FOR_OVERRIDING,
  isTodoMarker,
  PROMISE,
  REFUSAL,
} from "./wording.ts";

/** A function that does next to nothing, with all that might explain why. */
export interface StubCandidate {
  definition: FunctionDefinition;
  body: FunctionBody;
  context: FunctionContext;
  /** Those inside it, and the one that ends its last line. */
  comments: string[];
  place: { file: string; line: number; subject: string };
}

export interface StubFunction {
  finding: Observation;
  candidate: StubCandidate;
}

/** Type stubs, test doubles and sample code. */
const NOT_FOR_RUNNING =
  /\.pyi$|(^|\/)(docs?|mocks?|fakes?|stubs|testutils?|testing)\/|(^|[/_.])(mock|fake)s?[_.][^/]*$/;
const SAMPLES = /(^|\/)(samples?|templates?)\//;
/** Code for one platform, where "not implemented" means "not here". */
const FOR_ONE_BUILD = /^\/\/go:build |^#!\[cfg/m;
const BLANK = /^(return )?(true|false|null|nil|none|0|""|''|\[\]|\{\})$/i;

export function stubCandidatesIn(
  parsed: ParsedFile,
  file: string,
  definitions = functionsOf(parsed),
): StubCandidate[] {
  if (NOT_FOR_RUNNING.test(file)) return [];
  const { language, text } = parsed;
  const lines = linesOf(text);
  return definitions.flatMap((definition) => {
    // Only Ruby's grammar leaves out a body that is there but empty.
    if (!definition.body && language.id !== "ruby") return [];
    const body = bodyOf(definition, language);
    if (body.shape === "real") return [];
    const context = contextOf(definition, lines);
    if (needsNoBody(definition.name, context)) return [];
    const rest = lines[definition.endLine - 1]?.slice(definition.node.range().end.column).slice(0, 200) ?? "";
    const trailing = /^[;, ]*((\/[/*]|#).*)/.exec(rest)?.[1];
    const comments = [
      ...commentsIn(definition.node, language),
      ...(trailing ? [commentTextOf(trailing)] : []),
    ];
    const subject = [context.owner?.name, definition.name].filter(Boolean).join(".");
    return { definition, body, context, comments, place: { file, line: body.line, subject } };
  });
}

export function stubsIn(parsed: ParsedFile, file: string): StubFunction[] {
  const isForOneBuild = FOR_ONE_BUILD.test(parsed.text);
  const handlers = stubCandidatesIn(parsed, file, registeredCallbacksIn(parsed)).filter(
    ({ body }) => body.shape === "unimplemented",
  );
  const candidates = [...stubCandidatesIn(parsed, file), ...handlers];
  const interfaces = informalInterfaces(candidates, parsed);
  return candidates.flatMap((candidate) => {
    const finding =
      candidate.body.shape === "unimplemented"
        ? unimplemented(candidate, isForOneBuild)
        : (placeholder(candidate) ?? (isForOneBuild ? undefined : empty(candidate)));
    if (!finding) return [];
    const isOutline = interfaces.has(candidate.context.owner?.name) && !promisesMore(candidate);
    return { finding: isOutline ? asAdvisory(finding) : finding, candidate };
  });
}

/** Classes with no parent and several methods, all of which raise a bare `NotImplementedError`. */
function informalInterfaces(
  candidates: readonly StubCandidate[],
  { language }: ParsedFile,
): Set<string | undefined> {
  const classes = new Map<string, { node: SgNode; bare: number }>();
  for (const { body, context } of candidates) {
    const { owner } = context;
    if (!owner || /[(<]/.test(owner.heading) || !/^raise NotImplementedError(\(\))?$/.test(body.code))
      continue;
    classes.set(owner.name, { node: owner.node, bare: (classes.get(owner.name)?.bare ?? 0) + 1 });
  }
  const outlines = [...classes].filter(
    ([, { node, bare }]) => bare > 1 && bare === findKinds(node, language.kinds.functions).length,
  );
  return new Set(outlines.map(([name]) => name));
}

/** Whether the function itself says that its body is still to come. */
function promisesMore({ body, comments }: StubCandidate): boolean {
  return PROMISE.test(body.code) || comments.some(asksForWork);
}

function unimplemented(candidate: StubCandidate, isForOneBuild: boolean): Observation | undefined {
  const { body, context, comments, place } = candidate;
  const finding = stubFinding("not-implemented", {
    ...place,
    issue: `\`${place.subject}\` only says that it is not implemented.`,
  });
  if (promisesMore(candidate)) return finding;
  const reasons = [stringsIn(body.code), ...comments].join(" ");
  if (REFUSAL.test(reasons) || isForOverriding(context, `${reasons} ${body.docstring}`)) return undefined;
  if (isForOneBuild || context.heading.includes("#[cfg")) return undefined;
  return REFUSAL.test(`${context.preface} ${body.docstring}`) ? asAdvisory(finding) : finding;
}

function placeholder(candidate: StubCandidate): Observation | undefined {
  const { definition, body, context, comments, place } = candidate;
  const docstring = body.docstring.replace(/^r?["']+\s*|["']+$/g, "");
  const said = [...comments, docstring].filter((comment) => !FOR_OVERRIDING.test(comment));
  const isAdmitted = (comment: string): boolean =>
    ADMISSION.test(comment) && !(isTodoMarker(comment) && /^\S+ (remove|drop|delete)\b/i.test(comment));
  // A getter of a fixed setting, or a hook, may carry a note and still be complete.
  const owesWork =
    body.shape === "constant"
      ? context.parameters.length > 0 || BLANK.test(body.code)
      : body.shape === "empty" && !mayBeEmpty(definition, context);
  const does = body.shape === "constant" ? "returns a fixed value" : "does nothing";
  const issue = `\`${place.subject}\` ${does}, and a comment says that it is unfinished.`;
  const finding = stubFinding("placeholder-body", { ...place, issue });
  if (said.some(isAdmitted) || (asksForWork(context.preface) && isAdmitted(context.preface))) {
    // A long comment may only mention a placeholder while it explains something else.
    const isPlain = said.some((comment) => isAdmitted(comment) && comment.length < 60);
    return body.shape === "idle" && !isPlain ? asAdvisory(finding) : finding;
  }
  return owesWork && said.some(asksForWork) && !isForOverriding(context, "") ? finding : undefined;
}

function empty({ definition, body, context, comments, place }: StubCandidate): Observation | undefined {
  const isSample = SAMPLES.test(place.file) || isBenchmarkOrExample(place.file);
  if (body.shape !== "empty" || comments.length > 0 || isSample) return undefined;
  if (mayBeEmpty(definition, context) || isForOverriding(context, body.docstring)) return undefined;
  if (EMPTY_ON_PURPOSE.test(`${context.preface} ${body.docstring}`)) return undefined;
  // Rust can test that something does not compile only in the comment of some item.
  if (context.preface.includes("```compile_fail")) return undefined;
  return stubFinding("empty-body", { ...place, issue: `\`${place.subject}\` has an empty body.` });
}

/** Whether a subclass that supplies this method would explain the stub. */
export function mayBeOverridden({ finding, candidate }: StubFunction): boolean {
  const { context } = candidate;
  const isOpen = Boolean(context.owner?.name) && !isOverride(context);
  return isOpen && finding.rule !== "placeholder-body" && !promisesMore(candidate);
}

const REGISTERS = /\b(on|once|addEventListener|handle|HandleFunc|register\w*|command|tool|subscribe)$/;

/**
 * Callbacks that are registered under a name, as in `app.get("/cart", () => {})`. Any other callback may well be a
 * default or a fallback, whose whole job is to fail.
 */
function registeredCallbacksIn({ root, language }: ParsedFile): FunctionDefinition[] {
  return findKinds(root, language.kinds.functions).flatMap((node) => {
    const [list, body] = [node.parent(), node.field("body")];
    if (!list || !body || node.field("name") || !/^argument(s|_list)$/.test(kindOf(list))) return [];
    const name = /^["']([^"']{1,80})["']$/.exec(list.namedChildren()[0]?.text() ?? "")?.[1];
    const callee = list.parent()?.field("function") ?? list.parent()?.field("name");
    if (!name || !(name.startsWith("/") || REGISTERS.test(callee?.text() ?? ""))) return [];
    return { name, node, body, line: lineOf(node), endLine: endLineOf(node), isPublic: false };
  });
}
