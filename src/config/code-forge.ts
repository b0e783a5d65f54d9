import * as z from "zod";
import type { Settings } from "./config.ts";
import { command, cycles, folder, globs, seconds, variables } from "./schema.ts";
import { parseYamlFile } from "./yaml-file.ts";

const testSection = z.looseObject({
  command,
  timeout_seconds: seconds,
  env: variables,
  cwd: folder,
  source_patterns: globs,
  mutation_skip_globs: globs,
  mutation_include_globs: globs,
});
const verifySection = z.looseObject({ required_cycles: cycles });
const schema = z.looseObject({
  test: testSection.partial().optional(),
  verify: verifySection.partial().optional(),
  non_ascii: z.string().optional(),
});

/** Reads code-forge's gate.yaml as Proofmark's settings. The file is another tool's, so an unknown key is no fault. */
export function readGateFile(name: string, text: string): { settings: Settings; unused: string[] } {
  const file = parseYamlFile(name, text, schema);
  const { test = {}, verify = {}, non_ascii } = file;
  // There, an included file is an exception to the skipped ones, and does not narrow what is mutated.
  const exceptions = (test.mutation_include_globs ?? []).map((glob) => `!${glob}`);
  const isAscii = non_ascii?.toLowerCase() === "strict";
  return {
    settings: {
      test: withoutUndefined({
        command: test.command,
        timeout: test.timeout_seconds,
        env: test.env,
        cwd: test.cwd,
        sources: test.source_patterns,
      }),
      mutation: { exclude: [...(test.mutation_skip_globs ?? []), ...exceptions] },
      unicode: { asciiOnly: isAscii },
      review: withoutUndefined({ cycles: verify.required_cycles }),
    },
    unused: [
      ...unknownKeys(schema, file),
      ...unknownKeys(testSection, test).map((key) => `test.${key}`),
      ...unknownKeys(verifySection, verify).map((key) => `verify.${key}`),
      ...(non_ascii === undefined || isAscii ? [] : [`non_ascii: ${non_ascii}`]),
    ],
  };
}

function unknownKeys({ shape }: { shape: object }, section: object): string[] {
  return Object.keys(section).filter((key) => !Object.hasOwn(shape, key));
}

/** A key that is present but undefined would hide the default under it. */
function withoutUndefined<Section extends object>(section: Section): Partial<Section> {
  const entries = Object.entries(section).filter(([, value]) => value !== undefined);
  return Object.fromEntries(entries) as Partial<Section>;
}
