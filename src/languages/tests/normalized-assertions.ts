// Assertions in one form, so that `assert a == b`, `expect(a).toBe(b)` and `if a != b { fail }` compare equal.
import type { Language } from "../language.ts";
import { AND, comparisonIn, isConstant, MAX_TOKENS, negationIn, OR, truthOf, unwrap } from "./conditions.ts";
import type { AssertionKind, WrittenAssertion } from "./dialect.ts";
import { calledIn, closerOf, splitOn, type Tokens, tokensOf } from "./tokens.ts";

export interface NormalizedAssertion {
  demand: AssertionKind;
  actual: Tokens;
  expected: Tokens;
  negated: boolean;
  tolerance?: number;
  /** It holds whatever the code under test does. */
  isTautology?: boolean;
}

const NOTHING = /^(null|None|nil|undefined|""|0)$/;
const TYPE_TEST = /^(isinstance|callable|hasattr|typeof|type)$/;
const APPROXIMATE = 1e-6;

/** The claims of an assertion: several, where it joins conditions with `and`. */
export function normalizeAssertion(
  stated: Omit<WrittenAssertion, "node">,
  language: Language,
): NormalizedAssertion[] {
  const actual = unwrap(tokensOf(stated.actual ?? "", language.commentSyntax));
  const expected = unwrap(tokensOf(stated.expected ?? "", language.commentSyntax));
  const { demand, negated = false, tolerance } = stated;
  if (demand === "true") return fromCondition(actual, negated);
  if (demand !== "equal") return [{ demand, actual, expected, negated, tolerance }];
  const truth = expected.join("").toLowerCase();
  const isCondition = comparisonIn(actual) !== undefined || splitOn(actual, OR).length > 1;
  if (isCondition && (truth === "true" || truth === "false")) {
    return fromCondition(actual, negated === (truth === "true"));
  }
  return [equality(actual, expected, negated)];
}

function fromCondition(condition: Tokens, negated: boolean): NormalizedAssertion[] {
  const actual = unwrap(condition);
  const whole: NormalizedAssertion = { demand: "true", actual, expected: [], negated };
  if (actual.length > MAX_TOKENS) return [whole];
  if (truthOf(actual) === !negated) return [{ ...whole, isTautology: true }];

  const [alternatives, requirements] = [splitOn(actual, OR), splitOn(actual, AND)];
  const parts = alternatives.length > 1 ? alternatives : requirements;
  if (parts.length > 1) {
    const claims = parts.flatMap((part) => fromCondition(part, negated));
    const needsAll = (parts === alternatives) === negated;
    return needsAll
      ? claims
      : [{ ...whole, demand: "partial", actual: claims[0]?.actual ?? actual, expected: actual }];
  }
  const negation = negationIn(actual);
  if (negation) return fromCondition(negation, !negated);
  if (TYPE_TEST.test(actual[0] ?? "")) {
    return [{ ...whole, demand: "exists", actual: firstArgument(actual), expected: actual }];
  }
  const comparison = comparisonIn(actual);
  if (!comparison) return [whole];
  const { left, operator, right } = comparison;
  const isNegated = negated !== comparison.negated;
  if (operator === "==") return [equality(left, right, isNegated)];
  const [subject, bound] =
    isConstant(left) || (operator === "in" && !isConstant(right)) ? [right, left] : [left, right];
  if (subject[0] === "abs" && isConstant(bound)) {
    const [value = [], ...target] = splitOn(firstArgument(subject), ["-"]);
    const tolerance = Number(bound.join(""));
    return [{ demand: "close", actual: value, expected: target.flat(), negated: false, tolerance }];
  }
  return [{ demand: "partial", actual: subject, expected: [operator, ...bound], negated: isNegated }];
}

