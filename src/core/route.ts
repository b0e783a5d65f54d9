import { GATES, type GateName, type Profile } from "./gates.ts";

/** Which gates a change needs. The diff decides, never a marker in a message. */
export type Route = "docs" | "chore" | "code" | "hotfix";

/** What a changed file can affect: only readers, nothing that runs, or the program. */
export type FileEffect = "docs" | "inert" | "code";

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
export function reasonToBypass(gate: GateName, input: RouteInput): string | undefined {
  const { route, profile, sourceLines, isAdvised } = input;
  const { kind, hotfix, everyRoute, quick } = GATES[gate];
  if (route === "hotfix") return hotfix ? undefined : "not part of a hotfix";
  if (kind === "scan" || everyRoute || (kind === "model" && isAdvised)) return undefined;
  if (route !== "code")
    return route === "docs" ? "only documentation changed" : "nothing that runs was changed";
  if (profile !== "quick") return undefined;
  if (quick === "never") return "not part of the quick profile";
  return quick === "large-changes" && sourceLines <= SMALL_LINES
    ? "the change is small, and the profile quick"
    : undefined;
}
