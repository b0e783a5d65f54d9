import { jsonKey } from "../../projects/sections.ts";
import type { Linter } from "../linter.ts";
import { jsonObject, unexpected, unready } from "../output.ts";
import { argumentsIn, optionsAmong, scriptsRunning } from "../scripts.ts";

interface Problem {
  message: string;
  rule: string;
  location?: { file?: string; line?: number; column?: number };
}

const NAME = /graphql-schema-linter/;
const INVALID = new Set(["invalid-graphql-schema", "graphql-syntax-error"]);

const NO_SCHEMA = unready(
  "it found no schema",
  "Name the schema's files under schemaPaths in its configuration.",
);

export const graphqlSchemaLinter: Linter = {
  name: "graphql-schema-linter",
  covers: ["*.{graphql,graphqls,gql}"],
  usedWhen: [
    // First, because the schema's files may be named only there. The files below are read in any case.
    ...scriptsRunning(NAME),
    { file: "{.graphql-schema-linterrc,.graphql-schema-linterrc.*,graphql-schema-linter.config.js}" },
    { file: "package.json", section: jsonKey("graphql-schema-linter") },
  ],
  // A schema's files refer to each other, and make no sense alone.
  scope: "project",
  program: "graphql-schema-linter",
  install: "npm install --save-dev graphql-schema-linter graphql",
  versionArgs: ["--version"],
  command: ({ program, configText }) => {
    const words = argumentsIn(configText, NAME);
    const schemas = words.filter((word) => /^[^-$][^$]*\.(graphqls?|gql)$/.test(word));
    return [program, "--format=json", ...optionsAmong(words, ["-r", "--rules"]), ...schemas];
  },
  ranWith: [0, 1, 2],
  read: ({ stdout, stderr }) => {
    if (stderr.includes("No valid schema input")) return [NO_SCHEMA];
    const { errors } = jsonObject<{ errors?: Problem[] }>(stdout);
    if (!errors) throw unexpected(stdout);
    return errors.map(({ message, rule, location }) => ({
      ...location,
      level: INVALID.has(rule) ? "error" : "warning",
      rule,
      message,
      kind: INVALID.has(rule) ? "halt" : undefined,
    }));
  },
};