function equality(left: Tokens, right: Tokens, negated: boolean): NormalizedAssertion {
  const [actual, expected] = isConstant(left) && !isConstant(right) ? [right, left] : [left, right];
  const claim: NormalizedAssertion = { demand: "equal", actual, expected, negated };
  const text = expected.join("");
  if (negated) return NOTHING.test(text) ? { ...claim, demand: "exists", negated: false } : claim;
  if (/^(mock\.)?ANY$|^expect\.any(thing)?\(/.test(text) || actual[0] === "typeof")
    return { ...claim, demand: "exists" };
  if (/^expect\.\w+(Containing|Matching)\(/.test(text)) return { ...claim, demand: "partial" };
  if (!/^(pytest\.)?approx\(/.test(text)) return claim;
  const value = firstArgument(expected);
  const [, kind = "rel", amount = APPROXIMATE] = /,(?:(abs|rel)=)?([\d.e-]+)[,)]$/.exec(text) ?? [];
  const scale = kind === "rel" ? Math.abs(Number(value.join(""))) || 1 : 1;
  return { ...claim, demand: "close", expected: value, tolerance: Number(amount) * scale };
}

function firstArgument(call: Tokens): Tokens {
  const open = call.indexOf("(");
  return open === -1 ? call.slice(1) : (splitOn(call.slice(open + 1, closerOf(call, open)), [","])[0] ?? []);
}

/** Whether a claim is about constants alone, or compares a variable with itself. */
export function isTautology(claim: NormalizedAssertion): boolean {
  const { demand, actual, expected, negated } = claim;
  if (claim.isTautology) return true;
  if (demand === "fail" || demand === "other" || demand === "throws") return false;
  if (demand === "true") return truthOf(actual) === !negated;
  if (demand === "partial" && truthOf([...actual, ...expected]) === !negated) return true;
  if (isConstant(actual) && (expected.length === 0 || isConstant(expected))) {
    const isSimple = demand === "equal" && actual.length === 1 && expected.length === 1;
    return !isSimple || (actual[0] === expected[0]) !== negated;
  }
  return comparesWithItself(claim) && calledIn(actual).length === 0;
}

/** Whether a claim compares an expression with itself. With a call in it, that may be a test of a cache. */
export function comparesWithItself({ demand, actual, expected, negated }: NormalizedAssertion): boolean {
  return demand === "equal" && !negated && actual.length > 0 && actual.join(" ") === expected.join(" ");
}

const STRENGTHS: Partial<Record<AssertionKind, number>> = {
  equal: 4,
  close: 3,
  partial: 2,
  true: 1,
  exists: 1,
};
const ANY_ERROR = /^(|Error|Exception|BaseException|Throwable|RuntimeException)(\.class)?$/;

/** Whether `now` accepts results that `old`, a claim about the same thing, refused. */
export function isWeaker(now: NormalizedAssertion, old: NormalizedAssertion): boolean {
  const [was, is] = [old.expected.join(""), now.expected.join("")];
  if (old.demand === "throws" && now.demand === "throws") {
    if (old.negated || now.negated) return !old.negated;
    const [before, after] = [old, now].map(({ expected }) => splitOn(expected, [","]).length);
    const isBroader =
      is.startsWith("(") || (now.expected.includes(",") && !now.expected.some((t) => t.startsWith('"')));
    return (
      (ANY_ERROR.test(is) && !ANY_ERROR.test(was)) ||
      (is.includes(was) && is !== was && was !== "" && isBroader) ||
      (Number(after) < Number(before) && was.startsWith(is))
    );
  }
  if (old.demand === "close" && now.demand === "close") return (now.tolerance ?? 0) > (old.tolerance ?? 0);
  const [from, to] = [was, is].map((bound) => /^([<>])=?(-?[\d.]+)$/.exec(bound));
  if (from && to && from[1] === to[1] && old.negated === now.negated && from[2] !== to[2])
    return Number(to[2]) < Number(from[2]) === ((to[1] === ">") !== now.negated);
  // `len(a) == 4` and "has the length 4" say the same, as do a substring that equals and "starts with".
  const isOfPart = old.actual.some((token) => /^(len|length|size|substring)$/.test(token));
  if (isOfPart && now.demand === "partial" && was === is) return false;
  // A boolean has no other truthy value.
  if (/^(true|false)$/i.test(was) && now.demand === "true") return false;
  if (now.demand === "close" && old.demand === "equal" && was === is) return (now.tolerance ?? 0) > 0.001;
  return strengthOf(now) < strengthOf(old);
}

/** Not a number where the strength is unknown, so that it compares as neither weaker nor stronger. */
function strengthOf({ demand, negated, actual }: NormalizedAssertion): number {
  if (negated && (demand === "equal" || demand === "throws")) return 1;
  // A call such as `a.equals(b)` or `all(...)` may demand anything.
  if (demand === "true" && calledIn(actual).some((name) => /eq|^(all|every)$|match|^is/i.test(name)))
    return Number.NaN;
  return STRENGTHS[demand] ?? Number.NaN;
}
