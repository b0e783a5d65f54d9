import { COMPONENTS_FILE, type ComponentLayout } from "../../config/config.ts";
import { UsageError } from "../../core/errors.ts";
import { matcher } from "../../core/globs.ts";
import type { GateContext } from "../gate.ts";

/** From the configuration, or else from code-forge's file: the base's, if it has one. */
export async function loadLayout({ config, base, head }: GateContext): Promise<ComponentLayout> {
  const own = { ...config.e2e, components: config.components };
  if (Object.keys(own.components).length > 0) return validateLayout(own, "The configuration");
  const text = (await base.read(COMPONENTS_FILE)) ?? (await head.read(COMPONENTS_FILE));
  if (text === undefined) return own;
  const { readComponentsFile } = await import("../../config/components-file.ts");
  return validateLayout(readComponentsFile(COMPONENTS_FILE, text, own), COMPONENTS_FILE);
}

/** A misspelt name would quietly ask for nothing. */
function validateLayout(layout: ComponentLayout, source: string): ComponentLayout {
  const { components, dataPaths, absentOk } = layout;
  const named = [
    ...Object.values(components).flatMap((one) => one.depends_on ?? []),
    ...dataPaths.flat(),
    ...absentOk,
  ];
  const unknown = named.find((name) => !Object.hasOwn(components, name));
  if (unknown === undefined) return layout;
  throw new UsageError(
    `${source} names the component "${unknown}", but does not define it.`,
    `Define it, or use one of ${Object.keys(components).join(", ")}.`,
  );
}

/** Patterns match at any depth, as each component has its own tests folder. */
export function endToEndMatcher({ patterns }: ComponentLayout): (path: string) => boolean {
  return matcher(patterns.map((pattern) => (/^(!|\*\*\/)/.test(pattern) ? pattern : `**/${pattern}`)));
}
