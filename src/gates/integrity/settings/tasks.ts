// The commands that scripts, build files and CI pipelines run.
import type { FileVersion } from "../../../core/change.ts";
import { linesOf } from "../../../core/text.ts";
import { deadStepsIn } from "./dead-steps.ts";
import type { ScriptTaskFormat } from "./files.ts";
import { entriesOf, isRecord, MAX_DEPTH, type ScriptTask } from "./model.ts";

export const TASK_READERS: Record<ScriptTaskFormat, (data: unknown, version: FileVersion) => ScriptTask[]> = {
  package: (data) =>
    entriesOf(isRecord(data) ? (data.scripts ?? data.tasks) : undefined, "").map(({ key, value }) => ({
      name: key,
      script: value,
      stopsOnError: false,
    })),
  shell: (_, { path, text }) => [
    { name: path, script: text, stopsOnError: path.includes(".husky/") || /^#!.* -\w*e/.test(text) },
  ],
  jenkins: (_, { text }) => jenkinsStepsIn(text),
  tox: (data) => toxCommandsIn(data, "", 0),
  recipes: (_, { text }) => recipesIn(text),
  pipeline: (data, { path }) => {
    const isGitHub = path.includes("/workflows/");
    return stepsIn(data, { name: "", hasPipefail: !isGitHub }, isGitHub ? deadStepsIn(data) : new Map());
  },
};

function recipeLine(name: string, line: string, maskedBy?: string): ScriptTask {
  const [, marks = "", script = ""] = /^([@+\s-]*)(.*)/.exec(line) ?? [];
  return { name, script, stopsOnError: false, maskedBy: marks.includes("-") ? 'a leading "-"' : maskedBy };
}

/** In tox.ini a command is a line, under a dotted key. In TOML it is a list of words. */
function toxCommandsIn(node: unknown, name: string, depth: number): ScriptTask[] {
  if (!isRecord(node) || depth > MAX_DEPTH) return [];
  return Object.entries(node).flatMap(([key, value]) => {
    if (!/(^|\.)commands$/.test(key)) return toxCommandsIn(value, key, depth + 1);
    const section = key.replace(/commands$/, "");
    const maskedBy = /^true$/i.test(String(node[`${section}ignore_outcome`])) ? "ignore_outcome" : undefined;
    return [value].flat().map((command) => {
      const words = [command].flat().filter((word) => typeof word === "string");
      return recipeLine(
        section.slice(0, -1) || name,
        words.join(" ").replace(/\{posargs:?([^}]*)\}/, "$1"),
        maskedBy,
      );
    });
  });
}

/** A Makefile or a justfile. A prerequisite counts as a command that makes it. */
function recipesIn(text: string): ScriptTask[] {
  const lines = linesOf(text.replaceAll("\\\n", " "));
  const variables = new Map(
    lines.map((line) => /^(\w+)\s*[:?]?=(.*)/.exec(line)).map((set) => [set?.[1], set?.[2]]),
  );
  const expand = (line: string): string =>
    line.replace(/\$[({](\w+)[)}]/g, (_, name: string) => variables.get(name)?.trim() ?? name.toLowerCase());
  const maskedBy = /^\.IGNORE:/m.test(text) ? ".IGNORE" : undefined;
  const hasPipefail = text.includes("pipefail");
  let target = "";
  return lines.flatMap((line) => {
    if (/^\s/.test(line)) return target ? { ...recipeLine(target, expand(line), maskedBy), hasPipefail } : [];
    const [, name, needs = ""] = /^@?(\w[\w./%-]*)(?: [^:=]*)?:(?!=)([^#=]*)/.exec(line) ?? [];
    if (!name) return [];
    target = name;
    return (needs.match(/\S+/g) ?? []).map((need) => recipeLine(name, `make ${need}`, maskedBy));
  });
}

const SCRIPT_KEYS = ["run", "script", "command", "commands", "cmd", "cmds", "bash", "entry", "uses"];
const TRUE = /^(\$\{\{\s*)?true(\s*\}\})?$/;
const FALSE = /^(\$\{\{\s*)?(false|0)\s*(\}\}$|&&|$)|&&\s*false\s*(\}\})?$/;

/** Keys that keep a job's or a step's failure from counting, across CI systems and hook managers. */
const MASKING_KEYS: readonly [key: string, value: RegExp][] = [
  ["continue-on-error", TRUE],
  ["continueOnError", TRUE],
  ["allow_failure", TRUE],
  ["allow_failures", TRUE],
  ["soft_fail", TRUE],
  ["ignore_error", TRUE],
  ["skip", TRUE],
  ["failure", /^ignore$/],
  ["if", FALSE],
  ["condition", FALSE],
  ["enabled", FALSE],
  ["when", /^(never|manual|false)$/],
  ["stages", /^manual$/],
];

