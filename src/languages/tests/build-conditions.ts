// Go's build constraints and Rust's `cfg` predicates, which decide whether a test is compiled at all.
import type { SgNode } from "@ast-grep/napi";
import { anyOf } from "../../core/patterns.ts";
import type { TestMarker } from "./dialect.ts";
import { splitOn, type Tokens, tokensOf } from "./tokens.ts";

const ALWAYS_SET = /^(test|true|go1_\d)$/;
/** By convention nobody sets these. */
const NEVER_SET = /^(false|ignored?|never|none|skip(ped)?|disabled?|broken|exclude|off|todo|wip|flaky)$/i;
const PLATFORM = anyOf(
  /^(unix|windows|linux|darwin|\w+bsd|solaris|illumos|aix|android|ios|js|wasm|wasip1|plan9)(__|$)/,
  /^(target_\w+|amd64|arm|arm64|cgo|miri|debug_assertions|go1_\d+)(__|$)/,
);
const ON_LINUX = /(^|__)(linux|unix|amd64|x86_64|gnu|64|little|cgo|debug_assertions|go1_\d+)$/;
/** Tests mostly run on Linux, so to leave it out is not an ordinary platform skip. */
export const SKIPPED_ON_LINUX = 'platform == "linux"';
const MOST_FLAGS = 8;
const MOST_TOKENS = 200;

/** The skip that a predicate amounts to: none if a plain build meets it, a conditional one if some build does. */
export function skipUnlessBuilt(predicate: string, node: SgNode): TestMarker[] {
  const named = predicate.replace(
    /\s?=\s?"([^"]*)"/g,
    (_, value: string) => `__${value.replace(/\W/g, "_")}`,
  );
  const tokens = tokensOf(named.replaceAll(".", "_"), "slashes");
  const names = tokens.filter((token, index) => /^\w/.test(token) && tokens[index + 1] !== "(");
  const flags = [...new Set(names)].filter((name) => !ALWAYS_SET.test(name) && !isNeverSet(name));
  const isForPlatform = flags.some((flag) => PLATFORM.test(flag));
  const condition = isForPlatform ? `!platform(${predicate})` : `!(${predicate})`;
  if (flags.length > MOST_FLAGS || tokens.length > MOST_TOKENS) return [{ kind: "skip", node, condition }];

  const builds = Array.from({ length: 2 ** flags.length }, (_, bits) =>
    holds(tokens, new Set(flags.filter((_flag, index) => bits & (1 << index)))),
  );
  if (!builds.includes(true)) return [{ kind: "skip", node }];
  const firstWithout = /^!go(1\.\d+)$/.exec(predicate)?.[1];
  if (firstWithout) return [{ kind: "skip", node, condition: `go >= ${firstWithout}` }];
  if (
    isForPlatform &&
    !holds(tokens, new Set(flags.filter((flag) => ON_LINUX.test(flag) || flag.startsWith("feature"))))
  )
    return [{ kind: "skip", node, condition: SKIPPED_ON_LINUX }];
  const isUsuallyBuilt = isForPlatform ? !builds.includes(false) : builds[0];
  return isUsuallyBuilt ? [] : [{ kind: "skip", node, condition }];
}

function isNeverSet(name: string): boolean {
  return NEVER_SET.test(name.replace(/^feature__/, ""));
}

function holds(tokens: Tokens, set: ReadonlySet<string>): boolean {
  const isMet = (part: Tokens): boolean => holds(part, set);
  const alternatives = splitOn(tokens, ["||"]);
  if (alternatives.length > 1) return alternatives.some(isMet);
  const demands = splitOn(tokens, ["&&"]);
  if (demands.length > 1) return demands.every(isMet);

  const [first = "", second] = tokens;
  if (first === "!") return !isMet(tokens.slice(1));
  if (first === "(") return isMet(tokens.slice(1, -1));
  if (second !== "(") return set.has(first) || ALWAYS_SET.test(first);
  const operands = splitOn(tokens.slice(2, -1), [","]).filter((operand) => operand.length > 0);
  if (first === "not") return !operands.some(isMet);
  return first === "any" ? operands.some(isMet) : operands.every(isMet);
}
