import path from "node:path";
import type { OverseerReply } from "../core/review/advisory.ts";
import type { Repository } from "../platform/git/repository.ts";
import { StateFile } from "../platform/state-file.ts";

/** The exact text that the overseer is sent. */
export interface OverseerBundle {
  digest: string;
  text: string;
}

/** Whether a person has consented to one bundle or waived it, and what the overseer replied. */
export interface OverseerBundleState {
  version: 1;
  /** Empty for a digest that no bundle has had. */
  text: string;
  consentedAt?: string;
  waiver?: { why: string; at: string };
  reply?: OverseerReply & { model: string };
}

export function bundleFile(repository: Repository, bundleDigest: string): StateFile<OverseerBundleState> {
  const file = path.join(repository.stateDir, "overseer", `${bundleDigest}.json`);
  return new StateFile<OverseerBundleState>(file, { version: 1, text: "" });
}

/** Keeps a bundle under its digest, so that one made in a hook can be read and answered afterwards. */
export function saveBundle(repository: Repository, bundle: OverseerBundle): Promise<OverseerBundleState> {
  return bundleFile(repository, bundle.digest).update((state) => ({ ...state, text: bundle.text }));
}