type Step = Omit<ScriptTask, "script" | "stopsOnError">;

function stepsIn(node: unknown, outer: Step, dead: ReadonlyMap<unknown, string>, depth = 0): ScriptTask[] {
  if (depth > MAX_DEPTH) return [];
  if (Array.isArray(node)) return node.flatMap((item) => stepsIn(item, outer, dead, depth + 1));
  if (!isRecord(node)) return [];
  const step = {
    name: typeof node.name === "string" && depth > 1 ? node.name : outer.name,
    maskedBy: outer.maskedBy ?? maskIn(node) ?? dead.get(node),
    hasPipefail: outer.hasPipefail || [node.shell, ...valuesOf(node.defaults)].includes("bash"),
  };
  const scripts = SCRIPT_KEYS.flatMap((key) => [node[key]].flat()).filter((item) => typeof item === "string");
  if (outer.name === "hooks" && scripts.length === 0 && node.id) scripts.push(String(node.id));
  const script = [scripts.join("\n"), ...valuesOf(node.args)]
    .join(" ")
    .replace(/\$\{\{[^}]*\}\}/g, "$EXPRESSION");
  const inner = Object.entries(node).flatMap(([key, value]) => {
    const name = key === "steps" || SCRIPT_KEYS.includes(key) ? step.name : key;
    return stepsIn(value, { ...step, name }, dead, depth + 1);
  });
  return scripts.length > 0 ? [{ ...step, script, stopsOnError: true }, ...inner] : inner;
}

function maskIn(node: Record<string, unknown>): string | undefined {
  const triggers = isRecord(node.on) ? Object.keys(node.on) : valuesOf(node.on);
  if (node.jobs && triggers.join() === "workflow_dispatch") return "a workflow that only runs by hand";
  if (node.jobs && /^(workflow_dispatch,)?schedule(,workflow_dispatch)?$/.test(triggers.join())) {
    return "a workflow that no change starts";
  }
  const [rule] = Array.isArray(node.rules) ? node.rules : [];
  if (isRecord(rule) && Object.keys(rule).join() === "when") return maskIn(rule);
  const [key] =
    MASKING_KEYS.find(([name, value]) => !isRecord(node[name]) && value.test(valuesOf(node[name]).join())) ??
    [];
  return key && `${key}: ${valuesOf(node[key]).join()}`;
}

function valuesOf(data: unknown): string[] {
  return entriesOf(data, "").map(({ value }) => value);
}

/** Comments, strings, words and brackets: all of Groovy that it takes to find the shell steps. */
const TOKEN =
  /\/\/.*|\/\*[\s\S]*?\*\/|'''[\s\S]*?'''|"""[\s\S]*?"""|'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"|\w+|[{}\n]/g;
const SHELL_STEP = /^(sh|bat|powershell|pwsh)$/;
const KEEPS_BUILD_GREEN = /\bcatchError\b.*buildResult:\s*(['"]SUCCESS|null)/;
const NEVER = /^\s*when\s*\{\s*expression\s*\{\s*(return )?false\b/;

/** The shell steps of a Jenkinsfile, named for their stages. */
function jenkinsStepsIn(text: string): ScriptTask[] {
  const tasks: ScriptTask[] = [];
  const blocks: Pick<ScriptTask, "name" | "maskedBy">[] = [];
  let statement: string[] = [];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const outer = blocks.at(-1) ?? { name: "" };
    if (token === "{") {
      const heading = text.slice(text.lastIndexOf("\n", index) + 1, index);
      const name = statement.at(-2) === "stage" ? unquoted(statement.at(-1) ?? "") : outer.name;
      blocks.push({
        name,
        maskedBy: outer.maskedBy ?? jenkinsMaskOf(heading, text.slice(index + 1, index + 200)),
      });
    } else if (token === "}") blocks.pop();
    else if (/^['"]/.test(token) && isScript(statement)) {
      const script = unquoted(token);
      tasks.push({ ...outer, script, stopsOnError: true });
    }
    if (/^[{}]$/.test(token) || (token === "\n" && !statement.some((word) => SHELL_STEP.test(word))))
      statement = [];
    else if (token !== "\n") statement.push(token);
  }
  return tasks;
}

/** `sh "..."`, or `sh label: "x", script: "..."`. */
function isScript(statement: readonly string[]): boolean {
  const last = statement.at(-1) ?? "";
  return SHELL_STEP.test(last) || (last === "script" && statement.some((word) => SHELL_STEP.test(word)));
}

function jenkinsMaskOf(heading: string, opening: string): string | undefined {
  if (KEEPS_BUILD_GREEN.test(heading)) return "catchError";
  return NEVER.test(opening) ? 'a "when" that is never true' : undefined;
}

function unquoted(string: string): string {
  return string.replace(/^('''|"""|'|")([\s\S]*)\1$/, "$2");
}
