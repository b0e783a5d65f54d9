export type { NotCompared, Witness } from "./core/behaviour/witness.ts";
export type { Selection } from "./core/change.ts";
export { UsageError } from "./core/errors.ts";
export type { Evidence, Excerpt, Finding } from "./core/finding.ts";
export { GATE_NAMES, type GateName, type Profile } from "./core/gates.ts";
export type { ReviewSummary } from "./core/review/summary.ts";
export type { Route } from "./core/route.ts";
export type { Severity } from "./core/severity.ts";
export type { RecordedTimes, Shard } from "./core/shard.ts";
export type { Task } from "./core/task.ts";
export { EXIT_CODES, type GateRow, type ProgressEvent, type Status, type Verdict } from "./core/verdict.ts";
export type { ListedWaiver, Waiver } from "./core/waiver.ts";
export { checkEpicBase, discoverFeature, reconcileBranch } from "./features/branches.ts";
export {
  addMember,
  consumeContract,
  createEpic,
  exposeContract,
  removeMember,
  setEpicStatus,
  updateMember,
} from "./features/epic/edit.ts";
export { epicStatus } from "./features/epic/progress.ts";
export { type LoopOptions, type LoopResult, runLoop } from "./features/loop/loop.ts";
export { newFeature } from "./features/new-feature.ts";
export { advanceFeature } from "./features/next/advance.ts";
export { featureNext } from "./features/next/next.ts";
export { stageExit } from "./features/next/stage-exit.ts";
export { addNote, recordBranch, recordChangeRequest, recordDecision } from "./features/record/notes.ts";
export { setFeaturePaused } from "./features/record/pause.ts";
export { addArtifacts, completeStage, enterStage, skipStage } from "./features/record/progress.ts";
export { recordVerification } from "./features/record/verification.ts";
export { featureStatus } from "./features/status/status.ts";
export { verifyState } from "./features/status/verify-state.ts";
export type { StageVerification } from "./features/verify/result.ts";
export { verifyStage } from "./features/verify/verify.ts";
export { nextTasks, submitTask } from "./models/agent-tasks.ts";
export {
  acceptFinding,
  deferFinding,
  listFindings,
  makeTask,
  promoteFinding,
  rejectFinding,
  showFinding,
} from "./operations/findings/findings.ts";
export { renderTracker } from "./operations/findings/tracker.ts";
export { type FixOptions, fix } from "./operations/fix/fix.ts";
export type { FixResult } from "./operations/fix/result.ts";
export { type Standing, status } from "./operations/status/status.ts";
export { unblock } from "./operations/unblock.ts";
export { judge } from "./pipeline/judge.ts";
export type { JudgeOptions } from "./pipeline/options.ts";
export { mergeShards } from "./pipeline/shards/merge.ts";
export { type ReportOptions, renderReport } from "./pipeline/verdicts/render.ts";
export type { Format } from "./reports/formats.ts";
export { renderText } from "./reports/text.ts";
export type { Coverage } from "./state/receipts/coverage.ts";
export type { Receipt } from "./state/receipts/receipt.ts";
export { type Verification, type VerifyOptions, verify } from "./state/receipts/verify.ts";
