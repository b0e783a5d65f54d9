import type { GateName } from "../core/gates.ts";
import type { Gate } from "../gates/gate.ts";

/** Each gate is loaded on demand, so that a run pays only for the gates that it uses. */
export const GATE_LOADERS: Record<GateName, () => Promise<Gate>> = {
  syntax: async () => (await import("../gates/syntax/index.ts")).syntax,
  unicode: async () => (await import("../gates/unicode/index.ts")).unicode,
  secrets: async () => (await import("../gates/secrets/index.ts")).secrets,
  stubs: async () => (await import("../gates/stubs/index.ts")).stubs,
  integrity: async () => (await import("../gates/integrity/index.ts")).integrity,
  errors: async () => (await import("../gates/errors/index.ts")).errors,
  scope: async () => (await import("../gates/scope/index.ts")).scope,
  lint: async () => (await import("../gates/lint/index.ts")).lint,
  tests: async () => (await import("../gates/tests/index.ts")).tests,
  behaviour: async () => (await import("../gates/behaviour/index.ts")).behaviour,
  redgreen: async () => (await import("../gates/redgreen/index.ts")).redgreen,
  mutation: async () => (await import("../gates/mutation/index.ts")).mutation,
  e2e: async () => (await import("../gates/e2e/index.ts")).e2e,
  smoke: async () => (await import("../gates/smoke/index.ts")).smoke,
  review: async () => (await import("../gates/review/index.ts")).review,
};
