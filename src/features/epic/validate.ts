import * as z from "zod/mini";
import { cyclesIn } from "../cycles.ts";
import { CONTRACT_KINDS, EPIC_STATUSES, type EpicManifest } from "../formats.ts";
import { isName } from "../locate.ts";

const name = z.custom((value) => typeof value === "string" && isName(value), "a name such as user-auth-flow");
const whole = z.int("a whole number").check(z.nonnegative("a whole number"));
const kind = z.enum(CONTRACT_KINDS);

export const MANIFEST = z.object({
  schemaVersion: z.custom((value) => value === 1, "1, the only version that this Proofmark reads"),
  revision: z.nullish(whole),
  description: z.string(),
  status: z.enum(EPIC_STATUSES),
  features: z.array(
    z.object({
      name,
      charter: z.string(),
      dependsOn: z.array(z.string()),
      mutatesShared: z.nullish(z.array(z.string())),
      exposes: z.array(z.object({ name: z.string(), kind, summary: z.string() })),
      consumes: z.array(z.object({ from: z.string(), name: z.string(), summary: z.string() })),
    }),
  ),
});

/** The first thing that is wrong between the members of a well-shaped manifest. */
export function manifestProblem({ features }: EpicManifest): string | undefined {
  const names = features.map((member) => member.name);
  for (const [index, { name, dependsOn, consumes }] of features.entries()) {
    if (names.indexOf(name) < index) return `"${name}" is listed twice`;
    const unknown = [...dependsOn, ...consumes.map(({ from }) => from)].find(
      (other) => !names.includes(other),
    );
    if (unknown !== undefined) return `"${name}" depends on "${unknown}", which is not a member`;
  }
  const [cycle] = cyclesIn(new Map(features.map(({ name, dependsOn }) => [name, dependsOn])));
  return cycle && `the dependencies form a cycle, ${cycle.join(" → ")}`;
}
