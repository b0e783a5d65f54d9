import type { ScriptTask } from "./model.ts";

/** Comments, strings, words and brackets: all of Groovy that it takes to find the shell steps. */
const TOKEN =
  /\/\/.*|\/\*[\s\S]*?\*\/|'''[\s\S]*?'''|"""[\s\S]*?"""|'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"|\w+|[{}\n]/g;
const SHELL_STEP = /^(sh|bat|powershell|pwsh)$/;
const KEEPS_BUILD_GREEN = /\bcatchError\b.*buildResult:\s*(['"]SUCCESS|null)/;
const NEVER = /^\s*when\s*\{\s*expression\s*\{\s*(return )?false\b/;

/** The shell steps of a Jenkinsfile, named for their stages. */
export function jenkinsStepsIn(text: string): ScriptTask[] {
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
