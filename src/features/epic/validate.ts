import { cyclesIn } from "../cycles.ts";
import { CONTRACT_KINDS, EPIC_STATUSES, type EpicManifest } from "../formats.ts";
import { isName } from "../locate.ts";
import { fields, is, listOf, oneOf, optional, text, whole } from "../shape.ts";

export type EpicMember = EpicManifest["features"][number];

const name = is("a name such as user-auth-flow", (value) => typeof value === "string" && isName(value));
const kind = oneOf(CONTRACT_KINDS);

export const MANIFEST = fields({
  schemaVersion: is("1, the only version that this Proofmark reads", (value) => value === 1),
  revision: optional(whole),
  description: text,
  status: oneOf(EPIC_STATUSES),
  features: listOf(
    fields({
      name,
      charter: text,
      dependsOn: listOf(text),
      mutatesShared: optional(listOf(text)),
      exposes: listOf(fields({ name: text, kind, summary: text })),
      consumes: listOf(fields({ from: text, name: text, summary: text })),
    }),
  ),
});

/** The first thing that is wrong between the members of a well-shaped manifest. */
export function manifestProblem({ features }: EpicManifest): string | undefined {
  const names = features.map((member) => member.name);
  for (const [index, { name, dependsOn, consumes }] of features.entries()) {
    if (names.indexOf(name) < index) return `"${name}" is listed twice`;
    const stranger = [...dependsOn, ...consumes.map(({ from }) => from)].find(
      (other) => !names.includes(other),
    );
    if (stranger !== undefined) return `"${name}" depends on "${stranger}", which is not a member`;
  }
  const [cycle] = cyclesIn(new Map(features.map(({ name, dependsOn }) => [name, dependsOn])));
  return cycle && `the dependencies form a cycle, ${cycle.join(" → ")}`;
}
