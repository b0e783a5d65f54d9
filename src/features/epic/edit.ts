import fs from "node:fs";
import { UsageError } from "../../core/errors.ts";
import { repoPath, updateJson } from "../files.ts";
import type { EpicMember } from "../formats.ts";
import { type EpicManifest, now } from "../formats.ts";
import { checkName, featureAt } from "../locate.ts";
import { openProject } from "../project.ts";
import { createState, stateFileOf } from "../state.ts";
import { manifestFileOf, reviseManifest } from "./manifest.ts";
import { MANIFEST } from "./validate.ts";

export interface EpicRef {
  epic: string;
  cwd?: string | undefined;
}

export interface MemberRef extends EpicRef {
  feature: string;
}

export async function createEpic({
  epic,
  description = "",
  cwd,
}: EpicRef & { description?: string | undefined }): Promise<EpicManifest> {
  const project = await openProject(cwd);
  const folder = featureAt(project, epic);
  return updateJson<EpicManifest>(project, manifestFileOf(project, epic), MANIFEST, (current) => {
    if (current || fs.existsSync(stateFileOf(folder))) {
      throw new UsageError(
        `${repoPath(project, folder.dir)} is already ${current ? "an epic" : "a feature"}.`,
        `Choose another name, or go on with "proofmark feature next ${epic}".`,
      );
    }
    const time = now();
    return {
      schemaVersion: 1,
      revision: 1,
      epic,
      description,
      status: "active",
      narrativeDoc: "EPIC.md",
      createdAt: time,
      updatedAt: time,
      features: [],
    };
  });
}

/** Lists the member and gives it a state file. */
export async function addMember(
  { epic, feature, cwd }: MemberRef,
  { charter, dependsOn = [] }: { charter: string; dependsOn?: string[] | undefined },
): Promise<EpicManifest> {
  const project = await openProject(cwd);
  const member = featureAt(project, feature, epic);
  if (fs.existsSync(stateFileOf(featureAt(project, feature)))) {
    throw new UsageError(
      `There is a feature "${feature}" outside any epic.`,
      "Give the member another name.",
    );
  }
  const manifest = await reviseManifest(project, epic, ({ features }) => {
    features.push({ name: feature, charter, dependsOn, exposes: [], consumes: [] });
  });
  await createState(member);
  return manifest;
}

/** The member's folder is left as it is. */
export async function removeMember({ epic, feature, cwd }: MemberRef): Promise<EpicManifest> {
  return reviseManifest(await openProject(cwd), epic, (manifest) => {
    manifest.features.splice(manifest.features.indexOf(memberOf(manifest, feature)), 1);
  });
}

export function updateMember(
  ref: MemberRef,
  change: Partial<Omit<EpicMember, "name">>,
): Promise<EpicManifest> {
  return reviseMember(ref, (member) => Object.assign(member, change));
}

/** Adds to what the member exposes, or rewrites the contract of that name. */
export function exposeContract(
  ref: MemberRef,
  contract: EpicMember["exposes"][number],
): Promise<EpicManifest> {
  return reviseMember(ref, ({ exposes }) => {
    const known = exposes.find(({ name }) => name === contract.name);
    if (known) Object.assign(known, contract);
    else exposes.push(contract);
  });
}

/** Records a use of another member's contract, and so a dependency on that member. */
export function consumeContract(ref: MemberRef, use: EpicMember["consumes"][number]): Promise<EpicManifest> {
  return reviseMember(ref, ({ consumes, dependsOn }, manifest) => {
    if (!memberOf(manifest, use.from).exposes.some(({ name }) => name === use.name)) {
      throw new UsageError(
        `"${use.from}" does not expose "${use.name}".`,
        'Declare it first, with "proofmark feature epic expose".',
      );
    }
    const known = consumes.find(({ from, name }) => from === use.from && name === use.name);
    if (known) Object.assign(known, use);
    else consumes.push(use);
    if (!dependsOn.includes(use.from)) dependsOn.push(use.from);
  });
}

export async function setEpicStatus(
  { epic, cwd }: EpicRef,
  status: EpicManifest["status"],
): Promise<EpicManifest> {
  return reviseManifest(await openProject(cwd), epic, (manifest) => Object.assign(manifest, { status }));
}

async function reviseMember(
  { epic, feature, cwd }: MemberRef,
  edit: (member: EpicMember, manifest: EpicManifest) => void,
): Promise<EpicManifest> {
  return reviseManifest(await openProject(cwd), epic, (manifest) =>
    edit(memberOf(manifest, feature), manifest),
  );
}

function memberOf({ epic, features }: EpicManifest, name: string): EpicMember {
  const member = features.find((known) => known.name === checkName(name));
  if (member) return member;
  throw new UsageError(`"${name}" is not a member of ${epic}.`, `See "proofmark feature status ${epic}".`);
}
