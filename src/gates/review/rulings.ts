// Has each cause verified once, however many passes and cycles claim it.
import type { Claim } from "../../core/review/claim.ts";
import type { ClaimDecision } from "../../models/anchor.ts";
import { type Cause, groupByCause, isNear } from "./rules/causes.ts";
import { otherPlacesOf } from "./rules/merge-claims.ts";
import { shareDecision } from "./rules/verification.ts";
import { dropClaim, mapConcurrently, type ReviewSession } from "./session.ts";
import { verifyClaim } from "./verify.ts";

export class Rulings {
  readonly #session: ReviewSession;
  /** By the claim as its reviewer made it. */
  readonly #decisions = new Map<Claim, ClaimDecision>();

  constructor(session: ReviewSession) {
    this.#session = session;
  }

  /** What is left of `made`, which has the gravest first, once all that `dueAmong` picks have been verified. */
  async settle(made: readonly Claim[], dueAmong: (standing: Claim[]) => Claim[]): Promise<Claim[]> {
    const causes = groupByCause(made);
    // A downgrade can leave so many P3s that they block, and then they must be verified too.
    for (;;) {
      for (const cause of causes) this.#share(cause);
      const standing = made.flatMap((claim) => {
        const decision = this.#decisions.get(claim) ?? { kind: "kept", claim };
        return decision.kind === "kept" ? decision.claim : [];
      });
      const due = new Set(dueAmong(standing));
      const open = causes
        .map((cause) => cause.filter((claim) => due.has(claim) && !this.#decisions.has(claim)))
        .filter((cause): cause is Cause => cause.length > 0);
      if (open.length === 0) return standing;
      const decided = await mapConcurrently(open, (cause) => this.#verify(cause));
      for (const [lead, decision] of decided) {
        this.#decisions.set(lead, decision);
        if (decision.kind === "dropped") dropClaim(this.#session, lead, decision.reason);
      }
    }
  }

  async #verify(cause: Cause): Promise<[Claim, ClaimDecision]> {
    const [lead] = cause;
    const decision = await verifyClaim({ ...lead, also: otherPlacesOf(lead, cause) }, this.#session);
    if (decision.kind === "dropped") return [lead, decision];
    return [lead, { kind: "kept", claim: { ...decision.claim, also: lead.also } }];
  }

  /** A guard at one place says nothing of another, so a claim is dropped only with one near it. */
  #share(cause: Cause): void {
    for (const ruled of cause) {
      const decision = this.#decisions.get(ruled);
      if (!decision) continue;
      for (const claim of cause.filter((other) => !this.#decisions.has(other) && !other.onTrial)) {
        if (decision.kind === "kept" || isNear(ruled, claim))
          this.#decisions.set(claim, shareDecision(decision, claim));
      }
    }
  }
}
