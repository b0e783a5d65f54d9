// What a person does about the overseer between runs.

import { UsageError } from "../core/errors.ts";
import { privateTermsIn } from "../core/review/oversight.ts";
import { maskAll } from "../core/secrets/mask.ts";
import { buildOverseerBundle } from "../gates/review/index.ts";
import { OVERSEE_REPLY } from "../models/replies.ts";
import type { JudgeOptions } from "../pipeline/options.ts";
import { prepare } from "../pipeline/prepare.ts";
import {
  bundleFile,
  type OverseerBundle,
  type OverseerBundleState,
  saveBundle,
} from "../state/overseer-bundles.ts";

/** The bundle with this digest or, with none, that of the change. */
export interface BundleChoice extends Pick<JudgeOptions, "cwd" | "change" | "intent"> {
  digest?: string;
}

interface OpenBundle extends OverseerBundle {
  heldTerms: string[];
  record(event: Partial<OverseerBundleState>): Promise<string>;
}

export async function readBundle(choice: BundleChoice): Promise<OverseerBundle> {
  const { digest, text } = refuseIfPrivate(await openBundle(choice));
  return { digest, text };
}

export async function consent(choice: BundleChoice): Promise<string> {
  return refuseIfPrivate(await openBundle(choice)).record({ consentedAt: new Date().toISOString() });
}

export async function submit(choice: BundleChoice, reply: string, model: string): Promise<string> {
  const reading = OVERSEE_REPLY.read(reply);
  if (reading.kind === "unusable") {
    throw new UsageError(
      `The reply ${reading.problem}.`,
      'Give the whole reply, with its "omissions" and "anchored".',
    );
  }
  return (await openBundle(choice)).record({ reply: { ...maskAll(reading.value), model } });
}

export async function waive(choice: BundleChoice, why: string): Promise<string> {
  return (await openBundle(choice)).record({ waiver: { why, at: new Date().toISOString() } });
}

async function openBundle({ digest, ...options }: BundleChoice): Promise<OpenBundle> {
  const { repository, config, change } = (await prepare(options)).run;
  const bundle =
    digest === undefined
      ? await buildOverseerBundle(change, config)
      : { digest, text: /^[\da-f]+$/.test(digest) ? bundleFile(repository, digest).read().text : "" };
  if (!bundle) {
    throw new UsageError(
      "The change holds nothing for the overseer to read.",
      "Choose another, as with --base.",
    );
  }
  if (!bundle.text) {
    throw new UsageError(
      `No bundle has the digest "${digest}".`,
      'Take it from "proofmark overseer bundle".',
    );
  }
  await saveBundle(repository, bundle);
  return {
    ...bundle,
    heldTerms: privateTermsIn(bundle.text, config.review.privateTerms),
    async record(event) {
      await bundleFile(repository, bundle.digest).update((state) => {
        if (!state.reply) return { ...state, ...event };
        throw new UsageError(
          "The overseer has already answered this bundle.",
          'Read its advice with "proofmark review".',
        );
      });
      return bundle.digest;
    },
  };
}

function refuseIfPrivate(bundle: OpenBundle): OpenBundle {
  if (bundle.heldTerms.length === 0) return bundle;
  throw new UsageError(
    `The bundle holds your private terms: ${bundle.heldTerms.join(", ")}.`,
    'Take them out of the change and its intent, or run "proofmark overseer waive".',
  );
}
