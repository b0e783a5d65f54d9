export { type Coverage, checkCoverage as covers } from "./coverage.ts";
export type { Receipt } from "./receipt.ts";
export { type Verification, type VerifyOptions, verify } from "./verify.ts";
