import type { Finding } from "../core/finding.ts";
import { groupBy } from "../core/lists.ts";
import { count } from "../core/text.ts";
import { EXIT_CODES, type Verdict } from "../core/verdict.ts";
import { headlineOf } from "./headline.ts";
import { asidesOf } from "./remarks.ts";
import { resultFor, suppressedResultFor } from "./sarif/results.ts";
import { ruleFor, ruleIdOf } from "./sarif/rules.ts";
import { message, wellFormed } from "./sarif/text.ts";
import { atMost, blockingFirst, faultsIn, gapsOf, skippedAlike } from "./wording.ts";

const SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/** GitHub keeps 5,000 results, and refuses a file over 10 MB once gzipped. These leave room for the rest. */
const MOST_RESULTS = 5000;
const ROOM_FOR_RESULTS = 8_000_000;
const MOST_NOTIFICATIONS = 100;

/** SARIF 2.1.0. `version` is Proofmark's own. */
export function renderSarif(verdict: Verdict, version: string): string {
  const { status, profile, route, change, waived = [], waivers = [] } = verdict;
  const all = [...blockingFirst(verdict.findings), ...waived];
  const kept = thatFit(all);
  const open = kept.slice(0, verdict.findings.length);
  const { label, text } = headlineOf(verdict);
  const run = {
    tool: {
      driver: {
        name: "Proofmark",
        version,
        rules: [...groupBy(open, ruleIdOf).values()].flatMap((alike) => alike.slice(0, 1).map(ruleFor)),
      },
    },
    invocations: [
      {
        executionSuccessful: faultsIn(verdict).length === 0,
        exitCode: EXIT_CODES[status],
        exitCodeDescription: wellFormed(`${label}. ${text}`),
        toolExecutionNotifications: notificationsOf(verdict, all.length - kept.length),
      },
    ],
    results: open.map(resultFor),
    properties: {
      ...{ status, profile, route, base: change.base, tree: change.tree },
      // GitHub ignores `suppressions`, and would open an alert for each of these if they were among the results.
      waived: kept.slice(open.length).map((finding) => suppressedResultFor(finding, waivers)),
    },
  };
  return `${JSON.stringify({ $schema: SCHEMA, version: "2.1.0", runs: [run] }, null, 2)}\n`;
}

function thatFit(findings: readonly Finding[]): Finding[] {
  let room = ROOM_FOR_RESULTS;
  return findings.slice(0, MOST_RESULTS).filter((finding) => {
    room -= Buffer.byteLength(JSON.stringify([resultFor(finding), ruleFor(finding)]));
    return room >= 0;
  });
}

function notificationsOf(verdict: Verdict, cut: number): object[] {
  const { gates } = verdict;
  const leftOut =
    `Left out ${count(cut, "finding")}, the least severe, to stay within GitHub's limits. ` +
    "The JSON report has them all.";
  const skipped = [...skippedAlike(gates)].map(
    ([reason, rows]) => `Skipped ${rows.map(({ gate }) => gate).join(", ")}: ${reason}`,
  );
  const remarks = asidesOf(verdict).flatMap(([title, items]) => items.map((item) => `${title}: ${item}`));
  const byLevel = {
    error: faultsIn(verdict),
    warning: [...(cut > 0 ? [leftOut] : []), ...gates.flatMap(gapsOf)],
    note: [...skipped, ...remarks],
  };
  return Object.entries(byLevel).flatMap(([level, texts]) =>
    atMost(texts, MOST_NOTIFICATIONS).map((text) => ({ level, message: message(text) })),
  );
}
