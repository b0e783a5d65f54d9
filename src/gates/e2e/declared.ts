import type { ComponentLayout } from "../../config/config.ts";
import type { ChangedFile } from "../../core/change.ts";
import type { Observation } from "../../core/finding.ts";
import { type GateResult, skipped } from "../../core/gates.ts";
import { matcher } from "../../core/globs.ts";
import { count, listSome } from "../../core/text.ts";
import { endToEndMatcher } from "./layout.ts";

/** Two components that must be tested together, and those that may hold the test. */
interface ComponentLink {
  from: string;
  to: string;
  testedIn: string[];
}

/** With declared components: each link whose two ends both changed needs an end-to-end test. */
export function checkDeclared(
  sources: readonly ChangedFile[],
  layout: ComponentLayout,
  paths: ReadonlySet<string>,
): GateResult {
  const owners = Object.entries(layout.components).map(([name, one]) => ({ name, owns: matcher(one.paths) }));
  const ownerOf = (path: string): string | undefined => owners.find(({ owns }) => owns(path))?.name;
  const changed = new Map(sources.toReversed().map(({ path }) => [ownerOf(path), path]));
  const crossed = linksOf(layout).filter(({ from, to }) => changed.has(from) && changed.has(to));
  if (crossed.length === 0) return skipped("no two connected components changed");

  const isEndToEnd = endToEndMatcher(layout);
  const settled = new Set([
    ...[...paths].filter((path) => isEndToEnd(path)).map(ownerOf),
    ...layout.absentOk,
  ]);
  const findings = crossed
    .filter(({ testedIn }) => !testedIn.some((name) => settled.has(name)))
    .map((link) => missingTest(link, changed.get(link.to) ?? "", layout));
  return { findings, summary: count(crossed.length, "link") };
}

function linksOf({ components, dataPaths }: ComponentLayout): ComponentLink[] {
  const dependencies = Object.entries(components).flatMap(([to, { depends_on = [] }]) =>
    depends_on.map((from) => ({ from, to, testedIn: [to] })),
  );
  // Where a data path joins the same two, the dependency already asks for more.
  const flows = dataPaths
    .filter((ends) => !dependencies.some(({ from, to }) => ends.includes(from) && ends.includes(to)))
    .map(([from, to]) => ({ from, to, testedIn: [from, to] }));
  return [...dependencies, ...flows];
}

function missingTest(
  { from, to, testedIn }: ComponentLink,
  file: string,
  { patterns }: ComponentLayout,
): Observation {
  return {
    rule: "missing-e2e-test",
    file,
    line: 0,
    severity: "P2",
    blocks: "always",
    subject: `${from} ${to}`,
    issue: `Both ${from} and ${to} changed, and there is no end-to-end test under ${testedIn.join(" or ")}.`,
    suggestion: `Add one that matches ${listSome(patterns)}, or list ${to} as a component that needs none.`,
  };
}
