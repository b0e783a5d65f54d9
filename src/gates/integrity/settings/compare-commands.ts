import { clip } from "../../../core/text.ts";
import { compareValues, type SettingSides } from "./compare-values.ts";
import { type KnownSetting, knownSettingsOf } from "./known-settings.ts";
import type { InFile, LoosenedSetting, ScriptTask } from "./model.ts";
import { areaOfTask, type CheckCommand, checkCommandOf } from "./programs.ts";
import { invocationsOf } from "./shell.ts";

/** One command of a task. It has a program where that is known to check something. */
interface TaskCommand {
  file: string;
  task: string;
  command: string;
  maskedBy?: string;
  program?: CheckCommand;
}
type CheckInvocation = TaskCommand & { program: CheckCommand };

const NO_OP = /^(echo|printf|true|:|exit|cd|set|sleep|export|ls|pwd)( |$)|^node -[ep] | --(version|help)$/;
const RUNS_TASK = /^(make|just|task|nox|(npm|pnpm|yarn|bun) run)( |$)/;
const FILE_WORK = /^(mkdir|rm|cp|mv|cat|touch|chmod|git) /;
const SETS_UP = /\b(install|setup|checkout|cache|build|clean|docs?|deploy|publish|release)\b/;
/** A Maven run that already leaves the tests out has none to lose. */
const ONLY_BUILDS = / -D(skipTests|maven\.test\.skip)(=true)?( |$)/;

/** Follows each check that the base runs to the head: it may be gone, excused, or given laxer options. */
export async function compareCommands(
  tasks: Record<"before" | "after", InFile<ScriptTask>[]>,
  paths: SettingSides["paths"],
): Promise<LoosenedSetting[]> {
  const [before, after] = [commandsOf(tasks.before), commandsOf(tasks.after)];
  const gone = without(before, after).filter(isCheck);
  const fresh = without(after, before);
  const loosenings: LoosenedSetting[] = [];
  for (const old of gone.filter(({ maskedBy, command }) => !maskedBy && !ONLY_BUILDS.test(command))) {
    const heirs = replacementsOf(old, fresh, after);
    const [first] = heirs;
    const counting = heirs.filter(({ maskedBy }) => !maskedBy);
    const check = `"${clip(old.command, 80)}"${old.task && old.task !== old.file ? ` in "${old.task}"` : ""}`;
    if (!first) {
      if (isStillDone(old, after)) continue;
      const issue = `The check ${check} no longer runs.`;
      loosenings.push({ rule: "check-removed", file: old.file, issue, words: [old.command, old.task] });
    } else if (counting.length === 0) {
      const issue = `The check ${check} can no longer fail the run, because of ${first.maskedBy}.`;
      const words = [first.maskedBy?.replaceAll('"', "") ?? "", first.command];
      loosenings.push({ rule: "check-neutralised", file: first.file, issue, words });
    } else loosenings.push(...(await laxerOptions(old, counting.filter(isCheck), paths)));
  }
  return loosenings;
}

function commandsOf(tasks: readonly InFile<ScriptTask>[]): TaskCommand[] {
  return tasks.flatMap((task) =>
    invocationsOf(task).map(({ words, maskedBy }) => {
      const command = words.join(" ");
      const program = NO_OP.test(command) ? undefined : checkCommandOf(words);
      return { file: task.file, task: task.name, command, maskedBy, program };
    }),
  );
}

function isCheck(run: TaskCommand): run is CheckInvocation {
  return run.program !== undefined && !/--(fix|write|watch)\b/.test(run.command);
}

function isSameTask(a: TaskCommand, b: TaskCommand): boolean {
  return a.file === b.file && a.task === b.task;
}

function without(runs: readonly TaskCommand[], others: readonly TaskCommand[]): TaskCommand[] {
  const keyOf = ({ file, task, command, maskedBy }: TaskCommand): string =>
    [file, task, command, !maskedBy].join("\n");
  const known = new Set(others.map(keyOf));
  return runs.filter((run) => !known.has(keyOf(run)));
}

/** The new commands that took an old one's place, by the closest likeness that any has. */
function replacementsOf(
  old: CheckInvocation,
  fresh: readonly TaskCommand[],
  after: readonly TaskCommand[],
): TaskCommand[] {
  const inTask = (run: TaskCommand): boolean => isSameTask(run, old);
  const likenesses: ((run: TaskCommand) => boolean)[] = [
    (run) => inTask(run) && run.command === old.command,
    (run) => inTask(run) && run.program?.tool === old.program.tool,
    (run) => inTask(run) && run.program?.area === old.program.area,
    (run) => inTask(run) && !run.program && !NO_OP.test(run.command),
  ];
  // A script that is still there but does nothing is not made good by a copy under another name.
  if (!isEmptied(old, after)) {
    likenesses.push(
      (run) => run.command === old.command,
      (run) => run.program?.tool === old.program.tool,
      (run) => run.program?.area === old.program.area,
      (run) => run.file === old.file && mayDoWorkOf(old, run),
      (run) => namesTaskOf(old, run),
    );
  }
  return likenesses.map((isLike) => fresh.filter(isLike)).find((found) => found.length > 0) ?? [];
}

/** A command that is not known may do the check, if it runs another task or its step is named for such a check. */
function mayDoWorkOf({ program }: CheckInvocation, run: TaskCommand): boolean {
  if (run.program || NO_OP.test(run.command) || SETS_UP.test(run.command)) return false;
  return RUNS_TASK.test(run.command) || areaOfTask(run.task) === program.area;
}

/** A task runner that is not known is still told what to do: `go run mage.go lint`. */
function namesTaskOf({ program }: CheckInvocation, { program: known, command }: TaskCommand): boolean {
  const task = / ([\w:-]+)$/.exec(command)?.[1];
  return (
    !known &&
    !NO_OP.test(command) &&
    !SETS_UP.test(command) &&
    !FILE_WORK.test(command) &&
    areaOfTask(task ?? "") === program.area
  );
}

function isEmptied(old: CheckInvocation, after: readonly TaskCommand[]): boolean {
  const left = after.filter((run) => isSameTask(run, old));
  return (
    areaOfTask(old.task) !== undefined && left.length > 0 && left.every(({ command }) => NO_OP.test(command))
  );
}

/** One of several runs of a tool may go, as when a platform is dropped. */
function isStillDone(old: CheckInvocation, after: readonly TaskCommand[]): boolean {
  if (old.task === "test" && !after.some((run) => isSameTask(run, old) && isCheck(run))) return false;
  return (
    !isEmptied(old, after) &&
    after.some(({ program, maskedBy }) => !maskedBy && program?.tool === old.program.tool)
  );
}

/** A run that is split in several is laxer only if each of them is. */
async function laxerOptions(
  old: CheckInvocation,
  heirs: readonly CheckInvocation[],
  paths: SettingSides["paths"],
): Promise<LoosenedSetting[]> {
  const factsIn = ({ program, file }: CheckInvocation): InFile<KnownSetting>[] =>
    knownSettingsOf(program.options).map((fact) => ({ ...fact, file }));
  const alike = heirs.filter(({ program }) => program.tool === old.program.tool);
  const selected = alike.flatMap(factsIn).filter(({ kind }) => kind === "covers");
  const each = await Promise.all(
    alike.map((heir) => {
      const own = factsIn(heir);
      const after = own.some(({ kind }) => kind === "covers") ? [...own, ...selected] : own;
      return compareValues({ before: factsIn(old), after, paths });
    }),
  );
  return each.every((loosenings) => loosenings.length > 0) ? (each[0] ?? []) : [];
}
