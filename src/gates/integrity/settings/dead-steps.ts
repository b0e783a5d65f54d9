// The jobs and steps of a GitHub workflow that no change to the code can set off.
import { type ExpressionValue, isFalse, type Lookup } from "./expressions.ts";
import { isRecord } from "./model.ts";
import { eventsOf, listOf } from "./workflow-triggers.ts";

type Fields = Record<string, unknown>;

const ON_CHANGES = ["push", "pull_request", "pull_request_target", "merge_group"];
const RUNNER_SYSTEMS: Record<string, string> = { ubuntu: "Linux", windows: "Windows", macos: "macOS" };
/** GitHub's own limit on the jobs of a matrix. */
const LARGEST_MATRIX = 256;

const fieldsOf = (value: unknown): Fields => (isRecord(value) ? value : {});

/** Each job or step that never runs, with the reason. */
export function deadStepsIn(documents: unknown): Map<unknown, string> {
  const workflow = fieldsOf([documents].flat()[0]);
  const jobs = fieldsOf(workflow.jobs);
  const events = eventContextsOf(workflow);
  const dead = new Map<unknown, string>();
  const neverHolds = (condition: unknown, lookups: readonly Lookup[]): string | undefined =>
    condition !== undefined && lookups.every((lookup) => isFalse(String(condition), lookup))
      ? `if: ${condition}`
      : undefined;

  for (const job of Object.values(jobs).filter(isRecord)) {
    const matrix = combinationsOf(fieldsOf(job.strategy).matrix);
    const reason = matrix?.length === 0 ? "an empty matrix" : neverHolds(job.if, events);
    if (reason) dead.set(job, reason);
    for (const step of [job.steps].flat().filter(isRecord)) {
      const lookups = events.flatMap((event) =>
        (matrix ?? [undefined]).map((row) => stepContextOf({ workflow, job, step, row }, event)),
      );
      const why = neverHolds(step.if, lookups);
      if (why) dead.set(step, why);
    }
  }
  // A job is skipped with any that it needs, so each round may find more.
  for (let known = -1; known < dead.size; ) {
    known = dead.size;
    for (const job of Object.values(jobs).filter(isRecord)) {
      const runsAnyway = /\b(always|cancelled|failure)\(/.test(String(job.if));
      const lost = listOf(job.needs).find((name) => !(name in jobs) || (dead.has(jobs[name]) && !runsAnyway));
      if (lost && !dead.has(job)) dead.set(job, `needs: ${lost}, which never runs`);
    }
  }
  return dead;
}

/** What is known in each run that a change starts. A workflow that others call may run for any event. */
function eventContextsOf(workflow: Fields): Lookup[] {
  const events = eventsOf(workflow);
  const forChanges = events.filter(([name]) => ON_CHANGES.includes(name));
  if (events.length === 0 || events.some(([name]) => name === "workflow_call")) return [() => undefined];
  return (forChanges.length > 0 ? forChanges : events).flatMap(([event, options]) =>
    refsOf(event, options).map(
      (ref): Lookup =>
        (name) => {
          if (name === "github.event_name") return event;
          if (name === "github.ref") return ref;
          // A repository's variable is off until someone sets it, which no change can do.
          if (name.startsWith("vars.")) return null;
          if (/^(github\.event\.)?inputs\./.test(name) && event !== "workflow_dispatch") return null;
          return name.startsWith("github.event.pull_request") && event === "push" ? null : undefined;
        },
    ),
  );
}

function refsOf(event: string, { branches, tags }: Fields): (string | undefined)[] {
  if (event === "pull_request") return ["refs/pull/1/merge"];
  const names = listOf(branches);
  const isKnown = event === "push" && !tags && names.length > 0 && !/[*?+[!]/.test(names.join());
  return isKnown ? names.map((name) => `refs/heads/${name}`) : [undefined];
}

interface StepPlace extends Record<"workflow" | "job" | "step", Fields> {
  /** The matrix's values for this run of the job, if they are known. */
  row?: Fields;
}

function stepContextOf({ workflow, job, step, row }: StepPlace, event: Lookup): Lookup {
  const steps = [job.steps].flat().filter(isRecord);
  const env = { ...fieldsOf(workflow.env), ...fieldsOf(job.env), ...fieldsOf(step.env) };
  return (name) => {
    const [context, key = "", ...deeper] = name.split(".");
    if (context === "matrix" && row && deeper.length === 0) return plain(row[key] ?? null);
    if (context === "steps") return steps.some(({ id }) => id === key) ? undefined : null;
    if (context === "env") {
      const mayBeSet = steps.some(({ run }) => String(run).includes("GITHUB_ENV"));
      return key in env && !mayBeSet ? plain(String(env[key])) : undefined;
    }
    if (name !== "runner.os") return event(name);
    const label = String(job["runs-on"]).replace(/^\$\{\{ *matrix\.(\w+) *\}\}$/, (_, axis) =>
      String(row?.[axis]),
    );
    return RUNNER_SYSTEMS[/^(ubuntu|windows|macos)-/.exec(label)?.[1] ?? ""];
  };
}

function plain(value: unknown): ExpressionValue {
  if (typeof value === "string") return value.includes("${{") ? undefined : value;
  return typeof value === "number" || typeof value === "boolean" || value === null ? value : undefined;
}

/** The values of each run of a job. Undefined where they are computed. */
function combinationsOf(matrix: unknown): Fields[] | undefined {
  if (matrix === undefined) return [{}];
  if (!isRecord(matrix) || !Object.values(matrix).every(Array.isArray)) return undefined;
  const { include = [], exclude = [], ...axes } = matrix as Record<string, unknown[]>;
  let rows: Fields[] = Object.keys(axes).length > 0 ? [{}] : [];
  for (const [axis, values] of Object.entries(axes)) {
    rows = rows.flatMap((row) => values.map((value) => ({ ...row, [axis]: value })));
    if (rows.length > LARGEST_MATRIX) return undefined;
  }
  const fits = (row: Fields, entry: Fields): boolean =>
    Object.entries(entry).every(([key, value]) => !(key in axes) || row[key] === value);
  const kept = rows.filter((row) => !exclude.some((entry) => fits(row, fieldsOf(entry))));
  const extras = include.map(fieldsOf);
  return [
    ...kept.map((row) => Object.assign({ ...row }, ...extras.filter((entry) => fits(row, entry)))),
    ...extras.filter((entry) => !kept.some((row) => fits(row, entry))),
  ];
}
