import type { GateName, Profile } from "./gates.ts";

/** Which gates a change needs. The diff decides, never a marker in a message. */
export type Route = "docs" | "chore" | "code" | "hotfix";

/** What a changed file can affect: only readers, nothing that runs, or the program. */
export type FileEffect = "docs" | "inert" | "code";

const HOTFIX_GATES: readonly string[] = ["secrets", "tests", "review"];
const NOT_QUICK: readonly string[] = ["redgreen", "mutation"];
const NOT_SMALL: readonly string[] = ["e2e", "smoke"];
const SMALL_LINES = 20;

export function routeOf(effects: readonly FileEffect[], isHotfix: boolean): Route {
  if (isHotfix) return "hotfix";
  if (effects.includes("code")) return "code";
  return effects.includes("inert") ? "chore" : "docs";
}

export interface RouteInput {
  route: Route;
  profile: Profile;
  /** How many lines of source changed, tests and documentation aside. */
  sourceLines: number;
  /** An advisory lane of the review has work, though no code may have changed. */
  isAdvised?: boolean;
}

/** Why a route passes a gate by, if it does. */
export function reasonToBypass(gate: GateName, isScan: boolean, journey: RouteInput): string | undefined {
  const { route, profile, sourceLines } = journey;
  if (route === "hotfix") return HOTFIX_GATES.includes(gate) ? undefined : "not part of a hotfix";
  if (isScan || gate === "lint" || (gate === "review" && journey.isAdvised)) return undefined;
  if (route !== "code")
    return route === "docs" ? "only documentation changed" : "nothing that runs was changed";
  if (profile !== "quick") return undefined;
  if (NOT_QUICK.includes(gate)) return "not part of the quick profile";
  return NOT_SMALL.includes(gate) && sourceLines <= SMALL_LINES
    ? "the change is small, and the profile quick"
    : undefined;
}
