import { tryParseJson } from "../../core/json.ts";
import { linesOf } from "../../core/text.ts";
import type { LintDiagnostic, Linter, LinterOutput } from "../linter.ts";
import { EXIT_CODES, unready } from "../output.ts";

const NOT_FOUND = 127;
const OUTPUT_LINES = 30;

/** The package's own `lint` script, unless it calls a linter that the user has switched off. Only its exit code is known. */
export function lintScript(switchedOff: readonly string[]): Linter {
  const section = (text: string): string | undefined => {
    const script: unknown = Object(tryParseJson(text)).scripts?.lint;
    if (typeof script !== "string") return undefined;
    return script.split(/[^\w-]+/).some((word) => switchedOff.includes(word)) ? undefined : script;
  };
  return {
    name: "lint-script",
    covers: ["*.{js,jsx,mjs,cjs,ts,tsx,mts,cts}"],
    usedWhen: [{ file: "package.json", section }],
    isFallback: true,
    scope: "project",
    program: "npm",
    install: "corepack enable npm",
    versionArgs: [],
    command: ({ program }) => [program, "run", "--silent", "lint"],
    ranWith: [...EXIT_CODES, NOT_FOUND],
    read,
  };
}

function read({ code, stdout, stderr }: LinterOutput): LintDiagnostic[] {
  if (code === 0) return [];
  const lines = linesOf(`${stdout}\n${stderr}`.trim());
  if (code === NOT_FOUND) {
    return [unready(lines.at(-1) ?? "a program was not found", "Install the project's dependencies.")];
  }
  return [
    {
      level: "error",
      rule: "fails",
      message: '"npm run lint" fails',
      detail: lines.slice(-OUTPUT_LINES).join("\n"),
      advice: "Fix what it reports",
      // If it fails at the base too, it cannot show whether the change adds to that.
      kind: "halt",
    },
  ];
}
