import type { Config } from "../config/config.ts";
import { RUNNERS } from "./runners/index.ts";
import type { Suite, SuiteRun } from "./suites/suite.ts";

/** What a complete run says of how long the next may take. */
export type Pace = Pick<SuiteRun, "ms" | "runners">;

const SLOWDOWN = 5;
const LEAST_SLACK_MS = 5000;
/** The slack as a share of `test.timeout`. Other source may need a build that the timed run did not. */
const SLACK = { interpreted: 1 / 100, built: 1 / 20 };

/** How long tests may take on other source before they are taken to hang. */
export function limitAfter({ ms, runners }: Pace, suite: Suite, { test }: Config): number {
  const timeoutMs = test.timeout * 1000;
  const mayBuild =
    runners.length === 0 ||
    Boolean(suite.builds?.length) ||
    RUNNERS.some(({ name, compiles }) => compiles && runners.includes(name));
  const slackMs = Math.max(LEAST_SLACK_MS, timeoutMs * SLACK[mayBuild ? "built" : "interpreted"]);
  return Math.min(timeoutMs, SLOWDOWN * ms + slackMs);
}
