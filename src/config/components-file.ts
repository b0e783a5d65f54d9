import * as z from "zod";
import type { ComponentLayout } from "./config.ts";
import { components, dataPaths, globs, section } from "./schema.ts";
import { parseYamlFile } from "./yaml-file.ts";

const exempt = z.union([
  z.string(),
  z.looseObject({ component: z.string() }).transform((one) => one.component),
]);
const schema = section({
  version: z.literal(1).optional(),
  components,
  data_paths: dataPaths.optional(),
  e2e_patterns: globs.optional(),
  e2e_absent_ok: z.array(exempt).optional(),
});

/** Reads code-forge's components.yaml. What it does not say comes from `defaults`. */
export function readComponentsFile(name: string, text: string, defaults: ComponentLayout): ComponentLayout {
  const file = parseYamlFile(name, text, schema);
  return {
    components: file.components,
    dataPaths: file.data_paths ?? defaults.dataPaths,
    patterns: file.e2e_patterns ?? defaults.patterns,
    absentOk: file.e2e_absent_ok ?? defaults.absentOk,
  };
}
