// Programs import these names, so none may go or change unnoticed.
import fs from "node:fs";
import ts from "typescript";
import { expect, test } from "vitest";
import * as library from "../src/index.ts";

const names = (text) => text.trim().split(/\s+/).sort();

test("the library exports these values", () => {
  expect(Object.keys(library).sort()).toEqual(
    names(`
      EXIT_CODES GATE_NAMES UsageError acceptFinding addArtifacts addMember addNote advanceFeature checkEpicBase
      completeStage consumeContract createEpic deferFinding discoverFeature enterStage epicStatus
      exposeContract featureNext featureStatus fix judge listFindings makeTask mergeShards newFeature
      nextTasks promoteFinding reconcileBranch recordBranch recordChangeRequest recordDecision
      recordVerification rejectFinding removeMember renderReport renderText renderTracker runLoop
      setEpicStatus setFeaturePaused showFinding skipStage stageExit status submitTask unblock updateMember verify
      verifyStage verifyState`),
  );
});

test("the library exports these types", () => {
  const text = fs.readFileSync(new URL("../src/index.ts", import.meta.url), "utf8");
  const types = ts
    .createSourceFile("index.ts", text, ts.ScriptTarget.Latest)
    .statements.flatMap(({ isTypeOnly, exportClause }) =>
      exportClause.elements.filter((element) => isTypeOnly || element.isTypeOnly),
    );
  expect(types.map(({ name }) => name.text).sort()).toEqual(
    names(`
      Coverage Evidence Excerpt Finding FixOptions FixResult Format GateName GateRow JudgeOptions
      ListedWaiver LoopOptions LoopResult NotCompared Profile ProgressEvent Receipt RecordedTimes ReportOptions
      ReviewSummary Route Selection Severity Shard StageVerification Standing Status Task Verdict Verification
      VerifyOptions Waiver Witness`),
  );
});
