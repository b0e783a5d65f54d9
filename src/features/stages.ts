import { UsageError } from "../core/errors.ts";

export const STAGE_NAMES = ["epic", "prd", "tech", "specs", "backlog", "loop", "docs"] as const;
export type StageName = (typeof STAGE_NAMES)[number];
export type StageId = `forge-${number}-${StageName}`;
export type VerifyToken = "epic" | "prd" | "tech" | "specs" | "backlog" | "impl";
export type VerifyId = `forge-verify-${VerifyToken}`;

export interface FeatureStage {
  name: StageName;
  /** Its key in the state file. */
  id: StageId;
  /** What its verification is called. The docs have none. */
  token?: VerifyToken;
  needs: readonly StageName[];
  /** The files that it must leave, where their names are fixed. */
  artifacts: readonly string[];
}

export const STAGES: Record<StageName, FeatureStage> = {
  epic: {
    name: "epic",
    id: "forge-0-epic",
    token: "epic",
    needs: [],
    artifacts: ["epic-manifest.json", "EPIC.md"],
  },
  prd: { name: "prd", id: "forge-1-prd", token: "prd", needs: [], artifacts: ["PRD.md"] },
  tech: { name: "tech", id: "forge-2-tech", token: "tech", needs: ["prd"], artifacts: ["tech-spec.md"] },
  specs: {
    name: "specs",
    id: "forge-3-specs",
    token: "specs",
    needs: ["prd", "tech"],
    artifacts: ["TRACEABILITY.md"],
  },
  backlog: {
    name: "backlog",
    id: "forge-4-backlog",
    token: "backlog",
    needs: ["prd", "tech", "specs"],
    artifacts: ["backlog.json"],
  },
  loop: { name: "loop", id: "forge-5-loop", token: "impl", needs: ["backlog"], artifacts: [] },
  docs: { name: "docs", id: "forge-6-docs", needs: [], artifacts: [] },
};

/** The stages of one feature, in order. */
export const FEATURE_STAGES: readonly FeatureStage[] = Object.values(STAGES).filter(
  ({ name }) => name !== "epic",
);

/** Takes `tech` or `forge-2-tech`, and `impl` for the loop. */
export function stageNamed(spelling: string): FeatureStage {
  const stage = Object.values(STAGES).find(({ name, id, token }) =>
    [name, id, token].some((known) => known === spelling),
  );
  if (stage) return stage;
  throw new UsageError(`There is no stage "${spelling}".`, `Use one of ${STAGE_NAMES.join(", ")}.`);
}

export function tokenOf({ name, token }: FeatureStage): VerifyToken {
  if (token) return token;
  throw new UsageError(`The ${name} stage is never verified.`, "Name prd, tech, specs, backlog or loop.");
}

/** The key of the stage's verification in the state file. */
export function verifyIdOf(stage: FeatureStage): VerifyId {
  return `forge-verify-${tokenOf(stage)}`;
}
