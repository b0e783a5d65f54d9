import { UsageError } from "../../core/errors.ts";
import type { FeatureState } from "../formats.ts";
import type { FeatureRef } from "../locate.ts";
import { type FeatureStage, STAGES, type StageName, stageNamed } from "../stages.ts";

export interface StageRef extends FeatureRef {
  /** In either spelling. Defaults to the feature's current stage. */
  stage?: string | undefined;
  force?: boolean | undefined;
}

/** What a write to a feature's state gives back. */
export interface StateUpdateResult {
  message: string;
  warnings: string[];
  /** The commit that holds the artifacts, if one was made. */
  commitHash?: string;
  /** Why the commit that was due could not be made. The state is written all the same. */
  uncommitted?: string;
  /** The stages that this write made stale. */
  stale?: StageName[];
}

export function stageOf(state: FeatureState, spelling: string | undefined): FeatureStage {
  if (spelling === undefined) {
    const current = Object.values(STAGES).find(
      ({ id, name }) => id === state.currentStage && name !== "epic",
    );
    if (current) return current;
    throw new UsageError("The feature has no current stage.", "Name one with --stage.");
  }
  const stage = stageNamed(spelling);
  if (stage.name !== "epic") return stage;
  throw new UsageError(
    "The epic stage belongs to the epic, not to a feature.",
    'See "proofmark feature epic --help".',
  );
}

/** Refuses, unless forced. Then the objection comes back as a warning. */
export function unlessForced(force: boolean | undefined, objection: string, remedy: string): string {
  if (force) return `${objection} Going on, as --force was given.`;
  throw new UsageError(objection, `${remedy}, or add --force.`);
}
