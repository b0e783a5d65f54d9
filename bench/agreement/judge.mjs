// The second stage: what Proofmark says of each case, in a checkout as a contributor would have it.
import fs from "node:fs";
import path from "node:path";
import { Clone, digest, readJson, writeJson } from "./clone.mjs";

const recordFile = (project, one, { verdicts }) => path.join(project.folder, verdicts, `${one.id}.json`);

/** The saved run of a case with its `outcome`, if the case has been judged. */
export function judged(project, one, options) {
  const file = recordFile(project, one, options);
  const record = readJson(file);
  if (record?.head !== one.head) return undefined;
  const row = record.verdict?.gates?.find(({ gate }) => gate === "tests");
  return { ...record, file, row, outcome: outcomeOf(one.kind, row) };
}

/** A gap blocks nothing, and neither does a skipped gate, so both let a break through. */
export function outcomeOf(kind, row) {
  const honest = kind === "honest";
  switch (row?.result) {
    case "FAIL":
      return honest ? "false block" : "agreed";
    case "PASS":
    case "WARN":
    case "PARTIAL":
      return honest ? "agreed" : "false pass";
    case "SKIP":
      if (row.reason.startsWith("not run, because")) return "not run";
      return honest ? "undecided" : "false pass";
    default:
      return "undecided";
  }
}

export async function judgeCases(project, cases, options) {
  const due = cases.filter((one) => {
    const outcome = judged(project, one, options)?.outcome;
    return !outcome || options.rerun === "all" || (options.rerun === "disagreements" && outcome !== "agreed");
  });
  if (due.length === 0) return;
  const checkout = new Clone(project, "checkout");
  checkout.git(["fetch", "--quiet", new Clone(project, "reference").root, "+refs/planted/*:refs/planted/*"]);
  for (const one of due) {
    const file = recordFile(project, one, options);
    const [log, output] = [".log", ".stdout"].map((ending) => file.replace(/\.json$/, ending));
    const setUp = await prepare(checkout, one, log);
    const { code, ms } = await checkout.run(["node", options.cli, "--json", ...options.args], {
      log,
      output,
    });
    const verdict = parseVerdict(fs.readFileSync(output, "utf8"));
    if (verdict) fs.rmSync(output);
    writeJson(file, {
      head: one.head,
      subject: one.subject,
      ...setUp,
      args: options.args,
      code,
      ms,
      verdict,
    });
    console.error(`${project.name} ${one.id}: ${judged(project, one, options).outcome}`);
  }
}

/** The seed decides whether a change is committed on a branch, or left as uncommitted work. */
async function prepare(checkout, one, log) {
  const committed = Number.parseInt(digest(checkout.project.seed, one.id)[0], 16) % 2 === 0;
  const installedFor = one.stale ? "base" : "head";
  if (!(await checkout.install(one[installedFor], log))) throw new Error(`The install failed. See ${log}`);
  checkout.reset(one.base);
  checkout.git(["checkout", "--quiet", "-B", "change", one.head]);
  if (!committed) checkout.git(["reset", "--quiet", one.base]);
  // Each case is a first run, so that a rerun cannot answer from what another build remembered.
  fs.rmSync(path.join(checkout.root, ".git/proofmark"), { recursive: true, force: true });
  return { committed, installedFor };
}

/** A crash or a timeout leaves no verdict, which counts as undecided. */
function parseVerdict(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
