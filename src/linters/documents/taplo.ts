import { fromRoot, listUnder } from "../../projects/sections.ts";
import type { LintDiagnostic, Linter } from "../linter.ts";
import { unready } from "../output.ts";
import { scriptsRunning } from "../scripts.ts";

const PROBLEM = /^error: (.+)\n *┌─ (.+):(\d+):(\d+)$/gm;
const UNLOADED_SCHEMA = /invalid file error=(failed to (?:load|resolve|fetch).*?) path="(.+)"/g;

const RULES: Record<string, string> = { "invalid TOML": "syntax", "conflicting keys": "duplicate-key" };

export const taplo: Linter = {
  name: "taplo",
  covers: ["*.toml"],
  usedWhen: [{ file: "{.taplo,taplo}.toml" }, ...scriptsRunning(/taplo[ -](?:lint|check)/)],
  scope: "files",
  program: "taplo",
  install: "cargo install taplo-cli --locked",
  versionArgs: ["--version"],
  command: ({ program, files }) => [program, "lint", "--colors=never", "--", ...files.map(asGlob)],
  env: () => ({ RUST_LOG: undefined }),
  // Its log names the files too, but loses that line about half the time.
  ignores: { inConfig: (text) => listUnder("exclude", text.split(/^\[/m, 1)[0] ?? "").map(fromRoot) },
  ranWith: [0, 1],
  read: ({ stderr }) => [...problemsIn(stderr), ...unloadedSchemasIn(stderr)],
};

/** Taplo takes globs, and its `exclude` misses a path that starts with "./". */
function asGlob(file: string): string {
  return file.slice("./".length).replace(/[[*?]/g, "[$&]");
}

function problemsIn(log: string): LintDiagnostic[] {
  return [...log.matchAll(PROBLEM)].map(([, message = "", file, line, column]) => ({
    file,
    line: Number(line),
    column: Number(column),
    level: "error",
    rule: RULES[message] ?? "schema",
    message,
    kind: message in RULES ? "halt" : undefined,
  }));
}

function unloadedSchemasIn(log: string): LintDiagnostic[] {
  const advice =
    "Check the schema's address and the network, or keep a copy of the schema in the repository.";
  return [...log.matchAll(UNLOADED_SCHEMA)].map(([, message = "", file]) => unready(message, advice, file));
}
