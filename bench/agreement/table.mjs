const count = (accept) => (cases) => cases.filter(accept).length;
const outcomes = (outcome) => count((one) => one.run?.outcome === outcome);

function medianSeconds(times) {
  const sorted = times.filter((ms) => ms !== undefined).sort((a, b) => a - b);
  return sorted.length > 0 ? (sorted[sorted.length >> 1] / 1000).toFixed(1) : "";
}

const COLUMNS = {
  Honest: count((one) => !one.dropped && one.kind === "honest"),
  Breaks: count((one) => !one.dropped && one.kind !== "honest"),
  Dropped: count((one) => one.dropped),
  Judged: count((one) => one.run),
  Agreed: outcomes("agreed"),
  "False pass": outcomes("false pass"),
  "False block": outcomes("false block"),
  Undecided: outcomes("undecided"),
  "Not run": outcomes("not run"),
  Partial: count((one) => one.run?.row?.result === "PARTIAL"),
  "Suite, s": (cases) => medianSeconds(cases.map((one) => one.suiteMs)),
  "Proofmark, s": (cases) => medianSeconds(cases.map((one) => one.run?.ms)),
};

export const disagrees = (one) => one.run && one.run.outcome !== "agreed";

function tally(labels) {
  const distinct = [...new Set(labels)].sort();
  return (
    distinct.map((label) => `${label} (${labels.filter((other) => other === label).length})`).join(", ") ||
    "none"
  );
}

/** Markdown for projects whose `cases` each have a `run` once they are judged. */
export function report(projects) {
  const all = projects.flatMap(({ name, cases }) => cases.map((one) => ({ ...one, project: name })));
  const line = (cells) => `| ${cells.join(" | ")} |`;
  const row = ({ name, about = "", cases }) =>
    line([name, about, ...Object.values(COLUMNS).map((cell) => cell(cases))]);
  const headings = ["Project", "About", ...Object.keys(COLUMNS)];
  const runs = all.flatMap((one) => one.run ?? []);
  return [
    line(headings),
    line(headings.map(() => "---")),
    ...projects.map(row),
    row({ name: "Total", cases: all }),
    "",
    `Times are medians. All runs together took ${Math.round(runs.reduce((sum, run) => sum + run.ms, 0) / 1000)} s.`,
    `Commands: ${tally(runs.map((run) => `\`${["proofmark --json", ...run.args].join(" ")}\``))}.`,
    `Kept: ${tally(all.filter((one) => !one.dropped).map((one) => one.kind))}.`,
    `Dropped: ${tally(all.flatMap((one) => one.dropped ?? []))}.`,
    "",
    ...all.filter(disagrees).map(({ project, id, subject, run }) => {
      const said = run.row
        ? `${run.row.result} ${run.row.reason ?? ""}`
        : `no tests row, exit code ${run.code}`;
      return `- ${run.outcome}: ${project} ${id} (${subject})\n  ${said.split("\n")[0]}\n  ${run.file}`;
    }),
  ].join("\n");
}
