import type { Config } from "../../config/config.ts";
import { groupBy } from "../../core/lists.ts";
import { isWithin } from "../../platform/folders.ts";
import type { Repository } from "../../platform/git/repository.ts";
import type { Tree } from "../../platform/git/tree.ts";
import type { CacheStore } from "../../platform/store.ts";
import { findConfiner } from "../../workspace/sandbox/confiners.ts";
import type { TestExecutor } from "../executor.ts";
import { isAffectedBy, type Suite } from "../suites/suite.ts";
import type { CallBackend, Entry } from "./backend.ts";
import { CALL_BACKENDS } from "./index.ts";

/** The part of a gate's context that recording and replaying need. */
export interface CallContext {
  config: Config;
  repository: Repository;
  head: Tree;
  tests: TestExecutor;
  cache: CacheStore;
  signal: AbortSignal;
  progress(doing: string): void;
}

/** Entries that one run of one suite records, and that one program replays. */
export interface EntryGroup {
  backend: CallBackend;
  suite: Suite;
  entries: Entry[];
}

/** Their interpreters can guard themselves where the system has no sandbox. */
const SELF_GUARDING = ["javascript", "python"];

/** Sorts entries into groups, and says of the others why they cannot be called. */
export async function groupEntries(
  entries: readonly Entry[],
  context: CallContext,
): Promise<{ groups: EntryGroup[]; refused: Map<Entry, string> }> {
  const suites = await context.tests.suites(context.head.id);
  const refused = new Map<Entry, string>();
  const groups: EntryGroup[] = [];
  for (const [family, own] of groupBy(entries, ({ parsed }) => parsed.language.family)) {
    const backend = await CALL_BACKENDS[family]?.();
    const isConfined = SELF_GUARDING.includes(family) || (backend && (await findConfiner()));
    const reasonOf = (entry: Entry): string | undefined => {
      if (!backend) return `calls are not recorded in ${entry.parsed.language.name}`;
      if (!isConfined) return "nothing on this machine can confine an invented call";
      return suiteOf(entry, suites) ? backend.whyUncallable(entry) : "no test suite covers its file";
    };
    for (const entry of own) {
      const reason = reasonOf(entry);
      if (reason) refused.set(entry, reason);
    }
    const callable = own.filter((entry) => !refused.has(entry));
    for (const [suite, members] of groupBy(callable, (entry) => suiteOf(entry, suites))) {
      if (backend && suite) groups.push({ backend, suite, entries: members });
    }
  }
  return { groups, refused };
}

/** The innermost suite around the file, or else any that it affects. */
function suiteOf({ file }: Entry, suites: readonly Suite[]): Suite | undefined {
  const testing = suites.filter((suite) => suite.tests(file) && isAffectedBy(suite, file));
  return testing.findLast(({ dir }) => isWithin(dir, file)) ?? testing[0];
}
